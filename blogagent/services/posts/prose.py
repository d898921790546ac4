"""Which stretches of a Markdown text are not prose: code, addresses, link labels and tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from mdit_py_plugins.anchors.index import slugify
from mdit_py_plugins.footnote import footnote_plugin

from blogagent.text import CJK

# A "shortcut" is prose too: it is the text of a link that serves as its label, as in [RFC 12].
Kind = Literal["code", "address", "markup", "shortcut"]

_URL = rf"(?:[!#-&*-;=?-Z\\^_a-~]|[^\W\x00-\x7f{CJK}]|'(?=\w)|\([^\s()<>]{{0,200}}\))+"
_BARE = rf"(?:\b[a-z][a-z\d+]{{1,9}}://|\bwww\.){_URL}(?<![.,:;!?*_])|(?<![\w.+-])[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+"
_LABEL = r"(?:[^\[\]\\]|\\.){1,999}"
_INLINE = re.compile(
    r"\\[!-/:-@\[-`{-~]"
    r"|(?P<code>(?<!`)(?P<ticks>`+)(?!`).{1,5000}?(?<!`)(?P=ticks)(?!`)|\$\$.{1,5000}?\$\$"
    r"|(?<![\w$])\$(?=[^\s$][^$\n]{0,200}\$)[^$\n]*[\\^_=][^$\n]*(?<!\s)\$(?!\d))"
    r"|<(?P<raw>pre|code|script|style)\b[^<>]*>(?P<raw_code>.*?)(?:</(?P=raw)>|\Z)"
    r"|(?P<markup><!--.*?(?:-->|\Z)|\[\^[^\s\]]+\]|&#?\w{1,32};)"
    r"|(?P<tag></?[a-z][a-z\d-]*(?:\s[^<>]*)?/?>)"
    r"|(?:\]\(\s*|\]:[ \t]*(?=/))(?P<destination><[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+)"
    rf"|\]\[(?P<label>{_LABEL})\]"
    rf"|(?=\[(?P<shortcut>{_LABEL})\](?!\(|\[[^\]]))\["
    rf"|(?P<address>{_BARE})",
    re.S | re.I,
)
_ADDRESS = re.compile(_BARE, re.I)
_DEFINITION = re.compile(rf"\[(?P<label>{_LABEL})\]:[\s>]*(?P<destination><[^<>\n]*>|\S+)", re.S)
_ATTRIBUTE = re.compile(r"""\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s<>]+))""")
_CONTINUED = re.compile(r"\n[ \t>]*")
_SIGNS = (*"`~$<[]&@\t", "    ", "://", "www.")  # a text with none of them is all prose
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Region:
    start: int
    end: int
    kind: Kind


def regions(markdown: str) -> list[Region]:
    """In order of their starts. One may lie inside another, as an address in code does."""
    if _is_plain(markdown):
        return []
    blocks, definitions = _parse(markdown)
    starts = [0, *(found.end() for found in _LINE_END.finditer(markdown)), len(markdown)]
    code = {"fence", "code_block"}
    found: list[Region] = []
    done = 0
    for block in blocks:
        if block.map and block.type in (*code, "definition", "inline", "html_block"):
            start, end = starts[block.map[0]], starts[block.map[1]]
            if start < done:  # the cells of a table's row share its line
                continue
            done = end
            if block.type in code:
                found += _code(markdown, start, end)
            elif block.type == "definition" and (parts := _DEFINITION.search(markdown, start, end)):
                found += [Region(*parts.span("label"), "markup"), _destination(parts)]
            elif not _is_plain(markdown[start:end]):
                found += _inline(markdown, start, end, definitions)
    return sorted(found, key=lambda region: (region.start, -region.end))


def top_blocks(markdown: str) -> list[tuple[str, str]]:
    """The kind and text of each outermost block, with the blank lines after it. They join up to the whole."""
    starts = [0, *(found.end() for found in _LINE_END.finditer(markdown))]
    blocks, _ = _parse(markdown)
    kinds = {0: ""} | {starts[block.map[0]]: block.type for block in blocks if block.map and not block.level}
    return [(kinds[start], markdown[start:end]) for start, end in pairwise([*kinds, len(markdown)])]


def heading_ids(markdown: str) -> list[str]:
    blocks, _ = _parse(markdown)
    return [slugify(text.content) for start, text in pairwise(blocks) if start.type == "heading_open"]


def with_anchors(markdown: str, anchors: dict[int, str]) -> str:
    """Gives headings, by their number, a further id. It goes before the list or quotation that holds one."""
    lines, before, line = re.split(r"(?<=\n)|(?<=\r)(?!\n)", markdown), [], 0
    for block in _parse(markdown)[0]:
        line = block.map[0] if block.map and not block.level else line
        before += [line] * (block.type == "heading_open")
    for number, anchor in anchors.items():
        at = before[number]
        gap = "\n" if at and lines[at - 1].strip() else ""
        lines[at] = f'{gap}<span id="{anchor}"></span>\n\n{lines[at]}'
    return "".join(lines)


def _is_plain(text: str) -> bool:
    lower = text.lower()
    return not any(sign in lower for sign in _SIGNS)


def _inline(text: str, start: int, end: int, definitions: dict[str, Any]) -> Iterator[Region]:
    for found in _INLINE.finditer(text, start, end):
        if found["code"] or found["raw"]:
            yield from _code(text, *found.span())
        elif found["markup"]:
            yield Region(*found.span(), "markup")
        elif found["tag"]:
            yield from _tag(text, *found.span())
        elif found["destination"]:
            yield _destination(found)
        elif found["address"]:
            yield Region(*found.span(), "address")
        elif found["label"] and _is_defined(found["label"], definitions):
            yield Region(*found.span("label"), "markup")
        elif found["shortcut"] and _is_defined(found["shortcut"], definitions):
            yield Region(*found.span("shortcut"), "shortcut")


def _is_defined(label: str, definitions: dict[str, Any]) -> bool:
    return normalizeReference(_CONTINUED.sub(" ", label)) in definitions


def _code(text: str, start: int, end: int) -> Iterator[Region]:
    yield Region(start, end, "code")
    yield from (Region(*found.span(), "address") for found in _ADDRESS.finditer(text, start, end))


def _destination(found: re.Match[str]) -> Region:
    start, end = found.span("destination")
    bracketed = found["destination"].startswith("<")
    return Region(start + bracketed, end - bracketed, "address")


def _tag(text: str, start: int, end: int) -> Iterator[Region]:
    """All of it but the values that readers get as words."""
    for found in _ATTRIBUTE.finditer(text, start, end):
        name, (value_start, value_end) = found[1].lower(), found.span(found.lastindex or 0)
        if name in ("alt", "title", "href", "src", "srcset", "poster", "cite"):
            yield Region(start, value_start, "markup")
            start = value_end
            if name not in ("alt", "title"):
                yield Region(value_start, value_end, "address")
    yield Region(start, end, "markup")


@lru_cache(2)  # a replacement asks several times about a body as it was, and as it becomes
def _parse(markdown: str) -> tuple[list[Token], dict[str, Any]]:
    """Its blocks, and its link definitions by label."""
    env: dict[str, Any] = {}
    return _block_parser().parse(markdown, env), env.get("references", {})


@cache
def _block_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 60}).enable("table")
    return parser.use(footnote_plugin, inline=False, move_to_end=False).disable(["inline", "text_join"])
