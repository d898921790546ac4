"""Posts as themes get them. Statements are built once, since that takes longer than running them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from sqlalchemy import Integer, bindparam, literal_column, select, union_all
from sqlalchemy.orm import Session

from blogagent.markup import plain_words
from blogagent.markup.rendering import Body, Rendering
from blogagent.models import Coauthor, Post, PostRendering, PostTag, Tag, User
from blogagent.services import subjects
from blogagent.services.posts import renderings, search
from blogagent.services.rows import AnyRow

_IDS = bindparam("ids", type_=Post.id.type, expanding=True)
_COPIED = ("kind", "title", "guid", "cover", "cover_alt", "language")
_POSTS = (
    select(
        *(getattr(Post, name) for name in _COPIED),
        *(Post.id, Post.slug, Post.excerpt, Post.content, Post.dated_at, Post.updated_at),
        *(PostRendering.html, PostRendering.opening, PostRendering.minutes),
    )
    .outerjoin(PostRendering, renderings.IS_OF_POST)
    .where(Post.id.in_(_IDS))
)
_PERSON = User.id, User.name, User.slug, User.bio
_BYLINES = union_all(
    select(Post.id.label("post_id"), *_PERSON, literal_column("0", Integer).label("rank"))
    .join(User, User.id == Post.author_id)
    .where(Post.id.in_(_IDS)),
    select(Coauthor.post_id, *_PERSON, User.id).join(User).where(Coauthor.post_id.in_(_IDS)),
).order_by("rank")
_TAGS = (
    select(PostTag.post_id, Tag.id, Tag.name, Tag.slug, Tag.internal)
    .join(Tag)
    .where(PostTag.post_id.in_(_IDS))
    .order_by(Tag.id)
)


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
    subjects.note(session, *map(subjects.post, post_ids))
    authors: dict[int, list[Link]] = defaultdict(list)
    for person in connection.execute(_BYLINES, wanted):
        authors[person.post_id].append(author_link(session, person))
    tags: dict[int, list[Link]] = defaultdict(list)
    for tag in connection.execute(_TAGS, wanted):
        link = tag_link(session, tag)  # a hidden one is noted too, since it may be shown later
        tags[tag.post_id] += [] if tag.internal else [link]
    posts = {post.id: post for post in connection.execute(_POSTS, wanted)}
    return [_article(posts[i], authors[i], tags[i]) for i in post_ids]


def url_of(post: AnyRow) -> str:
    return quote(f"/{post.kind}s/{post.slug}")


def tag_link(session: Session, tag: Tag | AnyRow) -> Link:
    subjects.note(session, subjects.tag(tag.id))
    return Link(tag.name, quote(f"/tags/{tag.slug}"))


def author_link(session: Session, user: User | AnyRow) -> Link:
    subjects.note(session, subjects.user(user.id))
    return Link(user.name, quote(f"/authors/{user.slug}"), plain_words(user.bio))


def _article(post: AnyRow, authors: list[Link], tags: list[Link]) -> Article:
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
        authors=authors,
        tags=tags,
    )
