"""The blog's names in a request. They tell the model that "rust" is a tag, and where a title ends."""

import re
from collections import Counter

from blogagent.services.references import Vocabulary
from blogagent.text import fold

_MOST = 8
_LONGEST = 20  # words
_MOST_TITLES = 3  # that hold a part of someone's name
_WORD = re.compile(r"\w+")


class Names:
    def __init__(self, blog: Vocabulary) -> None:
        people, titles = [_words(name) for name in blog.people], {_words(title) for title in blog.titles}
        # Bylines such as "The Release Team" must not make people of those words, which titles use too.
        in_titles = Counter(word for title in titles for word in set(title))
        ordinary = {word for word, number in in_titles.items() if number > _MOST_TITLES}
        ordinary |= {word for title in blog.titles for word in _WORD.findall(title) if word.islower()}
        parts = {part for name in people for part in name if len(part) > 2} - ordinary
        self._by_kind = {
            # With "adas", as German and hurried English write "Ada's".
            "person": {*people, *((part + ending,) for part in parts for ending in ("", "s"))},
            "tag": {_words(tag) for tag in blog.tags},
            "post": titles,
        }

    def within(self, request: str) -> list[tuple[str, str]]:
        """Each is a kind and the request's own words. A name inside a longer one does not count."""
        words = list(_WORD.finditer(request[:400]))
        folded = tuple(fold(word[0]) for word in words)
        found: list[tuple[str, str]] = []
        start = 0
        while start < len(words):
            for end in range(min(len(words), start + _LONGEST), start, -1):
                if kinds := [kind for kind, names in self._by_kind.items() if folded[start:end] in names]:
                    found += [(kind, request[words[start].start() : words[end - 1].end()]) for kind in kinds]
                    start = end - 1
                    break
            start += 1
        return list(dict.fromkeys(found))[:_MOST]


def _words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(name)))
