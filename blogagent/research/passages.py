"""The parts of a page that bear on a question, since a whole page is more than a model should read."""

import math
import re
from collections import Counter

from blogagent.text import CJK, fold

_SENTENCE = re.compile(r"[^\n]{1,400}?(?:[.!?](?=\s)|[。！？]|$)|[^\n]{1,400}", re.MULTILINE)
_WORD = re.compile(f"[{CJK}]|[^\\W{CJK}]{{2,}}")
_FILLER = re.compile("an|the|and|or|of|to|in|on|is|are|was|do|does|did|for|how|what|who|why|when|with")
_LONGEST_PAGE = 300_000


def relevant(text: str, wanted: str, room: int) -> list[str]:
    """Unbroken stretches of `text`, in its order, of at most `room` characters in all.

    Sentences with the rarest of the wanted words come first, and then those that follow them.
    """
    sentences = [found.span() for found in _SENTENCE.finditer(text[:_LONGEST_PAGE])]
    terms = _stems(wanted)
    matched = [terms & _stems(text[start:end]) for start, end in sentences]
    frequency = Counter(term for found in matched for term in found)
    scores, carried = [], 0.0
    for (start, end), found in zip(sentences, matched, strict=True):
        own = sum(math.log(1 + len(sentences) / frequency[term]) for term in found)
        carried = max(own, carried / 2)
        scores.append(carried * min(1, (end - start) / 60))  # a heading matches well and says nothing
    stretches: list[list[int]] = []
    chosen = []
    for index in sorted(range(len(sentences)), key=lambda index: -scores[index]):
        start, end = sentences[index]
        if end - start <= room:
            chosen.append((start, end))
            room -= end - start
    for start, end in sorted(chosen):
        if stretches and not text[stretches[-1][1] : start].strip():
            stretches[-1][1] = end
        else:
            stretches.append([start, end])
    return [" ".join(text[start:end].split()) for start, end in stretches]


def overlap(text: str, wanted: str) -> int:
    """How many of the wanted words it holds."""
    return len(_stems(text) & _stems(wanted))


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in _WORD.findall(fold(text)) if not _FILLER.fullmatch(word)}
