"""Links that show one unpublished post to someone who has no account."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, NotFound, Unauthenticated
from blogagent.models import Credential, Post
from blogagent.services import choices
from blogagent.services.people import credentials
from blogagent.services.people.access import Actor, actor_for, current
from blogagent.services.posts.posts import editable_row
from blogagent.services.posts.revisions import made_private_since
from blogagent.services.posts.visibility import editable

LIFE = timedelta(days=7)
_KIND = "preview"
_DEAD = "This preview link has expired or was withdrawn. Ask the writer for a new one."
_UNSHARED = {"trashed": "in the trash. Restore it", "private": "private. Make it a draft"}


@dataclass(frozen=True)
class Link:
    id: int
    maker: str
    created_at: datetime
    expires_at: datetime | None


def create_link(session: Session, actor: Actor, post_id: int) -> tuple[str, datetime]:
    """The link's path and when it expires. It is a credential, so call this in `db.write`."""
    post = editable_row(session, current(session, actor), post_id)
    if post.status in _UNSHARED:
        raise Conflict(f"Post {post_id} is {_UNSHARED[post.status]} before sharing it.")
    credential, secret = credentials.issue(session, actor.id, _KIND, label=str(post.id), life=LIFE)
    assert credential.expires_at
    return f"/preview/{secret}", credential.expires_at


def list_links(session: Session, actor: Actor, post_id: int) -> list[Link]:
    """Those that work, whoever made them."""
    query = select(Credential).filter_by(kind=_KIND, label=str(editable_row(session, actor, post_id).id))
    unexpired = session.scalars(
        query.where(Credential.expires_at > clock.now()).order_by(Credential.id)
    ).all()
    makers = choices.names(session, {link.user_id for link in unexpired})
    return [
        Link(link.id, makers[link.user_id], link.created_at, link.expires_at)
        for link in unexpired
        if _shared_post(session, link)
    ]


def withdraw_link(session: Session, actor: Actor, post_id: int, link_id: int) -> None:
    post = editable_row(session, current(session, actor), post_id)
    link = session.scalar(select(Credential).filter_by(id=link_id, kind=_KIND, label=str(post.id)))
    if link is None:
        raise NotFound("That link has been withdrawn already.")
    session.delete(link)


def previewed_post(session: Session, secret: str) -> Post:
    link = credentials.lookup(session, secret)
    if link is None or link.kind != _KIND or (post := _shared_post(session, link)) is None:
        raise NotFound(_DEAD)
    return post


def _shared_post(session: Session, link: Credential) -> Post | None:
    """The post as it is now, while the link's maker may edit it and until it is first made private."""
    try:
        maker = actor_for(session, link.user_id, "console")
    except Unauthenticated:
        return None
    wanted = Post.id == int(link.label), Post.status.not_in(_UNSHARED), editable(maker)
    post = session.scalar(select(Post).where(*wanted))
    return None if post is None or made_private_since(session, post.id, link.created_at) else post
