"""Keeping the ids that headings had, so that links to a #section still land on it."""

import re
from collections.abc import Callable
from html import escape
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors.index import slugify, unique_slug

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_ATTRIBUTES = re.compile(r"[ \t]*\{:?[ \t]*((?:(?:[#.][^\s{}]+|\w+=\S+?)[ \t]*)+)\}[ \t]*$")


def keep_heading_ids(markdown: str, old_id: Callable[[str, set[str]], str | None]) -> str:
    """A heading whose id was another than it gets here is given an empty element with the old one."""
    if not re.search(r"#|^[ >]*(=+|-+) *$", markdown, re.M):
        return markdown
    env: dict[str, Any] = {}
    lines, tokens = markdown.split("\n"), _BLOCKS.parse(markdown, env)
    old_ids, new_ids = set[str](), set[str]()
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open" or not inline.map or not inline.content:
            continue
        first, last, written, stated = inline.map[0], inline.map[1] - 1, inline.content, None
        if attributes := _ATTRIBUTES.search(written):
            written, stated = written[: attributes.start()], re.search(r"#(\S+)", attributes[1])
            lines[last] = re.sub(r"\s+#+$", "", "".join(lines[last].rsplit(attributes[0], 1)))
        parts = _INLINE.parseInline(written, env)[0].children or []
        text = "".join(part.content for part in parts if part.type in ("text", "code_inline"))
        new = unique_slug(slugify(text), new_ids)
        if old := stated[1] if stated else old_id(text, old_ids):
            old_ids.add(old)
        if old and old != new:
            start = lines[first].find(opening.markup) + len(opening.markup) if "#" in opening.markup else 0
            start = max(start, lines[first].find(written.partition("\n")[0], start))
            lines[first] = f"{lines[first][:start]}{anchor(old)}{lines[first][start:]}"
    return "\n".join(lines)


def anchor(name: str) -> str:
    return f'<span id="{escape(name)}"></span>'
