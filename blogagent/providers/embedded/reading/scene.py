"""One request, with what it could be naming."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache

from blogagent.providers.embedded.reading import examples
from blogagent.providers.embedded.reading.words import Word
from blogagent.services.references import Vocabulary
from blogagent.text import fold


@dataclass(frozen=True)
class Mention:
    kind: str  # post, person, stranger, tag, date, number, quote or email
    first: int
    end: int
    value: str  # as a tool takes it


class Scene:
    """Patterns given to it match whole words, separated by single spaces."""

    def __init__(self, message: str, words: Sequence[Word], blog: Vocabulary) -> None:
        self.message, self.words, self.blog = message, words, blog
        self.keys = [word.key for word in words]
        self.mentions: list[Mention] = []  # in order, and never overlapping

    def claim(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            if self.is_free(mention.first, mention.end):
                self.mentions = sorted([*self.mentions, mention], key=lambda claimed: claimed.first)

    def without(self, mentions: Collection[Mention]) -> "Scene":
        """The same request, with some mentions spoken for."""
        rest = copy(self)
        rest.mentions = [replace(m, kind="used") if m in mentions else m for m in self.mentions]
        return rest

    def of(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]

    def values(self, *kinds: str) -> list[str]:
        return list(dict.fromkeys(mention.value for mention in self.of(*kinds)))

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def line(self, first: int = 0, end: int | None = None) -> str:
        return " ".join(self.keys[max(first, 0) : end])

    def text(self, first: int, end: int) -> str:
        return self.message[self.words[first].start : self.words[end - 1].end]

    def is_free(self, first: int, end: int) -> bool:
        return not any(mention.first < end and first < mention.end for mention in self.mentions)

    def outside(self, mentions: Iterable[Mention]) -> list[int]:
        taken = {at for mention in mentions for at in range(mention.first, mention.end)}
        return [at for at in range(len(self.keys)) if at not in taken]

    def is_unusual(self, at: int) -> bool:
        """A word that belongs to the request's subject, not to the language in which requests are made."""
        key = self.key(at)
        return key[:1].isalpha() and not key.isupper() and key not in examples.language()

    def in_a_title(self, text: str) -> bool:
        wanted = _title_words(text)
        return bool(wanted) and any(wanted <= _title_words(title) for title, _ in self.blog.posts)

    def masked(self) -> str:
        """The request with each mention as its kind, so that it compares with examples about anything."""
        parts = list(self.keys)
        for mention in reversed(self.mentions):
            parts[mention.first : mention.end] = [mention.kind.replace("stranger", "person").upper()]
        return re.sub(r"\bPOST(?: POST)+", "POST", " ".join(parts))

    def says(self, pattern: str) -> re.Match[str] | None:
        """Looks in the masked request, so that words inside a title or a quotation do not count."""
        return re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.masked())

    def find(self, pattern: str) -> Iterator[tuple[int, int]]:
        """Where the pattern's last group, or else all of it, stands among the words."""
        line = self.line()
        for found in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", line):
            start, end = found.span(found.lastindex or 0)
            yield line.count(" ", 0, start), line.count(" ", 0, end) + 1


@lru_cache(maxsize=16_384)
def bare(text: str) -> str:
    """Its letters and digits alone, so that a title, a slug and what a person types compare equal."""
    return "".join(re.findall(r"[^\W_]", fold(text[:400])))


@lru_cache(maxsize=8192)
def _title_words(title: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[^\W_]+", fold(title[:400]))) - {""}
