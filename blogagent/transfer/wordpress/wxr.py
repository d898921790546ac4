"""The XML of a WordPress export, an item at a time, mended where WordPress itself is lenient."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import TextIO

from bs4.dammit import EncodingDetector
from lxml import etree

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.transfer.records import Progress

_OPAQUE = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_ITEM_END = re.compile(rf"{_OPAQUE}|(?P<end></item\s*>)", re.S)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SURROGATES = re.compile(r"(?:&#(?:5[5-7]\d{3}|xD[89A-F][\dA-F]{2});)+", re.I)
_STRAY_AMPERSAND = r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)"
_FAULT = re.compile(
    r"<(?P<field>title|description|content:encoded|excerpt:encoded|wp:meta_value|wp:comment_content)>"
    r"(?:\s*<!\[CDATA\[(?P<data>.*?)\]\]>\s*|(?!\s*<!\[CDATA\[)(?P<raw>.*?))</(?P=field)>"
    rf"|(?P<opaque>{_OPAQUE})|(?P<frame></?(?:rss|channel)\b[^>]*>)|{_STRAY_AMPERSAND}",
    re.S,
)
_PREFIXES = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("wp", "dc", "content", "excerpt"))


class Node:
    """An element's children by prefixed name. Namespace addresses differ between exports; prefixes do not."""

    def __init__(self, element: etree._Element, damaged: bool = False) -> None:
        self.damaged = damaged
        self.children: dict[str, list[etree._Element]] = defaultdict(list)
        for child in element:
            name = child.tag.rpartition("}")[2]
            self.children[f"{child.prefix}:{name}" if child.prefix else name].append(child)

    def __getitem__(self, name: str) -> str:
        found = self.children.get(name)
        return (found[0].text or "").strip() if found else ""

    def each(self, name: str) -> list["Node"]:
        return [Node(child, self.damaged) for child in self.children.get(name, [])]


def read_channel(path: Path, progress: Progress) -> Iterator[Node]:
    """The channel in slices of one item each, so that a fault in one item cannot reach the next."""
    with path.open("rb") as raw:
        declared = EncodingDetector.find_declared_encoding(raw.read(1024))
    try:
        stream = path.open(encoding=declared or "utf-8", errors="replace")
    except LookupError:
        raise Invalid(f"{path.name} declares the unknown encoding {declared}. Save it as UTF-8.") from None
    done, size = 0, path.stat().st_size
    with stream:
        for text in _slices(stream, path.name):
            parser = etree.XMLParser(
                recover=True, resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
            )
            mended = _FAULT.sub(_mend, _SURROGATES.sub(_join_pairs, _CONTROL.sub("", text)))
            root = etree.fromstring(f"<slice {_PREFIXES}>{mended}</slice>", parser)
            faults = (error.type_name for error in parser.error_log)
            yield Node(root, damaged=any(name.startswith(("ERR_TAG", "ERR_NAME")) for name in faults))
            progress("Reading", min(done := done + len(text), size), size)


def _slices(stream: TextIO, name: str) -> Iterator[str]:
    # Starting at <rss> skips PHP's warnings, and any DOCTYPE: so no entity is ever defined.
    pending = stream.read(limits.MB)
    start = pending.find("<rss")
    if start < 0:
        raise Invalid(f"{name} cannot be read as XML. Save it as UTF-8, or export it again.")
    while True:
        for token in _ITEM_END.finditer(pending, start):
            if token["end"]:
                yield pending[start : token.end()]
                start = token.end()
        more = stream.read(max(limits.MB, len(pending) - start))
        pending, start = pending[start:] + more, 0
        if not more:
            break
    rest, closing, _ = pending.rpartition("</channel>")
    if not closing or re.search(r"<item[\s>]", re.sub(_OPAQUE, "", rest, flags=re.S)):
        raise Invalid(f"{name} is cut short: it ends before the export does. Export or download it again.")
    yield rest


def _join_pairs(references: re.Match[str]) -> str:
    """Blogger and others write an emoji as the two halves that it has in UTF-16."""
    numbers = re.findall(r"&#(x?)(\w+);", references[0].lower())
    halves = "".join(chr(int(number, 16 if is_hex else 10)) for is_hex, number in numbers)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _mend(fault: re.Match[str]) -> str:
    if name := fault["field"]:
        if fault["data"] is not None:
            text = escape(fault["data"].replace("]]><![CDATA[", ""), quote=False)
        else:
            text = re.sub(_STRAY_AMPERSAND, "&amp;", fault["raw"]).replace("<", "&lt;").replace(">", "&gt;")
        return f"<{name}>{text}</{name}>"
    return fault["opaque"] or ("" if fault["frame"] else "&amp;")
