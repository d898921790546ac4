"""What the index holds of a post: its words in order, and a set of keys.

Ranks are made of keys too. Each database has a ranking of its own, and the two would disagree.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2s

from blogagent.services.posts.search.bodies import searched
from blogagent.services.posts.search.query import SHORTEST_PREFIX
from blogagent.services.posts.search.splitting import forms, is_unspaced, pieces, spelled, tokens, words

# A key is one of these signs and a stem. The migration tells FTS5 that the signs are letters.
ANYWHERE = "~"
IN_TITLE = "^"
OFTEN = {"!": 2, "$": 5, "%": 12}  # at least so many times in a post of usual length
_USUAL_LENGTH = 500
_BREAK = " ¶ "  # no query holds it, so no phrase crosses it


@dataclass(frozen=True)
class Entry:
    words: str
    keys: set[str]


def entry(title: str, content: str, stemmer: str) -> Entry:
    text, markup = searched(content)
    heading, body, aside = tokens(title), tokens(text), tokens(" ".join(markup))
    counts = _count(body, stemmer)
    in_title = _count(heading, stemmer)
    keys = {ANYWHERE + stem for stem in {*counts, *in_title, *_count(aside, stemmer)}}
    keys.update(IN_TITLE + stem for stem in in_title)
    keys.add(whole_title(title))
    for word in words(title):
        keys.add(shape(word))
        keys.update(title_start(word[:size]) for size in range(SHORTEST_PREFIX, len(word) + 1))
    scale = 0.25 + 0.75 * sum(counts.values()) / _USUAL_LENGTH  # as in BM25
    repeated = [(stem, count) for stem, count in counts.items() if count > 1]
    for sign, times in OFTEN.items():
        keys.update(sign + stem for stem, count in repeated if count >= times * scale)
    return Entry(f" {_BREAK.join(map(spelled, (heading, body, aside)))} ", keys)


def needed(wanted: Sequence[str], stemmer: str) -> list[tuple[str, ...]]:
    """A post that holds these tokens has a stem of each of these sets."""
    sets: list[tuple[str, ...]] = []
    for token in wanted:
        if is_unspaced(token):
            sets += [(piece,) for piece in pieces(token, query=True)]
        else:
            sets.append(forms(token, stemmer))
    return list(dict.fromkeys(sets))


def whole_title(title: str) -> str:
    """The same for titles that differ only in case, accents and punctuation."""
    return "=" + blake2s(spelled(tokens(title)).encode(), digest_size=8).hexdigest()


def title_start(start: str) -> str:
    """To rank by a word that is still being typed."""
    return IN_TITLE * 2 + start[:6]


def shape(word: str) -> str:
    """What most slips of the finger leave of a title's word: its ends, and about its length."""
    return f"@{word[0]}{word[-1]}{len(word)}"


def starts(spellings: Iterable[str]) -> set[str]:
    """For a database that cannot look a key up by its start."""
    return {"*" + word[:SHORTEST_PREFIX] for word in spellings if len(word) >= SHORTEST_PREFIX}


def _count(found: list[str], stemmer: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for token, times in Counter(found).items():
        for stem in forms(token, stemmer) if token.isascii() or not is_unspaced(token) else pieces(token):
            counts[stem] = counts.get(stem, 0) + times
    return counts
