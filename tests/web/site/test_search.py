from pathlib import Path

import pytest

from blogagent.transfer.importer import import_path
from tests.web.site.test_pages import soup, titles


@pytest.fixture
def take(blog):
    return lambda case: import_path(blog.db, blog.owner, Path(__file__).parent / "cases" / case)


@pytest.fixture
def search(reader):
    return lambda query: reader.get("/search", params={"q": query})


def test_a_word_in_an_html_comment_finds_nothing(take, search):
    take("comment-search")
    assert titles(search("zanzibar")) == titles(search("zanzi")) == []
    assert soup(search("doors")).select_one(".summary").text == "Doors open at nine."


def test_thai_is_found_without_spaces_and_arabic_without_its_marks(take, search):
    take("search-languages")
    found = [titles(search(query)) for query in ("กาแฟ", "ตลาด", "قهوة", "احمد")]
    assert found == [["Thai"], ["Thai"], ["Arabic"], ["Arabic"]]


def test_c_and_its_successors_each_find_their_own_post(take, search):
    take("tags-c")
    assert [titles(search(query)) for query in ("C", "C++", "C#")] == [["Plain"], ["Plus"], ["Sharp"]]


def test_a_result_shows_its_hits_as_text(publish, search):
    publish("Hives", excerpt="On hives", content="Our bees like `<img/src=x>`.")
    summary = soup(search("bee")).select_one(".summary")
    assert summary.decode_contents() == "Our <mark>bees</mark> like &lt;img/src=x&gt;."
    assert soup(search("hive")).select_one(".summary").text == "On hives"


def test_an_unfinished_word_is_completed_whatever_the_drafts_hold(blog, publish, search):
    publish("Closures")
    publish("Other", content="About closets.")
    blog.post("Secret", content="clos")
    assert titles(search("clos")) == ["Closures", "Other"]
    assert "the start of one" in search("clos").text and "the start of one" not in search("closure").text
