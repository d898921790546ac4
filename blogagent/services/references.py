"""Finding people, posts and tags as people name them. Two candidates give a question, never a guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize
from urllib.parse import unquote

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from blogagent.errors import Ambiguous, NotFound
from blogagent.models import OWNER_ID, Post, Tag, User
from blogagent.services.people.access import Actor
from blogagent.services.people.users import user_row
from blogagent.services.posts import search
from blogagent.services.posts.tags import find_tag
from blogagent.services.posts.visibility import readable, readable_tags
from blogagent.text import fold, listed, plain, quoted

Named = tuple[int, str]
_HINTS_FROM = 500  # of the newest posts, and as many of those whose titles share most words
_FILLER = frozenset(
    [
        "the",
        "a",
        "an",
        "my",
        "our",
        "that",
        "post",
        "posts",
        "page",
        "draft",
        "article",
        "piece",
        "one",
        "about",
        "on",
    ]
)


@dataclass(frozen=True)
class Vocabulary:
    """The names in the blog that a person can see, which the parser looks for in a request."""

    people: Sequence[str] = ()
    tags: Sequence[str] = ()
    titles: Sequence[str] = ()  # the newest


def vocabulary(session: Session, actor: Actor) -> Vocabulary:
    newest = select(Post.title).where(readable(actor)).order_by(Post.id.desc()).limit(3000)
    people = select(User.name).order_by(User.mock, User.id).limit(3000)
    tags = select(Tag.name).where(readable_tags(actor)).limit(3000)
    return Vocabulary(*(tuple(session.scalars(query)) for query in (people, tags, newest)))


def find_user(session: Session, actor: Actor, reference: str) -> int:
    """By id, e-mail, name, part of a name, or a name with one slip in it."""
    typed = re.sub(r"['’][sS]$", "", reference.strip(" \"'“”"))
    text = fold(typed)
    if number := re.fullmatch(r"(?:user|author|writer)? ?(?:id|number|no\.?)? ?#?([0-9]{1,15})", text):
        return user_row(session, int(number[1])).id
    if text in ("me", "my", "myself", "i", "mine"):
        return actor.id
    if text in ("owner", "the owner"):
        return OWNER_ID
    if "@" in text:
        user_id = session.scalar(select(User.id).where(User.email == reference.strip().lower()))
        if user_id and actor.sees_email_of(user_id):
            return user_id
        raise NotFound(f"No user that you can see has the e-mail address {plain(reference)}.")
    people = session.execute(select(User.id, User.name, User.slug).order_by(User.id)).all()
    named = [(row.id, row.name) for row in people]
    found = (
        _called(named, typed)
        or _as_accented(_holding(named, search.words(text, query=True)), typed)
        or [(row.id, row.name) for row in people if row.slug == text]
        or _holding(named, search.words(text, query=True), slips=True)
    )
    return _only(found, "user", reference, named)


def find_post(session: Session, actor: Actor, reference: str, *, trashed: bool = False) -> int:
    """By id, address, slug, title, or words of the title. `trashed` says where to look first."""
    text = reference.strip(" \"'“”‘’")
    if number := re.fullmatch(r"(?:post|page|draft)? ?(?:id|number|no\.?)? ?#?([0-9]{1,15})", text.lower()):
        fits = or_(Post.id == int(number[1]), Post.title == text)  # a post may be called "1984"
        fitting = session.execute(select(Post.id, Post.title).where(readable(actor), fits))
        return _only([(row.id, row.title) for row in fitting], "post", number[1], [])
    address = re.match(r"(?:https?://[^/]+)?(/[^?#]*)", text)
    slug = unquote(address[1]).rstrip("/").rpartition("/")[2] if address else text
    words = [word for word in search.words(text, query=True) if word not in _FILLER]

    def among(*where: ColumnElement[bool]) -> list[Named]:
        query = select(Post.id, Post.title).where(readable(actor), *where).order_by(Post.id.desc())
        return [(post_id, title) for post_id, title in session.execute(query)]

    for in_trash in (trashed, not trashed):
        here = (Post.status == "trashed") == in_trash
        titled = among(here, Post.id.in_(search.titles.titled(session, text)))
        at_slug, alike = among(here, Post.slug == slug), _called(titled, text)
        # A slug has no accents, so it counts for no more than a title without them.
        is_exact = any(_same(title, text) for _, title in alike)
        outdone = is_exact and all(fold(title) == fold(text) for _, title in at_slug)
        found = alike if outdone else sorted({*alike, *at_slug}, reverse=True)
        if words and not found:
            holding = among(here, Post.id.in_(search.titles.with_words(session, words)))
            found = _as_accented(_holding(holding, words), text) or _holding(
                among(here, Post.id.in_(search.titles.with_slips(session, words))), words, slips=True
            )
        if found:
            return _only(found, "post", reference, [])
    newest = select(Post.id).where(readable(actor)).order_by(Post.id.desc()).limit(_HINTS_FROM)
    near = among(Post.id.in_(search.titles.nearest(session, words, _HINTS_FROM))) if words else []
    return _only([], "post", reference, [*near, *among(Post.id.in_(newest))])


def find_tag_name(session: Session, actor: Actor, reference: str) -> str:
    """A count under a mistyped tag would be a wrong zero, so an unknown tag is an error here."""
    tags = session.scalars(select(Tag).where(readable_tags(actor))).all()
    for name in (reference, reference.lstrip("#")):
        if (tag := find_tag(session, name)) and tag in tags:
            return tag.name
    if len(alike := _called([(tag.id, tag.name) for tag in tags], reference)) == 1:
        return alike[0][1]
    near = process.extract(reference, [tag.name for tag in tags], processor=fold, score_cutoff=75, limit=3)
    hint = f" Did you mean {listed([quoted(name) for name, _, _ in near], last='or')}?" if near else ""
    raise NotFound(f"No post is tagged {quoted(reference)}.{hint}")


def _called(named: Sequence[Named], name: str) -> list[Named]:
    """In any case. An exact name wins over one that differs by accents."""
    bare = fold(name)
    alike = [row for row in named if fold(row[1]) == bare]
    return [row for row in alike if _same(row[1], name)] or alike


def _same(one: str, other: str) -> bool:
    return normalize("NFC", one).casefold() == normalize("NFC", other).casefold()


def _as_accented(named: list[Named], part: str) -> list[Named]:
    """Part of a name picks by its accents only if it has some: people leave them out, but do not add them."""
    wanted = {token for token in search.tokens(part) if fold(token) != token}
    return [row for row in named if not wanted or wanted <= {*search.tokens(row[1])}] or named


def _holding(named: Sequence[Named], words: Sequence[str], *, slips: bool = False) -> list[Named]:
    def has(word: str, own: list[str]) -> bool:
        if word in own:
            return True
        forgiven = slips and word.isalpha() and len(word) >= 4
        return forgiven and any(OSA.distance(word, other) == 1 and _is_slip(word, other) for other in own)

    if not words:
        return []
    return [row for row in named for own in [search.words(row[1])] if all(has(word, own) for word in words)]


def _is_slip(word: str, other: str) -> bool:
    """Swapped letters, a stray s, or one too many or few inside. Daniela and Daniel are different people."""
    inside = len(word) != len(other) and len(word) > 5 and (word[0], word[-1]) == (other[0], other[-1])
    return inside or sorted(word) == sorted(other) or word.removesuffix("s") == other.removesuffix("s")


def _only(found: Sequence[Named], noun: str, reference: str, everyone: Sequence[Named]) -> int:
    def options(rows: Sequence[Named]) -> str:
        return listed([f"{noun} {row_id} {quoted(name)}" for row_id, name in rows[:5]], len(rows), last="or")

    if len(found) == 1:
        return found[0][0]
    if found:
        question = f"Which do you mean by {quoted(reference)}: {options(found)}?"
        raise Ambiguous(question, [row_id for row_id, _ in found])
    near = process.extract(
        reference, dict(everyone), scorer=fuzz.WRatio, processor=fold, score_cutoff=74, limit=3
    )
    hint = f" Did you mean {options([(row_id, name) for name, _, row_id in near])}?" if near else ""
    raise NotFound(f"There is no {noun} {quoted(reference)}.{hint}")
