import pytest

from blogagent.errors import Invalid
from tests.transfer.exports import noted, read

CLEAN = "name,email\nZoë Ash,zoe@example.com\nBo Li,bo@example.com\n"


def people(source):
    return [(person.name, person.email) for person in source.people.values()]


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n,,,\r\n"),
        CLEAN.replace("name,email", " Full Name ,E-Mail Address"),
        CLEAN.replace("name,email\n", ""),
        "Staff, spring 2024\n\n" + CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Surname,FIRST_NAME,Kontakt\nAsh,Zoë,zoe@example.com\nLi,Bo,bo@example.com",
        "email\nZoë Ash <zoe@example.com>\nBo Li <bo@example.com>",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert people(read(tmp_path, saved)) == [("Zoë Ash", "zoe@example.com"), ("Bo Li", "bo@example.com")]


def test_bad_rows_are_named_by_their_line(tmp_path):
    text = (
        'name,email,bio\nA,a@example.com,"two\nlines"\n\nB,nope\nC,\nD,A@example.com\nE,e@example.com,x,y\n'
    )
    source = read(tmp_path, text)
    assert people(source) == [("A", "a@example.com")]
    assert noted(source, "Rows") == [
        "line 5: “nope” is not an e-mail address",
        "line 6: it has no e-mail address",
        "line 7: it repeats line 2",
        "line 8: it has more cells than there are headings",
    ]


def test_an_unclosed_quote_is_refused_rather_than_swallowing_rows(tmp_path):
    with pytest.raises(Invalid, match="line 2"):
        read(tmp_path, CLEAN.replace("Zoë", '"Zoë'))


def test_a_table_of_something_else_is_refused(tmp_path):
    with pytest.raises(Invalid, match="not a list of people"):
        read(tmp_path, "fish,price\ncod,9\n")


@pytest.mark.parametrize("headings", ["Name,Email,Content", "Title;Author;Date", "post_title,email"])
def test_a_table_of_posts_is_not_read_as_people(tmp_path, headings):
    with pytest.raises(Invalid, match="list of posts"):
        read(tmp_path, f"{headings}\nAda,ada@example.com\n")


def test_a_job_title_does_not_make_a_table_one_of_posts(tmp_path):
    assert len(read(tmp_path, "name,title,email,status\nAda,Cook,ada@example.com,active\n").people) == 1
