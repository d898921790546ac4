"""A message as words, each with its place and its likely spelling."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from blogagent.text import fold

_TOKEN = re.compile(
    r"""(?P<quote>"[^"]+"|“[^”]+”|`[^`]+`|(?<!\w)['‘](?=\S)(?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w))
      | (?P<email>[\w.+'-]*\w@[\w-]+(?:\.[\w-]+)*)
      | https?://\S*[\w/] | ['’]s\b | -+> | \d+(?:,\d{3})+
      | \bper(?=-) | \w+(?:(?!-(?:tagged|related|themed)\b)[-./:]\w+|['’](?!s\b)\w+)* | \S""",
    re.VERBOSE,
)
_PASTED = re.compile(r"(?<=[:\n])\s*(?=\S)")
_LONGEST = 80  # words; the rest of a longer message is taken as one pasted text
_COMMONEST = 120  # three letters are one slip from too many words to be mended to any but these
_SHORTHAND = {
    "u": "you",
    "pls": "please",
    "plz": "please",
    "hw": "how",
    "r": "are",
    "abt": "about",
    "&": "and",
    "→": "->",
}


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    key: str  # folded, and with a slip mended; for a quotation or an address, its kind in capitals

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Speller:
    """Mends a word that is in no dictionary and one slip away from a word that matters here."""

    def __init__(self, dictionary: Collection[str], expected: Collection[str]) -> None:
        self.dictionary, self.expected = dictionary, list(expected)

    def mend(self, key: str) -> str:
        if key in _SHORTHAND:
            return _SHORTHAND[key]
        if len(key) < 3 or not key.isalpha() or key in self.expected or self.is_known(key):
            return key
        near = process.extract(
            key, self.expected, scorer=OSA.distance, score_cutoff=1 + (len(key) > 7), limit=20
        )
        # Swapped letters are the commonest slip, then a dropped one. `expected` has common words first.
        near = [n for n in near if len(key) > 3 or n[2] < _COMMONEST or sorted(n[0]) == sorted(key)]
        near.sort(key=lambda n: (n[1], sorted(n[0]) != sorted(key), len(n[0]) <= len(key), n[2]))
        return next((word for word, _, _ in near if word[0] == key[0] or sorted(word) == sorted(key)), key)

    def is_known(self, key: str) -> bool:
        return key in self.dictionary or (len(key) > 5 and key.removesuffix("s") in self.dictionary)


def split(message: str, speller: Speller) -> list[Word]:
    words: list[Word] = []
    for found in _TOKEN.finditer(message):
        key = found.lastgroup.upper() if found.lastgroup else fold(found[0]).replace("’", "'")
        # A capital in mid-sentence marks a name, which is not ours to respell.
        is_name = found[0].istitle() and bool(words) and words[-1].key not in ".!?"
        words.append(Word(found[0], found.start(), key if found.lastgroup or is_name else speller.mend(key)))
    if len(words) > _LONGEST:
        breaks = [m.end() for m in _PASTED.finditer(message, 0, words[_LONGEST].start)]
        start = next((at for at in breaks if any(word.start == at for word in words)), words[_LONGEST].start)
        words = [
            *(word for word in words if word.start < start),
            Word(message[start:].rstrip(), start, "QUOTE"),
        ]
    return words


def unquoted(text: str) -> str:
    found = _TOKEN.fullmatch(text)
    return text[1:-1] if found and found.lastgroup == "quote" else text


def tokens(text: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(text)]
