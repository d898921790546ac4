"""The little Markdown that a comment may use: no HTML, image, heading or table."""

from functools import cache

import nh3
from markdown_it import MarkdownIt
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from blogagent.markup.emphasis import cjk_emphasis_plugin

COMMENT_TAGS = {"a", "blockquote", "br", "code", "em", "li", "ol", "p", "pre", "s", "strong", "ul"}


def render_comment(markdown: str) -> str:
    return _cleaner().clean(_parser().render(markdown))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("strikethrough")
    # A reference would hide its line from readers, and could repeat a long address any number of times.
    parser.disable(["heading", "lheading", "hr", "image", "reference"])
    return parser.use(gfm_autolink_plugin).use(cjk_emphasis_plugin)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        COMMENT_TAGS,
        attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto"},
        link_rel="nofollow ugc",
        set_tag_attribute_values={"pre": {"tabindex": "0"}},
    )
