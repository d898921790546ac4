"""What readers see. There is no actor here: every query starts from the public posts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR, datetime
from urllib.parse import quote

from sqlalchemy import ColumnElement, Select, and_, bindparam, func, select, true
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import NEWEST_FIRST, Coauthor, Image, OldPath, Post, PostTag, Tag, User, is_public
from blogagent.models.images import folder_of
from blogagent.services import subjects
from blogagent.services.posts import search
from blogagent.services.rows import AnyRow, exists, total
from blogagent.services.site.articles import (
    SHOWN,
    Article,
    Link,
    articles,
    author_link,
    tag_link,
    url_of,
)
from blogagent.services.site.settings import zone

PER_PAGE = 12
YEAR = r"[1-9][0-9]{3}"
_ALWAYS_LIVE = ("/", "/admin", "/archive", "/authors", "/feed.xml", "/robots.txt", "/search", "/sitemap.xml")
_MISSING = "There is nothing at this address."
_BY_SLUG = SHOWN.add_columns(Post.translation_of, Post.comment_status).where(
    Post.slug == bindparam("slug"), Post.kind == bindparam("kind"), is_public()
)


@dataclass(frozen=True)
class Listing:
    posts: list[Article]
    total: int
    number: int
    last: int
    completed: bool = False  # a search took its last word for the start of one


def next_publication(session: Session, now: datetime) -> datetime | None:
    """When readers will next see something new without anyone having changed anything."""
    ahead = Post.status == "published", Post.published_at > now
    return session.scalar(select(func.min(Post.published_at)).where(*ahead))


def find_post(session: Session, kind: str, slug: str) -> AnyRow:
    post = session.connection().execute(_BY_SLUG, {"kind": kind, "slug": slug}).first()
    if post is None:
        raise NotFound(_MISSING)
    return post


def navigation(session: Session, most: int) -> list[Link]:
    return _links(session, _public("page").order_by(Post.dated_at, Post.id).limit(most))


def latest(session: Session, number: int, *, kind: str = "post", size: int = PER_PAGE) -> Listing:
    subjects.note(session, subjects.ORDER)
    return _listing(session, _public(kind), number, size)


def tagged(session: Session, slug: str, number: int, size: int = PER_PAGE) -> tuple[Link, Listing]:
    listing = _filled(session, f"/tags/{slug}", number, size)
    tag = session.scalars(select(Tag).where(Tag.slug == slug)).one()
    subjects.note(session, *subjects.lists(tag_ids=[tag.id]))
    return tag_link(session, tag), listing


def written_by(session: Session, slug: str, number: int, size: int = PER_PAGE) -> tuple[Link, Listing]:
    listing = _filled(session, f"/authors/{slug}", number, size)
    user = session.scalars(select(User).where(User.slug == slug)).one()
    subjects.note(session, *subjects.lists(user_ids=[user.id]))
    return author_link(session, user), listing


def found(session: Session, query: str, number: int) -> Listing:
    meant = search.as_typed(session, query, is_public())
    matches = search.matches(session, meant)
    count = total(session, Post, Post.id == matches.c.id, is_public())
    last = pages_for(count, PER_PAGE, number)
    best = select(Post.id).where(Post.id == matches.c.id, is_public()).order_by(matches.c.rank, *NEWEST_FIRST)
    shown = _page(session, best, number, PER_PAGE)
    snippets = search.snippets(session, meant, shown)
    pairs = zip(shown, articles(session, shown), strict=True)
    results = [replace(article, snippet=snippets.get(post_id)) for post_id, article in pairs]
    return Listing(results, count, number, last, completed=meant != query)


def topics(session: Session, most: int = 8) -> list[Link]:
    """The commonest tags of recent posts, which costs the same on a blog of any size."""
    recent = session.scalars(_public().order_by(*NEWEST_FIRST).limit(200)).all()
    query = select(Tag).join(PostTag).where(PostTag.post_id.in_(recent), ~Tag.internal).group_by(Tag.id)
    commonest = session.scalars(query.order_by(func.count().desc(), Tag.id).limit(most)).all()
    subjects.note(session, subjects.ORDER, subjects.GROUPS)
    return [tag_link(session, tag) for tag in commonest]


def addresses(session: Session) -> list[tuple[str, datetime | None]]:
    """Every public address, with when it last changed if it is a post's."""
    subjects.note(session, subjects.ADDRESSES)
    columns = Post.kind, Post.slug, Post.updated_at, Post.dated_at
    posts = session.execute(select(*columns).where(is_public()).order_by(Post.id))
    tags = select(Tag.slug).where(~Tag.internal, _any(PostTag.tag_id == Tag.id, PostTag.post_id == Post.id))
    wrote = _any(Post.author_id == User.id) | _any(Coauthor.user_id == User.id, Coauthor.post_id == Post.id)
    authors = select(User.slug).where(wrote)
    return [
        ("/", None),
        *((url_of(post), max(post.updated_at, post.dated_at)) for post in posts),
        *((quote(f"/tags/{slug}"), None) for slug in session.scalars(tags.order_by(Tag.id))),
        *((quote(f"/authors/{slug}"), None) for slug in session.scalars(authors.order_by(User.id))),
    ]


def moved_to(session: Session, old_path: str) -> str | None:
    """The address of the newest public post that once had this one."""
    had_it = select(Post.id).join(OldPath).where(OldPath.path == old_path, is_public())
    return next((link.url for link in _links(session, had_it.order_by(*NEWEST_FIRST).limit(1))), None)


def in_year(session: Session, year: int) -> ColumnElement[bool]:
    """By the blog's clock, as readers see dates."""
    start = datetime(year, 1, 1, tzinfo=zone(session))
    return and_(
        Post.dated_at >= start, Post.dated_at < start.replace(year=year + 1) if year < MAXYEAR else true()
    )


def is_list(path: str) -> bool:
    """Whether it is spelt like the home page, a tag's or an author's, which have pages and a feed."""
    return bool(re.fullmatch(r"/|/(tags|authors)/[^/?#]+", path))


def is_live(session: Session, path: str) -> bool:
    """Whether a reader is shown something at exactly this path."""
    if path in _ALWAYS_LIVE:
        return True
    if is_list(path):
        return bool(session.scalar(select(_any(_listed_at(path)))))
    if path == "/pages":
        return exists(session, Post, Post.kind == "page", is_public())
    section, _, name = path[1:].partition("/")
    if section == "archive" and re.fullmatch(YEAR, name):
        return bool(session.scalar(select(_any(in_year(session, int(name))))))
    if section in ("images", "files"):
        return folder_of(name) == section and exists(session, Image, Image.file == name)
    kind = {"posts": "post", "pages": "page"}.get(section)
    return bool(kind) and exists(session, Post, Post.slug == name, Post.kind == kind, is_public())


def pages_for(count: int, size: int, number: int) -> int:
    """How many pages a list takes, of which `number` must be one."""
    last = max(1, -(-count // size))
    if not 1 <= number <= last:
        raise NotFound(_MISSING)
    return last


def last_page(session: Session, path: str) -> int:
    """Of the list at a path that `is_list`."""
    return -(-total(session, Post, Post.kind == "post", is_public(), _listed_at(path)) // PER_PAGE)


def _public(kind: str = "post") -> Select[int]:
    return select(Post.id).where(Post.kind == kind, is_public())


def _any(*where: ColumnElement[bool]) -> ColumnElement[bool]:
    return _public().where(*where).exists()


def _listed_at(path: str) -> ColumnElement[bool]:
    section, _, slug = path[1:].partition("/")
    if section == "tags":
        return Post.id.in_(select(PostTag.post_id).join(Tag).where(Tag.slug == slug, ~Tag.internal))
    if section == "authors":
        person = select(User.id).where(User.slug == slug).scalar_subquery()
        shared = select(Coauthor.post_id).where(Coauthor.user_id == person)
        return (Post.author_id == person) | Post.id.in_(shared)
    return true()


def _filled(session: Session, path: str, number: int, size: int) -> Listing:
    """A tag or a person with nothing public must look like one that does not exist."""
    listing = _listing(session, _public().where(_listed_at(path)), number, size)
    if not listing.total:
        raise NotFound(_MISSING)
    return listing


def _listing(session: Session, ids: Select[int], number: int, size: int) -> Listing:
    """Ids are counted and skipped in an index, so a deep page reads no more bodies than the first."""
    count = session.execute(select(func.count()).select_from(ids.subquery())).scalar_one()
    last = pages_for(count, size, number)
    return Listing(
        articles(session, _page(session, ids.order_by(*NEWEST_FIRST), number, size)), count, number, last
    )


def _page(session: Session, ids: Select[int], number: int, size: int) -> Sequence[int]:
    return session.scalars(ids.offset((number - 1) * size).limit(size)).all()


def _links(session: Session, ids: Select[int]) -> list[Link]:
    rows = session.execute(ids.with_only_columns(Post.title, Post.kind, Post.slug))
    return [Link(row.title, url_of(row)) for row in rows]
