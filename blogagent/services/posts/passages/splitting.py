"""A post as passages: stretches of the text that readers see, each short enough to embed and to quote."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

from blogagent.markup.cleaning import without_tags
from blogagent.markup.parsing import to_html
from blogagent.text import clip

LONGEST = 750  # bytes, which follow a model's tokens more closely across scripts than characters do
_SHORTEST = 200  # a section with less runs on into the next
# Noncharacters, which no text holds, mark the structure while the tags are taken out.
_BLOCK, _HEADING = "\ufdd0", "\ufdd1"
_HEADING_TAG = re.compile(r'<h[1-6](?: id="([^"<>]*)")?(?:\s[^<>]*)?>')
_BLOCK_TAG = re.compile(r"(?=</?(?:p|li|pre|tr|div|h[1-6]|dt|dd|blockquote|figcaption|summary)[\s>])", re.I)
_GAP_TAG = re.compile(r"(?=<br|</t[dh]>)", re.I)
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-ref">.{0,200}?</sup>|↩\ufe0e')
_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？])")


@dataclass(frozen=True)
class Passage:
    heading: str  # of the section that it starts in
    anchor: str  # that heading's id on the post's page
    text: str


def split(markdown: str) -> list[Passage]:
    """Each section starts afresh, so an edit moves no boundary outside its own. There is always one."""
    passages: list[Passage] = []
    heading = anchor = text = ""
    start = heading, anchor
    for block in _blocks(markdown):
        if is_heading := _HEADING in block:
            anchor, _, block = block.rpartition(_HEADING)
            heading = clip(block, 100)
        for number, part in enumerate(_parts(block)):
            is_new_section = is_heading and _size(text) >= _SHORTEST
            if text and (is_new_section or _size(text + part) >= LONGEST):
                passages.append(Passage(*start, text.strip()))
                text = ""
            start = start if text else (heading, anchor)
            text += part if number or not text else f"\n{part}"
    return [*passages, Passage(*start, text.strip())]


def start_in(markdown: str, passage: Passage) -> int:
    """Where to start reading the source so as to come to the passage at once."""
    # Markup comes between its words in the source, so the rarest run of them that is there marks the place.
    words = passage.text.split()
    runs = [" ".join(words[first : first + size]) for size in (8, 3, 1) for first in range(len(words))]
    place = markdown.find(min(runs, key=lambda run: markdown.count(run) or math.inf, default=""))
    before = max(place - 2 * LONGEST, 0)
    return before and (markdown.find("\n", before, before + LONGEST // 2) + 1 or before)


def _blocks(markdown: str) -> Iterator[str]:
    """Comments, scripts and addresses are left out, as they are from the page."""
    html = to_html(markdown.replace(_BLOCK, "").replace(_HEADING, ""), highlight=False)
    html = _GAP_TAG.sub(" ", _BLOCK_TAG.sub(_BLOCK, _FOOTNOTE_MARK.sub("", html)))
    html = _HEADING_TAG.sub(lambda tag: f"{tag[0]}{tag[1] or ''}{_HEADING}", html)
    text = unescape(without_tags(html, {"script", "style", "annotation"}))
    return filter(None, (" ".join(block.split()) for block in text.split(_BLOCK)))


def _parts(block: str) -> Iterator[str]:
    """A block whole if it fits, or else its sentences. Joined, they are the block again."""
    for sentence in [block] if _size(block) < LONGEST else _SENTENCE_END.split(block):
        while sentence:
            fits = sentence[:LONGEST].encode()[: LONGEST - 1].decode(errors="ignore")
            end = len(fits) if fits == sentence else fits.rfind(" ") + 1 or len(fits)
            yield sentence[:end]
            sentence = sentence[end:]


def _size(text: str) -> int:
    return len(text.encode())
