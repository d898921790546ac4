"""Posts as themes get them. Statements are built once, since that takes longer than running them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from sqlalchemy import ColumnElement, Integer, bindparam, false, literal_column, null, select, union_all
from sqlalchemy.orm import Session

from blogagent.markup import plain_words
from blogagent.markup.rendering import Body, Rendering
from blogagent.models import Coauthor, Post, PostRendering, PostTag, Tag, User
from blogagent.services import subjects
from blogagent.services.posts import renderings, search
from blogagent.services.rows import AnyRow

_IDS = bindparam("ids", type_=Post.id.type, expanding=True)
_COPIED = ("kind", "title", "guid", "cover", "cover_alt", "language")
SHOWN = select(
    *(getattr(Post, name) for name in _COPIED),
    *(Post.id, Post.slug, Post.excerpt, Post.content, Post.dated_at, Post.updated_at),
    *(PostRendering.html, PostRendering.opening, PostRendering.minutes),
).outerjoin(PostRendering, renderings.IS_OF_POST)
_POSTS = SHOWN.where(Post.id.in_(_IDS))


def _credits(is_wanted: Callable[[Any], ColumnElement[bool]]) -> Any:
    """Each post's author, then its co-authors and its tags. A tag has no bio."""
    person = User.id, User.name, User.slug, User.bio, false().label("internal")
    tag = Tag.id, Tag.name, Tag.slug, null(), Tag.internal
    return union_all(
        select(Post.id.label("post_id"), *person, literal_column("0", Integer).label("rank"))
        .join(User, User.id == Post.author_id)
        .where(is_wanted(Post.id)),
        select(Coauthor.post_id, *person, User.id).join(User).where(is_wanted(Coauthor.post_id)),
        select(PostTag.post_id, *tag, Tag.id).join(Tag).where(is_wanted(PostTag.post_id)),
    ).order_by("rank")


_CREDITS = _credits(lambda post_id: post_id.in_(_IDS))
_CREDITS_OF_ONE = _credits(lambda post_id: post_id == bindparam("post"))


@dataclass(frozen=True)
class Link:
    name: str
    url: str
    about: str = ""


@dataclass(frozen=True)
class Article:
    """All that a theme can know of a post, so that no template can show an e-mail address."""

    kind: str
    title: str
    url: str
    guid: str
    excerpt: str
    content: Body
    cover: str
    cover_alt: str
    date: datetime
    updated: datetime
    authors: list[Link]
    tags: list[Link]
    language: str = ""  # unless it is the blog's
    snippet: search.Snippet | None = None  # why a search found it


def articles(session: Session, post_ids: Sequence[int]) -> list[Article]:
    """In the order given."""
    connection, wanted = session.connection(), {"ids": post_ids}
    credited: dict[int, list[AnyRow]] = defaultdict(list)
    for row in connection.execute(_CREDITS, wanted):
        credited[row.post_id].append(row)
    posts = {post.id: post for post in connection.execute(_POSTS, wanted)}
    return [_article(session, posts[i], credited[i]) for i in post_ids]


def article_of(session: Session, post: AnyRow) -> Article:
    """From a row of `SHOWN`."""
    return _article(session, post, session.connection().execute(_CREDITS_OF_ONE, {"post": post.id}).all())


def url_of(post: AnyRow) -> str:
    return quote(f"/{post.kind}s/{post.slug}")


def tag_link(session: Session, tag: Tag | AnyRow) -> Link:
    subjects.note(session, subjects.tag(tag.id))
    return Link(tag.name, quote(f"/tags/{tag.slug}"))


def author_link(session: Session, user: User | AnyRow) -> Link:
    subjects.note(session, subjects.user(user.id))
    return Link(user.name, quote(f"/authors/{user.slug}"), plain_words(user.bio))


def _article(session: Session, post: AnyRow, credited: Sequence[AnyRow]) -> Article:
    subjects.note(session, subjects.post(post.id))
    # A hidden tag is noted too, since it may be shown later.
    tags = [(tag_link(session, row), row.internal) for row in credited if row.bio is None]
    body = Body(post.content)
    if post.html is not None:
        body.rendering = Rendering(post.html, post.opening, post.minutes)
    return Article(
        **{name: getattr(post, name) for name in _COPIED},
        url=url_of(post),
        excerpt=plain_words(post.excerpt),
        content=body,
        date=post.dated_at,
        updated=max(post.updated_at, post.dated_at),
        authors=[author_link(session, row) for row in credited if row.bio is not None],
        tags=[link for link, is_hidden in tags if not is_hidden],
    )
