"""What a message could be naming. Only these can become arguments, so the model cannot invent one."""

import re
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz.distance import OSA

from blogagent.providers.embedded.reading.words import Word, unquoted
from blogagent.services import times
from blogagent.services.references import Vocabulary
from blogagent.text import fold

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
NUMBERS = {name: value for value, name in enumerate(_UNITS.split(), 1)} | {
    "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100, "thousand": 1000,
    "couple": 2, "pair": 2, "few": 3, "handful": 5, "dozen": 12,
}
_ONE_POST = "(?:blog )?(?:post|article|draft|piece|page|story|entry|one|recipe|guide|interview|announcement)"
_DEFINITE = "(?:the|that|this|my|our|his|her|their|'s)"
_ID = r"(?:(?:id|number|no|no \.) )?(?:# )?\d+"
_ABOUT = "(?:about|on|called|titled|named|regarding)"
# Words that end a description of a post, or cannot be part of one.
_BREAKS = ["to", "for", "from", "as", "with", "and", "but", "so", "then", "in", "into", "at", "by", "on", "off", "is", "was", "should", "has", "needs", "can", "please", "now", "back", "live", "private", "public", "up", "down", "out", "it", "that", "which", "instead", "again", "tagged", ".", ",", ";", ":", "!", "?", "(", ")", "-", "—", "'s"]
_PLAIN = ["the", "a", "an", "of", "my", "our", "his", "her", "their", "this", "that", "latest", "newest", "last", "first", "oldest", "recent", "most", "second", "third", "fourth", "fifth", "other", "same", "next", "previous", "new", "old", "scheduled", "published", "trashed", "deleted", "private", "whole", "blog"]
_AS_A_WRITER = re.compile(r"(?:does|dose|did|has|by) [a-z]+(?: (?:have|write|written|got|publish\w*|in|\W))?")
_MASKS = {
    "person": "PERSON",
    "stranger": "PERSON",
    "post": "POST",
    "tag": "TAG",
    "date": "DATE",
    "number": "NUMBER",
}


@dataclass(frozen=True)
class Mention:
    kind: str  # post, person, stranger, tag, date, number, quote or email
    first: int
    end: int
    value: str  # as a tool takes it


class Scene:
    """One request with its mentions, which never overlap."""

    def __init__(
        self, message: str, words: Sequence[Word], blog: Vocabulary, common: Collection[str]
    ) -> None:
        self.message, self.words, self.blog, self.common = message, words, blog, common
        self.keys = [word.key for word in words]
        self.mentions: list[Mention] = []
        finders = (
            *(self._numbered, self._titles, self._described, self._literals),
            *(self._people, self._dates, self._tags, self._partial_titles, self._numbers, self._strangers),
        )
        for finder in finders:
            for mention in finder():
                if self.is_free(mention.first, mention.end):
                    self.mentions.append(mention)
        self.mentions.sort(key=lambda mention: mention.first)

    def of(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]

    def values(self, *kinds: str) -> list[str]:
        return list(dict.fromkeys(mention.value for mention in self.of(*kinds)))

    def text(self, first: int, end: int) -> str:
        return self.message[self.words[first].start : self.words[end - 1].end]

    def is_free(self, first: int, end: int) -> bool:
        return not any(mention.first < end and first < mention.end for mention in self.mentions)

    def in_a_title(self, text: str) -> bool:
        wanted = _title_words(text)
        return bool(wanted) and any(wanted <= _title_words(title) for title, _ in self.blog.posts)

    def without(self, mentions: Collection[Mention]) -> "Scene":
        """The same request, with some mentions spoken for."""
        rest = copy(self)
        rest.mentions = [replace(m, kind="used") if m in mentions else m for m in self.mentions]
        return rest

    def masked(self) -> str:
        """The request with each mention as its kind, so that it compares with examples about anything."""
        parts = list(self.keys)
        for mention in reversed(self.mentions):
            parts[mention.first : mention.end] = [_MASKS.get(mention.kind, mention.kind.upper())]
        return re.sub(r"\bPOST(?: POST)+", "POST", " ".join(parts))

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.masked())

    def find(self, pattern: str) -> Iterator[tuple[int, int]]:
        """Where the pattern's last group, or else all of it, stands among the words."""
        line = " ".join(self.keys)
        for found in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", line):
            start, end = found.span(found.lastindex or 0)
            yield line.count(" ", 0, start), line.count(" ", 0, end) + 1

    def _numbered(self) -> Iterator[Mention]:
        for kind, nouns in (("person", "user|author|writer|account"), ("post", "post|draft|page|article")):
            for first, end in self.find(
                rf"(?:{nouns})s? {_ID}(?: (?:, and|,|and) (?:# )?\d+)*|(?:{nouns})\d+"
            ):
                # "draft 2 posts" counts, where "draft 2" names.
                if re.match(
                    r"(\w+ )?(posts|articles|drafts|pieces|users)\b", " ".join(self.keys[end : end + 2])
                ):
                    continue
                if (
                    first == 0
                    and self.keys[0] == "draft"
                    and re.match("post|article", " ".join(self.keys[end:]))
                ):
                    continue
                for at in range(first, end):
                    if number := re.search(r"\d+$", self.keys[at]):
                        yield Mention(
                            kind, first, at + 1, f"{'user' if kind == 'person' else 'post'} {number[0]}"
                        )
                        first = at + 1
        for first, end in self.find(r"(?<!change )(?<!note )(?<!version )# \d+"):
            yield Mention("post", first, end, f"post {self.keys[end - 1]}")

    def _titles(self) -> Iterator[Mention]:
        """A whole title or slug, or a quotation that is called a post."""
        spelt = [_bare(word.text) for word in self.words]
        places = [at for at, bare in enumerate(spelt) if bare]
        known = {_bare(post[at]): post[at] for at in (1, 0) for post in self.blog.posts}
        for length in range(min(len(places), 16), 0, -1):
            for index in range(len(places) - length + 1):
                first, end = places[index], places[index + length - 1] + 1
                title = known.get("".join(spelt[first:end]))
                keys = self.keys[first:end]
                distinct = length > 2 or keys == ["QUOTE"] or "-" in keys[0]
                distinct |= length == 2 and any(
                    key not in self.common or self.words[first].text.istitle() for key in keys
                )
                if title and distinct and not self._is_new(first):
                    yield self._with_noun(first, end, title)
        for pattern in (
            rf"(?:{_DEFINITE} {_ONE_POST}(?: {_ABOUT})?|(?<!a )(?<!new )post) (QUOTE)",
            rf"the (QUOTE) {_ONE_POST}",
        ):
            for first, end in self.find(pattern):
                if not self._is_new(first) and self.is_free(first - 1, end):
                    yield self._with_noun(first, end, unquoted(self.words[first].text))

    def _is_new(self, first: int) -> bool:
        before = " ".join(self.keys[:first])
        return bool(
            re.search(rf"\b(?:an?|new|create|write|add|\d+) (?:\w+ )?{_ONE_POST}s?(?: {_ABOUT})?$", before)
        )

    def _with_noun(self, first: int, end: int, value: str) -> Mention:
        """Takes in "the draft called" before it and "post" after it, which would otherwise read as filters."""
        before = re.search(
            rf"(?<!\S)(?:(?:the|that|my|our) )?(?:{_ONE_POST} (?:{_ABOUT} )?(?:the )?)?$",
            " ".join([*self.keys[:first], ""]),
        )
        start = first - len(before[0].split()) if before else first
        after = end < len(self.keys) and re.fullmatch(_ONE_POST, self.keys[end])
        return Mention("post", start if self.is_free(start, end) else first, end + bool(after), value)

    def _described(self) -> Iterator[Mention]:
        """Such as "the outage post" or "that piece about bees", whether or not the blog has one."""
        word = rf"(?!(?:{'|'.join(map(re.escape, _BREAKS))}|{_ONE_POST}|QUOTE|EMAIL)(?!\S))\S+"
        plain = f"(?:(?:{'|'.join(_PLAIN)}) )*"
        for pattern in (
            rf"{_DEFINITE} {plain}{_ONE_POST} {_ABOUT} {plain}({word}(?: {word}){{0,4}})",
            rf"{_DEFINITE} {plain}((?:{word} ){{0,3}}{word})(?= {_ONE_POST}(?!\S))",
        ):
            for first, end in self.find(pattern):
                while (
                    end - first > 1
                    and any(key in _PLAIN for key in self.keys[first : end - 1])
                    and not self._in_a_title(first, end)
                ):
                    first += 1
                keys = self.keys[first:end]
                while (
                    len(keys) > 1 and not self._in_a_title(first, end) and self.keys[end - 1] in self.common
                ):
                    end, keys = end - 1, keys[:-1]
                ordinary = all(
                    key in _PLAIN or (key in self.common and not self._in_a_title(first, end)) for key in keys
                )
                if (
                    not ordinary
                    and not self._is_someone(first, end)
                    and not times.is_time_or_period(" ".join(keys))
                ):
                    yield self._with_noun(first, end, self._best_spelling(first, end))

    def _partial_titles(self) -> Iterator[Mention]:
        """Two or more words in a row of one title, one of them unusual."""
        for length in range(6, 1, -1):
            for first in range(len(self.keys) - length + 1):
                keys = self.keys[first : first + length]
                edges_count = all(
                    key.isalnum() and key not in _PLAIN + _BREAKS for key in (keys[0], keys[-1])
                )
                unusual = any(key not in self.common for key in keys)
                about = first and self.keys[first - 1] in ("about", "on", "mention", "mentions", "for")
                if edges_count and unusual and not about and self._in_a_title(first, first + length):
                    yield self._with_noun(first, first + length, self._best_spelling(first, first + length))

    def _in_a_title(self, first: int, end: int) -> bool:
        return self.in_a_title(" ".join(self.keys[first:end]))

    def _best_spelling(self, first: int, end: int) -> str:
        return " ".join(self.keys[first:end]) if self._in_a_title(first, end) else self.text(first, end)

    def _is_someone(self, first: int, end: int) -> bool:
        names = any(set(self.keys[first:end]) <= set(fold(name).split()) for name in self.blog.people)
        return names and not self._in_a_title(first, end)

    def _literals(self) -> Iterator[Mention]:
        names = {fold(name): ("person", name) for name in self.blog.people}
        for at, word in enumerate(self.words):
            if word.key == "EMAIL":
                yield Mention("email", at, at + 1, word.text)
            elif word.key == "QUOTE":
                text = unquoted(word.text)
                kind, value = names.get(fold(text), ("quote", text))
                beside = self.keys[max(at - 1, 0) : at + 2]
                if fold(text) in map(fold, self.blog.tags) and {"tag", "tags", "tagged"} & set(beside):
                    kind = "tag"
                yield Mention(kind, at, at + 1, value)

    def _people(self) -> Iterator[Mention]:
        names = [fold(name).split() for name in self.blog.people]
        for length in (4, 3, 2, 1):
            runs = {tuple(name[i : i + length]) for name in names for i in range(len(name) - length + 1)}
            for first in range(len(self.keys) - length + 1):
                said = [fold(word.text) for word in self.words[first : first + length]]
                end = first + length
                for run in (said, self.keys[first:end], [*said[:-1], said[-1].removesuffix("s")]):
                    is_a_word = (
                        length == 1
                        and said[0] in self.common
                        and not (first and self.words[first].text.istitle())
                    )
                    if tuple(run) in runs and len("".join(run)) > 1 and (not is_a_word or run == ["owner"]):
                        yield self._whole_name(first, end, run)
        single = {part for name in names for part in name if len(part) > 3}
        for at, word in enumerate(self.words):
            if (
                self._could_be_name(at) and any(OSA.distance(word.key, s) == 1 for s in single)
            ):
                yield self._whole_name(at, at + 1, [word.key])

    def _whole_name(self, first: int, end: int, run: Sequence[str]) -> Mention:
        """ "Ada Smith" is not the blog's Ada Lovelace, so capitalised neighbours belong to the name."""
        start, stop = first, end
        while start > 1 and self._could_be_name(start - 1):
            start -= 1
        while stop < len(self.keys) and self._could_be_name(stop):
            stop += 1
        said = self.text(start, stop)
        exact = (start, stop) != (first, end) or fold(said) == " ".join(run)
        return Mention("person", start, stop, said if exact else " ".join(run))

    def _could_be_name(self, at: int) -> bool:
        word = self.words[at]
        shaped = word.text[0].isupper() and not word.key.isupper() and word.key not in self.common
        return shaped and self.is_free(at, at + 1) and not times.is_time_or_period(word.key)

    def _dates(self) -> Iterator[Mention]:
        if not (anchors := [at for at, key in enumerate(self.keys) if times.DATE_WORD.search(key)]):
            return
        for length in range(min(10, len(self.keys)), 0, -1):
            for first in range(len(self.keys) - length + 1):
                end, keys = first + length, self.keys[first : first + length]
                if not any(first <= at < end for at in anchors) or not self.is_free(first, end):
                    continue
                loose = keys[0] in (
                    "in",
                    "on",
                    "for",
                    "to",
                    "the",
                    "of",
                    "and",
                    "during",
                    "over",
                    "a",
                    ",",
                    ".",
                    "-",
                )
                loose &= not (
                    keys[0] == "in" and re.search(r"(minute|hour|day|week)s?\b", " ".join(keys[2:3]))
                )
                loose |= keys[-1] in (
                    "at",
                    "on",
                    "the",
                    "of",
                    "and",
                    "to",
                    "this",
                    "a",
                    "in",
                    ",",
                    ".",
                    "?",
                    "!",
                    "-",
                )
                counts = (
                    re.fullmatch(r"\d+", keys[0])
                    and length == 1
                    and self.keys[first - 1] in ("create", "make", "generate", "add", "seed")
                )
                modal = keys == ["may"] and self.keys[first - 1] not in ("in", "since", "for", "from", "of")
                if not (loose or counts or modal) and times.is_time_or_period(text := " ".join(keys)):
                    yield Mention("date", first, end, text)

    def _tags(self) -> Iterator[Mention]:
        tags = {_bare(tag): tag for tag in self.blog.tags}
        for length in (3, 2, 1):
            for first in range(len(self.keys) - length + 1):
                end = first + length
                keys = self.keys[first:end]
                if not (keys[0][0].isalnum() and keys[-1][-1].isalnum()):
                    continue
                bare = _bare("".join(keys))
                beside = {*self.keys[max(first - 1, 0) : first], *self.keys[end : end + 1]}
                called_so = beside & {"tag", "tags", "tagged", "category"}
                tag = tags.get(bare) or tags.get(f"{bare}s") or tags.get(bare.removesuffix("s"))
                if tag and (
                    called_so
                    or not re.fullmatch(r"(post|draft|page|user|author|blog|update|new|review|tag)s?", bare)
                    or bare == "news"
                ):
                    yield Mention("tag", first, end, tag)

    def _numbers(self) -> Iterator[Mention]:
        for at, key in enumerate(self.keys):
            if re.fullmatch(r"\d[\d,]*(\.\d+)?", key):
                yield Mention("number", at, at + 1, key.replace(",", ""))
            elif key in NUMBERS and not (
                key == "one" and at and self.keys[at - 1] in (*_PLAIN, "which", "wrong", "another")
            ):
                value, end = NUMBERS[key], at + 1
                following = NUMBERS.get("".join(self.keys[end : end + 1]), 0)
                if following and (following >= 12 or value >= 20):
                    value, end = value * following if following >= 12 else value + following, end + 1
                yield Mention(
                    "number",
                    at,
                    end,
                    str(value // 2 if self.keys[max(at - 2, 0) : at] == ["half", "a"] else value),
                )

    def _strangers(self) -> Iterator[Mention]:
        """Names that the blog does not know. Leaving one out would answer for everybody instead."""
        for at, word in enumerate(self.words):
            owns = self.keys[at + 1 : at + 2] == ["'s"] and word.key not in self.common and word.key.isalpha()
            around = " ".join(self.keys[max(at - 1, 0) : at + 2])
            owns |= word.key not in self.common and bool(_AS_A_WRITER.fullmatch(around))
            starts = at == 0 or self.keys[at - 1] in ".!?"
            leads = starts and at + 1 < len(self.keys) and self._could_be_name(at + 1)
            if owns or (self._could_be_name(at) and (leads or not starts)):
                end = at + 1
                while end < len(self.keys) and self._could_be_name(end):
                    end += 1
                yield Mention("stranger", at, end, self.text(at, end))


def _bare(text: str) -> str:
    return "".join(re.findall(r"[^\W_]", fold(text)))


@lru_cache(maxsize=8192)
def _title_words(title: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[^\W_]+", fold(title))) - {""}
