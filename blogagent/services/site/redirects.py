"""Adding, removing and listing redirects. `old_addresses` follows them."""

import re
from collections.abc import Container, Iterator
from urllib.parse import quote, unquote

from pydantic import HttpUrl, ValidationError
from sqlalchemy import func, null, or_, select, union_all
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Conflict, Invalid, NotFound
from blogagent.links import OWN_PAGES, is_local, old_path, split_url
from blogagent.models import OldPath, Post, Redirect, Tag, User
from blogagent.schemas.base import Page
from blogagent.schemas.redirects import RedirectOut, RedirectQuery
from blogagent.services.changes.declaration import RowKey, States
from blogagent.services.changes.erasing import logged_states
from blogagent.services.people.access import Actor
from blogagent.services.rows import cursor_number
from blogagent.services.site import public
from blogagent.services.site.old_addresses import destination, respelled, without_own_host
from blogagent.text import quoted

_OWN_FOLDERS = re.compile(
    r"/(admin|mcp|preview|theme)/.*|/openapi\.json|/(images|images/small|files)/[\da-f]{32}\.\w+|/sitemap-\d+\.xml"
)
# Browsers drop tabs and line breaks from an address, and read a backslash as a slash.
_UNSAFE = re.compile(r"[\\\x00-\x1f\x7f\ud800-\udfff]")


def add_redirect(
    session: Session, actor: Actor, path: str, target: str, *, replace: bool = False
) -> RedirectOut:
    """Adding the same one again changes nothing. Only with `replace` does a path get another target."""
    actor.require("admin", "add a redirect")
    path, target = _checked_path(path), _checked_target(session, target)
    _refuse_loop(session, path, target)
    row = _starting_at(session, path)
    if row and row.target != target and not replace:
        raise Conflict(f"{quoted(path)} already leads to {quoted(row.target)}. Remove that redirect first.")
    _point(session, path, target)
    return RedirectOut(path=path, target=target, problem=_problem(session, path))


def remove_redirect(session: Session, actor: Actor, path: str, target: str | None = None) -> None:
    """Also where it is a post's earlier address. With `target`, only the one that leads there."""
    actor.require("admin", "remove a redirect")
    # The list shows paths decoded, and decoding one of those again could change it.
    for spelling in (path, old_path(path)):
        had_it = session.scalars(select(Post).join(OldPath).where(OldPath.path == spelling))
        posts = [post for post in had_it if target in (None, post.path)]
        for post in posts:
            post.old_paths = set(post.old_paths) - {spelling}
        if (row := _starting_at(session, spelling)) and target in (None, row.target):
            session.delete(row)
            return
        if posts:
            return
    raise NotFound(f"There is no redirect from {quoted(path)}{f' to {quoted(target)}' if target else ''}.")


def move_address(session: Session, old: str, new: str) -> None:
    """For a tag or an author whose page has moved. The caller has checked the right to move it."""
    old, new = old_path(old), old_path(new)
    if old == new:
        return
    if (row := _starting_at(session, new)) and row.target == old:
        session.delete(row)
        session.flush()
    for row in session.scalars(select(Redirect).where(Redirect.target == old)).all():
        row.target = new
    section = new[: new.index("/", 1) + 1]
    if not (row := _starting_at(session, old)) or row.target.startswith(section):  # any other is an admin's
        _point(session, old, new)


def vacated(session: Session, model: type[Post | Tag | User], states: States, *sections: str) -> set[str]:
    """The addresses that these rows have had, and that no other has now."""
    slugs = {state["slug"] for versions in states.values() for state in versions if "slug" in state}
    slugs -= {slug for row_id, slug in session.execute(select(model.id, model.slug)) if row_id not in states}
    return {f"/{section}/{slug}" for slug in slugs for section in sections}


def redirects_at(session: Session, paths: Container[str], *, starting: bool = True) -> Iterator[RowKey]:
    """Those that lead to one of the addresses now, or start at one."""
    for row_id, path, target in session.execute(select(Redirect.id, Redirect.path, Redirect.target)):
        if target in paths or (starting and path in paths):
            yield Redirect.__tablename__, row_id


def redirects_once_at(session: Session, paths: Container[str]) -> Iterator[RowKey]:
    for row_id, state in logged_states(session, Redirect.__tablename__):
        if state.get("path") in paths or state.get("target") in paths:
            yield Redirect.__tablename__, row_id


def list_redirects(session: Session, actor: Actor, query: RedirectQuery) -> Page[RedirectOut]:
    """Those that were added, then posts' earlier addresses, each in the order of their paths."""
    actor.require("admin", "list redirects")
    both = union_all(
        select(OldPath.path, ("/" + Post.kind + "s/" + Post.slug).label("target"), OldPath.post_id).join(
            Post
        ),
        select(Redirect.path, Redirect.target, null()),
    ).subquery()
    words = query.q.strip()
    spellings = {words, old_path(words)} if old_path(words) != "/" else {words}  # it may be a whole address
    columns = both.c.path, both.c.target
    wanted = or_(*(column.icontains(text, autoescape=True) for column in columns for text in spellings))
    total = session.execute(select(func.count()).select_from(both).where(wanted)).scalar_one()
    start = cursor_number(query) or 0
    order = both.c.post_id.is_not(None), both.c.path, both.c.post_id
    rows = session.execute(select(both).where(wanted).order_by(*order).offset(start).limit(query.limit))
    items = [RedirectOut(**row._mapping, problem=_problem(session, row.path)) for row in rows]
    return Page(
        items=items, total=total, next=str(start + query.limit) if start + query.limit < total else None
    )


def _problem(session: Session, path: str) -> str | None:
    """Why a redirect that starts here does nothing just now."""
    if public.is_live(session, path):
        return "a public page has this address"
    bare, _, query = path.partition("?")
    found = destination(session, bare, quote(query, safe="=&"))
    return None if found and found != quote(bare) else "its target is missing or not public"


def _starting_at(session: Session, path: str) -> Redirect | None:
    return session.scalar(select(Redirect).where(Redirect.path == path))


def _point(session: Session, path: str, target: str) -> None:
    if row := _starting_at(session, path):
        row.target = target
    else:
        session.add(Redirect(path=path, target=target))
    session.flush()


def _checked_text(text: str, what: str) -> str:
    text = text.strip()
    if _UNSAFE.search(text) or _UNSAFE.search(unquote(text)):
        raise Invalid(f"A redirect's {what} cannot hold a backslash or a control character.")
    if len(unquote(text).encode()) > limits.ADDRESS_BYTES:
        raise Invalid(f"A redirect's {what} is limited to {limits.ADDRESS_BYTES:,} bytes.")
    if not re.match(r"/(?!/)|https?://", text, re.I):
        raise Invalid(f"A redirect's {what} starts with one / or with https://, unlike {quoted(text)}.")
    return text


def _checked_path(text: str) -> str:
    path = old_path(_checked_text(text, "old address"))
    bare, _, query = path.partition("?")
    if (OWN_PAGES.fullmatch(bare) and not (bare == "/" and query)) or _OWN_FOLDERS.fullmatch(bare):
        raise Invalid(f"{quoted(path)} is one of the blog's own addresses, so it cannot redirect.")
    if "*" in bare:
        raise Invalid(f"{quoted(path)} is a pattern. A redirect starts at one exact address.")
    return path


def _checked_target(session: Session, text: str) -> str:
    target = without_own_host(session, _checked_text(text, "target"))
    if is_local(target):
        _, path, query, fragment = split_url(target)
        if path.startswith("/preview/"):
            raise Invalid("A share link shows a post that is not public, so no redirect may lead to one.")
        return f"/{path.strip('/')}{query}{fragment}"
    try:
        url = HttpUrl(target)
    except ValidationError:
        raise Invalid(f"{quoted(target)} is not a web address.") from None
    if url.username or url.password:
        raise Invalid("A redirect's target cannot hold a user name or a password.")
    return str(url)


def _refuse_loop(session: Session, path: str, target: str) -> None:
    seen = set()
    step: str | None = target
    while step and is_local(step) and step not in seen:
        seen.add(step)
        here = old_path(step)
        bare = here.partition("?")[0]
        if path in (here, bare):
            raise Invalid(f"{quoted(target)} leads back to {quoted(path)}, which would be a loop.")
        row = _starting_at(session, here) or _starting_at(session, bare)
        step = without_own_host(session, row.target) if row else next(iter(respelled(bare)), None)
