from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from scripts import tool_reference

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")])
MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)


def rendered(page):
    return BeautifulSoup(MARKDOWN.render(page.read_text("utf-8")), "lxml")


def broken_links(page):
    broken = []
    for element in rendered(page).select("a[href], img[src]"):
        link = urlsplit(element.get("href") or element["src"])
        if link.scheme or link.netloc:
            continue
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (link.fragment and not rendered(target).find(id=unquote(link.fragment))):
            broken.append(link.geturl())
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_page_heading_or_picture_is_a_broken_link(tmp_path):
    (tmp_path / "b.md").write_text("## Two words")
    (page := tmp_path / "a.md").write_text(
        "# One\n[fine](#one) [fine](b.md#two-words) [fine](https://example.com/c.md) `[code](c.md)`\n"
        "[page](c.md) [heading](b.md#one) [own heading](#two-words) ![picture](d.png)"
    )
    assert broken_links(page) == ["c.md", "b.md#one", "#two-words", "d.png"]


def test_the_tool_reference_is_current():
    stored = tool_reference.PAGE.read_text("utf-8")
    assert stored == tool_reference.reference(), "Run `python -m scripts.tool_reference`."
