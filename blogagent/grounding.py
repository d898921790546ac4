"""Holding a small model's prose to its sources. It compares words, so it cannot see them misarranged."""

import re
from collections.abc import Sequence

from blogagent.text import fold

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=。)")
_FINISHED = re.compile(r"[.!?。][\"”’)]?$")
_LEAST_SHARED = 2  # words
_WORD = re.compile(r"\w+")
_NEGATIONS = ("no", "not", "never", "t")  # the last is what "isn't" ends in


def supported(prose: str, sources: Sequence[str], share: float = 1) -> str:
    """The sentences whose figures, names and negations, and `share` of whose words, stand in one source."""
    known = [set(map(_stem, _WORD.findall(source))) for source in sources]

    def stands(sentence: str) -> bool:
        words = _WORD.findall(sentence)
        facts = {_stem(word) for word in words[1:] if not word.islower() or word in _NEGATIONS}
        telling = facts | _telling(sentence)
        return bool(telling) and any(
            facts <= own and len(telling & own) >= share * len(telling) for own in known
        )

    paragraphs = (" ".join(filter(stands, _SENTENCE_END.split(each))) for each in re.split(r"\n\s*\n", prose))
    return "\n\n".join(filter(None, paragraphs))


def closest(prose: str, source: str, longest: int) -> list[str]:
    """For each sentence, the source's own whose words are most like its. They come in the source's order."""
    own = [each for line in source.splitlines() for each in _SENTENCE_END.split(line.strip())]
    whole = {each: _telling(each) for each in own if len(each) <= longest and _FINISHED.search(each)}
    chosen = set()
    for words in map(_telling, _SENTENCE_END.split(prose)):
        # A share of both, or the longest sentence would win.
        best = max(
            whole, key=lambda each: len(whole[each] & words) / (len(whole[each] | words) or 1), default=""
        )
        if best and len(whole[best] & words) >= _LEAST_SHARED:
            chosen.add(best)
    return [each for each in whole if each in chosen]


def _telling(sentence: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(sentence) if len(word) > 3 or word.isdigit()}


def _stem(word: str) -> str:
    return fold(word).removesuffix("s")[:5] if word.isalpha() else word
