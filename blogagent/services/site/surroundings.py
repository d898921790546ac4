"""The other posts that a post's page links to, in one statement."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Integer, Select, bindparam, literal_column, select, tuple_, union_all
from sqlalchemy.orm import Session

from blogagent.models import NEWEST_FIRST, Post, is_public
from blogagent.models.base import Instant
from blogagent.schemas.site import language_name
from blogagent.services import subjects
from blogagent.services.posts import translations
from blogagent.services.posts.passages import related
from blogagent.services.rows import AnyRow
from blogagent.services.site.articles import Link, url_of

_MOST_RELATED = 3


@dataclass(frozen=True)
class Surroundings:
    older: Link | None
    newer: Link | None
    related: list[Link]
    translations: dict[str, Link]  # by tag, the post and its public counterparts. Empty if it has none.


def surroundings(session: Session, post: AnyRow, language: str) -> Surroundings:
    """`language` is the blog's."""
    links: dict[str, list[Link]] = defaultdict(list)
    urls: dict[str, str] = {}
    for row in linked(session, post):
        subjects.note(session, subjects.link(row.id))
        links[row.role].append(Link(row.title, url_of(row)))
        if row.role == "counterpart" and (row.id == post.id or (row.language or language) not in urls):
            urls[row.language or language] = url_of(row)
    subjects.note(session, subjects.links_of(post.id))
    older, newer = (next(iter(links[role]), None) for role in ("older", "newer"))
    named = sorted(urls.items()) if len(urls) > 1 else []
    languages = {tag: Link(language_name(tag, native=True), url) for tag, url in named}
    return Surroundings(older, newer, links["related"], languages)


def linked(session: Session, post: Post | AnyRow) -> Sequence[AnyRow]:
    values = {"id": post.id, "date": post.dated_at, "original": post.translation_of or post.id}
    return session.connection().execute(_LINKED, values).all()


def _in_role(role: str, rank: ColumnElement[int], ids: Select[int]) -> Select[*tuple[Any, ...]]:
    shown = Post.id, Post.title, Post.kind, Post.slug, Post.language, rank.label("rank")
    return select(literal_column(f"'{role}'").label("role"), ids.with_only_columns(*shown).subquery())


def _statement() -> Any:
    own_id, same = bindparam("id", type_=Post.id.type), literal_column("0", Integer)
    place, here = tuple_(Post.dated_at, Post.id), tuple_(bindparam("date", type_=Instant), own_id)
    public = select(Post.id).where(is_public())
    posts, near = public.where(Post.kind == "post"), related.near(own_id)
    alike = posts.join(near, near.c.id == Post.id).order_by(near.c.similarity.desc(), Post.id)
    return union_all(
        _in_role("older", same, posts.where(place < here).order_by(*NEWEST_FIRST).limit(1)),
        _in_role("newer", same, posts.where(place > here).order_by(Post.dated_at, Post.id).limit(1)),
        _in_role("related", -near.c.similarity, alike.limit(_MOST_RELATED)),
        _in_role("counterpart", same, public.where(translations.of_original(bindparam("original")))),
    ).order_by("rank", "id")


_LINKED = _statement()
