"""Small blogs whose text once came out garbled."""

from pathlib import Path

import pytest

from blogagent.transfer.importer import import_path
from tests.web.site.test_pages import soup, xml


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def take(blog):
    return lambda case: import_path(blog.db, blog.owner, Path(__file__).parent / "cases" / case)


def test_formulas_are_rendered_on_the_page_and_in_the_feed(take, reader):
    take("math")
    prose = soup(reader.get("/posts/sums")).select_one(".prose")
    assert [math["display"] for math in prose("math")] == ["block", "inline", "inline"]
    assert prose.mfrac.text == "1n" and not prose.em
    assert [note.text for note in prose("annotation")][1:] == ["a*b", "c*d"]
    assert "<mfrac>" in xml(reader.get("/feed.xml"), "encoded")[0]


def test_bold_works_beside_cjk_punctuation(take, reader):
    take("cjk-bold")
    bold = soup(reader.get("/posts/tea")).select(".prose strong")
    assert [tag.text for tag in bold] == ["小心：", "「新茶」"]


def test_a_summary_is_plain_words_everywhere(take, reader):
    take("excerpt-markdown")
    post, home = soup(reader.get("/posts/a")), soup(reader.get("/"))
    described = post.select('meta[name=description], meta[property="og:description"]')
    shown = [
        home.select_one(".summary").text,
        post.select_one(".lede").text,
        *(m["content"] for m in described),
    ]
    assert shown == ["A good loaf, see notes & more"] * 4
    assert xml(reader.get("/feed.xml"), "description")[1] == "A good loaf, see notes &amp; more"
