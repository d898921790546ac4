"""How readers find their way: the menu, the index of authors and the archive by year."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from sqlalchemy import func, select, union_all
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.links import split_url
from blogagent.models import NEWEST_FIRST, Coauthor, Post, User, is_public
from blogagent.schemas.site import menu_links
from blogagent.services import subjects
from blogagent.services.rows import total
from blogagent.services.site import public
from blogagent.services.site.articles import Link, url_of
from blogagent.services.site.old_addresses import destination
from blogagent.services.site.settings import get_site, zone
from blogagent.text import fold

PER_PAGE = 200
_PAGES_IN_MENU = 5
_CAN_BE_HIDDEN = re.compile(r"/(authors|pages|posts|tags)/")


@dataclass(frozen=True)
class Counted:
    name: str
    url: str
    posts: int


@dataclass(frozen=True)
class Dated:
    name: str
    url: str
    date: datetime


@dataclass(frozen=True)
class Index:
    entries: Sequence[Counted | Dated]
    total: int
    number: int
    last: int


def menu(session: Session) -> list[Link]:
    """The one that an admin set, less links to what readers cannot see. Without one, the first pages."""
    if chosen := menu_links(get_site(session).menu):
        return [Link(label, url) for label, address in chosen if (url := _current(session, address))]
    pages = public.navigation(session, _PAGES_IN_MENU + 1)
    return pages if len(pages) <= _PAGES_IN_MENU else [*pages[: _PAGES_IN_MENU - 1], Link("More", "/pages")]


def authors(session: Session, number: int) -> Index:
    """Everyone with a public post, by name."""
    shown = Post.kind == "post", is_public()
    bylines = union_all(
        select(Post.author_id).where(*shown), select(Coauthor.user_id).join(Post).where(*shown)
    ).subquery()
    counts = select(User.name, User.slug, func.count()).join(bylines, bylines.c.author_id == User.id)
    # Sorted here, since the two databases order names differently.
    people = sorted(session.execute(counts.group_by(User.id)), key=lambda row: (fold(row.name), row.slug))
    last = public.pages_for(len(people), PER_PAGE, number)
    page = people[(number - 1) * PER_PAGE : number * PER_PAGE]
    subjects.note(session, subjects.ORDER, subjects.GROUPS)
    entries = [Counted(name, quote(f"/authors/{slug}"), posts) for name, slug, posts in page]
    return Index(entries, len(people), number, last)


def years(session: Session) -> list[Counted]:
    """Those with a public post, newest first."""
    subjects.note(session, subjects.ORDER)
    shown, local, found = (Post.kind == "post", is_public()), zone(session), []
    newest = select(Post.dated_at).where(*shown).order_by(Post.dated_at.desc()).limit(1)
    latest = session.scalar(newest)
    while latest and re.fullmatch(public.YEAR, str(year := latest.astimezone(local).year)):
        posts = total(session, Post, *shown, public.in_year(session, year))
        found.append(Counted(str(year), f"/archive/{year}", posts))
        latest = session.scalar(newest.where(Post.dated_at < datetime(year, 1, 1, tzinfo=local)))
    return found


def of_year(session: Session, year: int, number: int) -> Index:
    shown = Post.kind == "post", is_public(), public.in_year(session, year)
    if not (count := total(session, Post, *shown)):
        raise NotFound("Nothing was published in that year.")
    last = public.pages_for(count, PER_PAGE, number)
    posts = select(Post.id, Post.title, Post.kind, Post.slug, Post.dated_at).where(*shown)
    posts = posts.order_by(*NEWEST_FIRST)
    page = session.execute(posts.offset((number - 1) * PER_PAGE).limit(PER_PAGE)).all()
    subjects.note(session, subjects.ORDER, *(subjects.link(post.id) for post in page))
    entries = [Dated(post.title, url_of(post), post.dated_at) for post in page]
    return Index(entries, count, number, last)


def addresses(session: Session) -> list[tuple[str, None]]:
    """For the sitemap."""
    filled = [year.url for year in years(session)]
    return [(url, None) for url in ("/authors", "/archive", *filled)] if filled else []


def _current(session: Session, address: str) -> str | None:
    if not _CAN_BE_HIDDEN.match(address):
        return address
    _, path, _, fragment = split_url(address)
    found = destination(session, path)
    return found and found + fragment
