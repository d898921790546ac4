"""Where links lead, and which of the stored ones lead to a given place."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.links import is_local, split_url
from blogagent.models import OldPath, Post, PostLink
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import readable
from blogagent.services.site.settings import get_site
from blogagent.text import plain, quoted

_ADDRESS = re.compile(r"(?:https?:/)?/\S*|[\w-]+(?:\.[\w-]+)*\.[^\W\d][\w-]+(?::\d+)?(?:[/?#]\S*)?", re.I)


class Target(NamedTuple):
    """The one form in which addresses are compared."""

    domain: str
    host: str
    path: str  # with its query


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def target_of(url: str) -> Target | None:
    """None for a place on the same page, an e-mail address and the like."""
    host, path, query, _ = split_url(url)
    if not host and not (is_local(url) and path):
        return None
    host = re.sub(r":(80|443)$", "", unquote(host))[:255].replace("\x00", "")
    if not host:  # a relative link starts from the post's own address
        path = posixpath.normpath(posixpath.join("/posts", path))
    whole = f"/{path.removesuffix('/index.html').strip('/')}{unquote(query).rstrip('?')}"
    return Target(
        ".".join(host.split(".")[-2:]), host, whole.lower()[: limits.ADDRESS_BYTES].replace("\x00", "")
    )


def leading_to(session: Session, actor: Actor, place: str) -> tuple[ColumnElement[bool], str]:
    """A site with its subdomains, an address with all under it, or a post at any address that it has had."""
    own = target_of(get_site(session).address)
    here = or_(PostLink.domain == "", *([_on_host(own)] if own else []))
    url = place if re.match("https?://|/", place, re.I) else f"//{place}"
    target = target_of(url) if is_address(place) else None
    is_own = target is not None and target.host in ("", own and own.host)
    if (is_own or not target) and (post := _post_at(session, actor, target.path if target else place)):
        paths = [to.path for path in (post.url, *post.old_paths) if (to := target_of(path))]
        return here & or_(*(_at(path, "?") for path in paths)), f"{post.kind} {post.id} {quoted(post.title)}"
    if not target:
        raise Invalid(f"{quoted(place)} is no site, address or post. Give one such as example.com or /about.")
    host = here if is_own else _on_host(target)
    if target.path != "/":
        return host & _at(target.path, "/?&"), plain(place, 200)
    below = and_(PostLink.domain == target.domain, PostLink.host.endswith(f".{target.host}", autoescape=True))
    return host | below, plain(place, 200)


def _on_host(target: Target) -> ColumnElement[bool]:
    return and_(PostLink.domain == target.domain, PostLink.host == target.host)


def _at(path: str, followed_by: str) -> ColumnElement[bool]:
    longer = (PostLink.path.startswith(path + mark, autoescape=True) for mark in followed_by)
    return or_(PostLink.path == path, *longer)


def _post_at(session: Session, actor: Actor, place: str) -> Post | None:
    """By id, slug, address or former address."""
    is_id = re.fullmatch("[0-9]{1,15}", place)
    now = Post.id == int(place) if is_id else Post.slug == re.sub("^/(posts|pages)/", "", place)
    formerly = Post.id.in_(select(OldPath.post_id).where(OldPath.path == place))
    query = select(Post).where(readable(actor)).order_by(Post.id.desc()).limit(1)
    return session.scalar(query.where(now)) or session.scalar(query.where(formerly))
