import pytest

from blogagent.research.citations import Point, check_points, check_prose, unsourced_figures
from blogagent.research.fetch import Page
from blogagent.research.passages import relevant
from tests.support.web import DANCE, FRISCH, WINTER

PAGE = Page("https://a.test/dance", "Dance", f"{DANCE}\n{FRISCH}")
OTHER = Page("https://b.test/winter", "Winter", WINTER)
FETCHED = {"http://a.test/old": PAGE, OTHER.url: OTHER}


def checked(**fields):
    return check_points(
        [Point(**{"statement": "They dance.", "url": PAGE.url, "quote": DANCE, **fields})], FETCHED
    )


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"url": "http://a.test/old"},
        {"url": f"{PAGE.url}/#top"},
        {"quote": "“honey bees  tell each other…”"},
    ],
)
def test_a_true_citation_passes_under_the_address_that_was_read(fields):
    assert checked(**fields).bibliography() == f"1. Dance: <{PAGE.url}>"


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "https://a.test/never-fetched"},
        {"quote": FRISCH.replace("1973", "1974")},
        {"quote": WINTER},
        {"quote": "…"},
        {"statement": "More at www.c.test."},
        {"statement": "He called it “the finest language on earth”."},
    ],
)
def test_a_point_with_a_false_citation_is_dropped_whole(fields):
    findings = checked(**fields)
    assert (findings.points, findings.sources, findings.dropped) == ([], [], 1)


@pytest.mark.parametrize(
    "paragraph",
    [
        "See [this](https://c.test/).",
        "![](//c.test/pixel.png)",
        f"See {PAGE.url}?leak=1",
        '<a href="/elsewhere">here</a>',
        'He said "bees can count to ten".',
        "He said ‘bees can’t count to ten’.",
        "> Bees can count to ten.",
    ],
)
def test_a_paragraph_that_cites_or_quotes_anything_else_is_left_out(paragraph):
    assert check_prose(f"Bees dance.\n\n{paragraph}", [PAGE]) == ("Bees dance.", 1)


def test_true_links_and_quotations_stay_and_numbers_without_a_source_go():
    text = f'The "waggle" ([see]({PAGE.url})), as at {PAGE.url}. [1]\n\n> {FRISCH} [1]'
    assert check_prose(f"{text} [7]", [PAGE]) == (text, 0)


def test_a_string_in_code_is_not_a_quotation():
    assert check_prose('Run `print("one two three four")`.', [PAGE])[1] == 0


def test_figures_that_no_source_gives_are_named():
    text = "1. Decoded in 1960 [12], and honoured in 1973."
    assert unsourced_figures(text, [PAGE]) == ["1960"]


def test_the_passage_on_the_question_is_found_deep_in_a_long_page():
    filler = "The shop sells jars of all sizes and the parking is free on most days. " * 500
    found = relevant(f"{filler}{FRISCH} {filler}", "Who decoded the dance?", 200)
    assert found[0].startswith(FRISCH) and sum(map(len, found)) <= 200
