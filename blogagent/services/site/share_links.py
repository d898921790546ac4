"""Links that show one unpublished post to someone who has no account."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, NotFound, Unauthenticated
from blogagent.models import Post
from blogagent.services.people import credentials
from blogagent.services.people.access import Actor, actor_for, current
from blogagent.services.posts.posts import editable_row
from blogagent.services.posts.visibility import editable

LIFE = timedelta(days=7)
_KIND = "preview"
_DEAD = "This preview link has expired or was withdrawn. Ask the writer for a new one."


def create_link(session: Session, actor: Actor, post_id: int) -> tuple[str, datetime]:
    """The link's path and when it expires. It is a credential, so call this in `db.write`."""
    post = editable_row(session, current(session, actor), post_id)
    if post.status == "trashed":
        raise Conflict(f"Post {post_id} is in the trash. Restore it before sharing it.")
    credential, secret = credentials.issue(session, actor.id, _KIND, label=str(post.id), life=LIFE)
    assert credential.expires_at
    return f"/preview/{secret}", credential.expires_at


def previewed_post(session: Session, secret: str) -> Post:
    """The post as it is now, for as long as the link's maker may still edit it."""
    credential = credentials.lookup(session, secret)
    if credential is None or credential.kind != _KIND:
        raise NotFound(_DEAD)
    try:
        maker = actor_for(session, credential.user_id, "console")
    except Unauthenticated:
        raise NotFound(_DEAD) from None
    wanted = Post.id == int(credential.label), Post.status != "trashed", editable(maker)
    if (post := session.scalar(select(Post).where(*wanted))) is None:
        raise NotFound(_DEAD)
    return post
