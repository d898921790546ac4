"""Cutting a body into parts that a model can take, and that join up to the same bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from blogagent.services.posts.prose import top_blocks

_LETTER = re.compile(r"[^\W\d_]")
_NOT_WORDS = re.compile(r"<!--.*?(?:-->|\Z)|<(pre|script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.S | re.I)
# Where a block that is too long is cut: between items, else between sentences, else between lines.
_JOINTS = (r"\n(?=[-*+|] |\d+[.)] )", r"[.!?]\s+|[。！？]", r"\n")


@dataclass(frozen=True)
class Part:
    text: str
    is_prose: bool  # the others are kept as they are, and no model sees them


def split(markdown: str, size: int, code_size: int) -> list[Part]:
    """Code of up to `code_size` characters stays in its part, where it saves a call and gives context."""
    parts: list[Part] = []
    between = ""  # what has come since the last prose
    for kind, block in top_blocks(markdown):
        if kind in ("fence", "code_block", "definition") or not _LETTER.search(_NOT_WORDS.sub("", block)):
            between += block
            continue
        for text in _cut(block, size, _JOINTS):
            if parts and len(between) <= code_size and len(parts[-1].text + between + text) <= size:
                parts[-1] = Part(parts[-1].text + between + text, True)
            else:
                parts += [Part(between, False), Part(text, True)]
            between = ""
    return [part for part in (*parts, Part(between, False)) if part.text]


def definitions(markdown: str) -> str:
    """Those of its reference links, without which a part's links are only brackets."""
    return "".join(block for kind, block in top_blocks(markdown) if kind == "definition")


def in_place_of(old: str, new: str) -> str:
    """With the old text's line ends, and the space around it."""
    new = re.sub(r"\r?\n", "\r\n" if "\r\n" in old else "\n", new.strip())
    return old[: len(old) - len(old.lstrip())] + new + old[len(old.rstrip()) :]


def _cut(text: str, size: int, joints: tuple[str, ...]) -> Iterator[str]:
    if len(text) <= size or not joints:
        yield text
        return
    ends = [found.end() for found in re.finditer(joints[0], text.rstrip())]
    for start, end in pairwise([0, *ends, len(text)]):
        yield from _cut(text[start:end], size, joints[1:])
