"""Contributors' requests to publish, seen from the post and from the person who asked."""

from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Change, Post
from blogagent.schemas.changes import ChangeDetail
from blogagent.schemas.posts import PostCreate, PostUpdate
from blogagent.services.changes.detail import change_detail
from blogagent.services.changes.log import is_waiting, touches, visible
from blogagent.services.people.access import Actor
from blogagent.services.rows import exists

Edit = TypeVar("Edit", PostCreate, PostUpdate)


def split_submission(actor: Actor, edit: Edit) -> tuple[Edit, PostUpdate | None]:
    """A contributor's text is saved before it is submitted, or a returned submission would take it along."""
    if actor.role != "contributor" or edit.status not in ("published", "scheduled"):
        return edit, None
    submission = PostUpdate(status=edit.status, published_at=edit.published_at)
    return edit.model_copy(update={"status": None, "published_at": None}), submission


def waits(session: Session, post_id: int) -> bool:
    return exists(session, Change, is_waiting() & Change.submitted, touches(Post.__tablename__, post_id))


def latest(session: Session, actor: Actor, post_id: int) -> ChangeDetail | None:
    query = select(Change).where(Change.submitted, touches(Post.__tablename__, post_id), visible(actor))
    record = session.scalar(query.order_by(Change.id.desc()).limit(1))
    return change_detail(session, actor, record, rows=5) if record else None


def own(session: Session, actor: Actor) -> list[ChangeDetail]:
    """The latest few, whatever became of them."""
    query = select(Change).where(Change.submitted, Change.actor_id == actor.id, Change.status != "stale")
    records = session.scalars(query.order_by(Change.id.desc()).limit(20)).all()
    return [change_detail(session, actor, record, rows=5) for record in records]
