"""Snippets: the stretch of a body that shows why it was found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from markupsafe import Markup
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Post
from blogagent.services.posts.search.bodies import quotable
from blogagent.services.posts.search.index import blog_stemmer
from blogagent.services.posts.search.query import Term, parse
from blogagent.services.posts.search.splitting import TOKEN, forms, is_unspaced, spelling, tokens

_LENGTH = 200
_LEAD = 50  # characters before the first hit
_MOST_HITS = 200  # of one term, among which the best stretch is sought
_MOST_TRIES = 10_000  # since a short word stands inside many others
_DECORATION = re.compile(
    r"^[ \t]*+(?:(?:```|~~~).*|[-=|:* ]{3,}$|(?:#{1,6} |> ?|[-*+] )+)|\[\^[^\s\[\]]++\]|!?\[|[\]`]|\*+|~~",
    re.M,
)
Hit = tuple[int, int, int]  # a start, an end, and which term it is


@dataclass(frozen=True)
class Snippet:
    """In a template it is escaped text with `<mark>` around the hits, and elsewhere plain text."""

    parts: tuple[str, ...]  # every second one is a hit

    def __str__(self) -> str:
        return "".join(self.parts)

    def __html__(self) -> Markup:
        mark = Markup("<mark>%s</mark>")
        return Markup().join(mark % part if number % 2 else part for number, part in enumerate(self.parts))


def snippets(session: Session, query: str, ids: Sequence[int]) -> dict[int, Snippet]:
    """For those of the posts whose text has a hit. The caller has checked that they may be read."""
    terms, stemmer = parse(query).wanted, blog_stemmer(session)
    posts = session.execute(select(Post.id, Post.content).where(Post.id.in_(ids))) if terms else ()
    return {post.id: found for post in posts if (found := _snippet(post.content, terms, stemmer))}


def _snippet(markdown: str, terms: Sequence[Term], stemmer: str) -> Snippet | None:
    text = " ".join(_DECORATION.sub("", quotable(markdown)).split())
    written = {way: token for way in set(TOKEN.findall(text)) for token in tokens(way)[:1]}
    hits = sorted(
        (*span, number)
        for number, term in enumerate(terms)
        for span in islice(_spans(text, written, term, stemmer), _MOST_HITS)
    )
    if not hits:
        return None
    shown = max((_from(hits, first) for first in range(len(hits))), key=lambda run: len({h[2] for h in run}))
    first, last = shown[0][0], max(hit[1] for hit in shown)
    start = max(first - _LEAD, 0)
    start = start and (text.find(" ", start, first) + 1 or start)
    end = max(start + _LENGTH, last)
    if end < len(text) and (gap := text.rfind(" ", max(last, end - _LEAD), end)) > 0:
        end = gap
    parts, done = [], start
    for left, right, _ in hits:
        if done <= left and right <= end:
            parts += [text[done:left], text[left:right]]
            done = right
    parts.append(text[done:end] + "…" * (end < len(text)))
    return Snippet(("…" * (start > 0) + parts[0], *parts[1:]))


def _from(hits: list[Hit], first: int) -> list[Hit]:
    limit = max(hits[first][0] + _LENGTH - _LEAD, hits[first][1])
    return [hit for hit in hits[first : first + 20] if hit[1] <= limit]


def _spans(text: str, written: dict[str, str], term: Term, stemmer: str) -> Iterator[tuple[int, int]]:
    """The body's own ways of writing each word make a pattern, so that it is not read word by word."""

    def pattern(wanted: str) -> str:
        if is_unspaced(wanted):
            return re.escape(wanted)
        bare, stems = spelling(wanted), set(() if term.exact else forms(wanted, stemmer))
        ways = [
            way
            for way, token in written.items()
            if spelling(token) == bare
            or (term.prefix and spelling(token).startswith(bare))
            or (stems and not stems.isdisjoint(forms(token, stemmer)))
        ]
        return f"(?:{'|'.join(map(re.escape, sorted(ways, key=len, reverse=True))) or '(?!)'})"

    for found in islice(re.finditer(r"[\W_]{0,20}".join(map(pattern, term.tokens)), text), _MOST_TRIES):
        if all(_is_edge(text, place) for place in found.span()):
            yield found.span()


def _is_edge(text: str, place: int) -> bool:
    """Whether no word runs across the place, as C++ does after its C."""
    around = TOKEN.finditer(text, max(place - 20, 0), place + 3)
    return not any(word.start() < place < word.end() and not is_unspaced(word[0]) for word in around)
