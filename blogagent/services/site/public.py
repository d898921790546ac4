"""What readers see. There is no actor here: every query starts from the public posts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR, datetime
from urllib.parse import quote

from sqlalchemy import ColumnElement, Select, and_, func, select, true, tuple_
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import NotFound
from blogagent.markup import plain_words
from blogagent.models import Coauthor, Image, OldPath, Post, PostTag, Tag, User, is_public
from blogagent.models.images import folder_of
from blogagent.schemas.site import language_name
from blogagent.services.posts import search, translations
from blogagent.services.posts.passages import related
from blogagent.services.rows import exists, load, total
from blogagent.services.site.settings import zone

PER_PAGE = 12
YEAR = r"[1-9][0-9]{3}"
_NEWEST = Post.dated_at.desc(), Post.id.desc()
_COPIED = ("kind", "title", "url", "guid", "content", "cover", "cover_alt", "language")
_ALWAYS_LIVE = ("/", "/admin", "/archive", "/authors", "/feed.xml", "/robots.txt", "/search", "/sitemap.xml")
_MISSING = "There is nothing at this address."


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
    content: str
    cover: str
    cover_alt: str
    date: datetime
    updated: datetime
    authors: list[Link]
    tags: list[Link]
    language: str = ""  # unless it is the blog's
    snippet: search.Snippet | None = None  # why a search found it


@dataclass(frozen=True)
class Listing:
    posts: list[Article]
    total: int
    number: int
    last: int
    completed: bool = False  # a search took its last word for the start of one


def next_publication(session: Session) -> datetime | None:
    """When readers will next see something new without anyone having changed anything."""
    ahead = Post.status == "published", Post.published_at > clock.now()
    return session.scalar(select(func.min(Post.published_at)).where(*ahead))


def find_post(session: Session, kind: str, slug: str) -> Post:
    post = session.scalar(select(Post).where(Post.slug == slug, Post.kind == kind, is_public()))
    if post is None:
        raise NotFound(_MISSING)
    return post


def neighbours(session: Session, post: Post) -> tuple[Link | None, Link | None]:
    """The next older post and the next newer one."""
    place, here = tuple_(Post.dated_at, Post.id), (post.dated_at, post.id)
    older = _links(session, _public().where(place < here).order_by(*_NEWEST).limit(1))
    newer = _links(session, _public().where(place > here).order_by(Post.dated_at, Post.id).limit(1))
    return next(iter(older), None), next(iter(newer), None)


def related_to(session: Session, post: Post, most: int = 3) -> list[Link]:
    return _links(session, related.public_ids(post.id, most))


def in_every_language(session: Session, post: Post, default: str) -> dict[str, Link]:
    """By tag, the post and its public counterparts. Empty if it has none."""
    query = select(Post.language, Post.kind, Post.slug).where(translations.together_with(post), is_public())
    found: dict[str, str] = {}
    for language, kind, slug in session.execute(query.order_by(Post.id != post.id, Post.id)):
        found.setdefault(language or default, quote(f"/{kind}s/{slug}"))
    if len(found) < 2:
        return {}
    return {tag: Link(language_name(tag, native=True), url) for tag, url in sorted(found.items())}


def navigation(session: Session, most: int) -> list[Link]:
    return _links(session, _public("page").order_by(Post.dated_at, Post.id).limit(most))


def latest(session: Session, number: int, *, kind: str = "post", size: int = PER_PAGE) -> Listing:
    return _listing(session, _public(kind), number, size)


def tagged(session: Session, slug: str, number: int, size: int = PER_PAGE) -> tuple[Link, Listing]:
    listing = _filled(session, f"/tags/{slug}", number, size)
    return _tag(session.scalars(select(Tag).where(Tag.slug == slug)).one()), listing


def written_by(session: Session, slug: str, number: int, size: int = PER_PAGE) -> tuple[Link, Listing]:
    listing = _filled(session, f"/authors/{slug}", number, size)
    return _author(session.scalars(select(User).where(User.slug == slug)).one()), listing


def found(session: Session, query: str, number: int) -> Listing:
    meant = search.as_typed(session, query, is_public())
    matches = search.matches(session, meant)
    count = total(session, Post, Post.id == matches.c.id, is_public())
    last = pages_for(count, PER_PAGE, number)
    best = select(Post.id).where(Post.id == matches.c.id, is_public()).order_by(matches.c.rank, *_NEWEST)
    shown = _page(session, best, number, PER_PAGE)
    snippets = search.snippets(session, meant, [post.id for post in shown])
    pairs = zip(shown, articles(session, shown), strict=True)
    results = [replace(article, snippet=snippets.get(post.id)) for post, article in pairs]
    return Listing(results, count, number, last, completed=meant != query)


def topics(session: Session, most: int = 8) -> list[Link]:
    """The commonest tags of recent posts, which costs the same on a blog of any size."""
    recent = session.scalars(_public().order_by(*_NEWEST).limit(200)).all()
    query = select(Tag).join(PostTag).where(PostTag.post_id.in_(recent), ~Tag.internal).group_by(Tag.id)
    return [_tag(tag) for tag in session.scalars(query.order_by(func.count().desc(), Tag.id).limit(most))]


def addresses(session: Session) -> list[tuple[str, datetime | None]]:
    """Every public address, with when it last changed if it is a post's."""
    columns = Post.kind, Post.slug, Post.updated_at, Post.dated_at
    posts = session.execute(select(*columns).where(is_public()).order_by(Post.id))
    tags = select(Tag.slug).where(~Tag.internal, _any(PostTag.tag_id == Tag.id, PostTag.post_id == Post.id))
    wrote = _any(Post.author_id == User.id) | _any(Coauthor.user_id == User.id, Coauthor.post_id == Post.id)
    authors = select(User.slug).where(wrote)
    return [
        ("/", None),
        *((quote(f"/{kind}s/{slug}"), max(edited, dated)) for kind, slug, edited, dated in posts),
        *((quote(f"/tags/{slug}"), None) for slug in session.scalars(tags.order_by(Tag.id))),
        *((quote(f"/authors/{slug}"), None) for slug in session.scalars(authors.order_by(User.id))),
    ]


def moved_to(session: Session, old_path: str) -> str | None:
    """The address of the newest public post that once had this one."""
    had_it = select(Post.id).join(OldPath).where(OldPath.path == old_path, is_public())
    return next((link.url for link in _links(session, had_it.order_by(*_NEWEST).limit(1))), None)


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


def articles(session: Session, posts: Sequence[Post]) -> list[Article]:
    people = {user_id for post in posts for user_id in (post.author_id, *post.coauthor_ids)}
    authors = {user.id: _author(user) for user in session.scalars(select(User).where(User.id.in_(people)))}
    used = Tag.id.in_({tag_id for post in posts for tag_id in post.tag_ids})
    tags = {tag.id: _tag(tag) for tag in session.scalars(select(Tag).where(used, ~Tag.internal))}
    return [
        Article(
            **{name: getattr(post, name) for name in _COPIED},
            excerpt=plain_words(post.excerpt),
            date=post.dated_at,
            updated=max(post.updated_at, post.dated_at),
            authors=[authors[user_id] for user_id in (post.author_id, *post.coauthor_ids)],
            tags=[tags[tag_id] for tag_id in post.tag_ids if tag_id in tags],
        )
        for post in posts
    ]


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
        articles(session, _page(session, ids.order_by(*_NEWEST), number, size)), count, number, last
    )


def _page(session: Session, ids: Select[int], number: int, size: int) -> list[Post]:
    shown = session.scalars(ids.offset((number - 1) * size).limit(size)).all()
    return sorted(load(session, Post, shown), key=lambda post: shown.index(post.id))


def _links(session: Session, ids: Select[int]) -> list[Link]:
    rows = session.execute(ids.with_only_columns(Post.title, Post.kind, Post.slug))
    return [Link(title, quote(f"/{kind}s/{slug}")) for title, kind, slug in rows]


def _tag(tag: Tag) -> Link:
    return Link(tag.name, quote(f"/tags/{tag.slug}"))


def _author(user: User) -> Link:
    return Link(user.name, quote(f"/authors/{user.slug}"), plain_words(user.bio))
