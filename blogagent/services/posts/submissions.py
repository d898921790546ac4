"""Contributors' requests to publish, seen from the post and from the person who asked."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow
from blogagent.schemas.changes import ChangeDetail
from blogagent.services.changes.log import change_detail, visible
from blogagent.services.people.access import Actor


def latest(session: Session, actor: Actor, post_id: int) -> ChangeDetail | None:
    record = session.scalar(_of_post(post_id).where(visible(actor)).order_by(Change.id.desc()).limit(1))
    return change_detail(session, actor, record, rows=5) if record else None


def own(session: Session, actor: Actor) -> list[ChangeDetail]:
    """The latest few, whatever became of them."""
    query = select(Change).where(Change.submitted, Change.actor_id == actor.id, Change.status != "stale")
    records = session.scalars(query.order_by(Change.id.desc()).limit(20)).all()
    return [change_detail(session, actor, record, rows=5) for record in records]


def _of_post(post_id: int) -> Select[Change]:
    rows = select(ChangeRow.change_id).filter_by(table_name="posts", row_id=post_id)
    return select(Change).where(Change.submitted, Change.id.in_(rows))
