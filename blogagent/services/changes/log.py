"""Reading the log of changes."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, bindparam, case, func, or_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow, ChangeStatus, Post, User
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.changes import ChangeDetail, ChangeFilter, ChangeOut
from blogagent.services.changes.delta import Delta, stored_deltas
from blogagent.services.changes.diff import row_diff
from blogagent.services.changes.policy import EXPOSED
from blogagent.services.changes.summary import Namer, sentence
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import editable
from blogagent.services.rows import cursor_number, split_page, total

# A submission does not expire: it waits for an editor, who may be away for longer than this.
PREVIEW_LIFE = timedelta(days=1)
_GENERATION = select(func.max(Change.sequence))
_OF_TURNS = (
    select(Change)
    .where(Change.turn_id.in_(bindparam("turns")) | Change.id.in_(bindparam("ids")))
    .order_by(Change.id)
)


def generation(session: Session) -> int:
    """Rises with every applied change, so anything derived from blog data can be cached under it."""
    return session.scalar(_GENERATION) or 0


def status_of(record: Change) -> ChangeStatus:
    expired = not record.submitted and record.created_at < clock.now() - PREVIEW_LIFE
    return "stale" if record.status == "pending" and expired else record.status


def _status() -> ColumnElement[str]:
    expired = and_(~Change.submitted, Change.created_at < clock.now() - PREVIEW_LIFE)
    return case((and_(Change.status == "pending", expired), "stale"), else_=Change.status)


def is_waiting() -> ColumnElement[bool]:
    return and_(Change.status == "pending", _status() == "pending")  # the first half can use an index


def visible(actor: Actor) -> ColumnElement[bool]:
    own = Change.actor_id == actor.id
    if actor.is_at_least("admin"):
        return or_(own, ~Change.private)
    # A preview that nobody approved is not shared: a misled model could pass secrets on in its diff.
    shared = and_(Change.posts_only, or_(Change.submitted, Change.sequence.is_not(None)))
    if actor.is_at_least("editor"):
        return or_(own, shared)
    posts = select(1).where(ChangeRow.change_id == Change.id, ChangeRow.table_name == "posts")
    mine = ChangeRow.row_id.in_(select(Post.id).where(editable(actor)))
    theirs = ChangeRow.row_id.in_(select(Post.id).where(~editable(actor)))
    return or_(
        and_(own, or_(Change.submitted, ~posts.where(theirs).exists())),
        and_(shared, posts.exists(), ~posts.where(~mine).exists()),
    )


def find(session: Session, actor: Actor, change_id: int) -> Change:
    record = session.scalar(select(Change).where(Change.id == change_id, visible(actor)))
    if record is None:
        raise NotFound(f"There is no change {change_id} that you can see.")
    return record


def may_approve(actor: Actor, record: Change) -> bool:
    return actor.is_at_least("editor") if record.submitted else record.actor_id == actor.id


def change_out(session: Session, actor: Actor, record: Change) -> ChangeOut:
    status = status_of(record)
    author = session.get(User, record.actor_id)
    stored = {name: getattr(record, name) for name in ChangeOut.model_fields if hasattr(record, name)}
    return ChangeOut.model_validate(
        stored
        | {
            "status": status,
            "summary": sentence(record.clauses, done=status in ("applied", "undone")),
            "actor": author.name if author else f"deleted user {record.actor_id}",
            "can_approve": status == "pending" and may_approve(actor, record),
            "can_reject": status == "pending" and (may_approve(actor, record) or record.actor_id == actor.id),
            "can_undo": status == "applied" and not record.final,
        }
    )


def get_change(session: Session, actor: Actor, change_id: int, *, rows: int = 50) -> ChangeDetail:
    return change_detail(session, actor, find(session, actor, change_id), rows=rows)


def change_detail(session: Session, actor: Actor, record: Change, *, rows: int) -> ChangeDetail:
    deltas = stored_deltas(session, record.id, limit=rows)
    # The tags and people that it only proposes, or removes, have their names nowhere else.
    named = select(ChangeRow.table_name, ChangeRow.row_id, ChangeRow.before, ChangeRow.after)
    named = named.where(ChangeRow.change_id == record.id, ChangeRow.table_name.in_(["tags", "users"]))
    namer = Namer(session, [Delta(*row) for row in session.execute(named.limit(1000))])
    diffs = [
        row_diff(delta, namer, hide=() if actor.sees_email_of(delta.id) else ("email",)) for delta in deltas
    ]
    return ChangeDetail(**dict(change_out(session, actor, record)), rows=diffs)


def list_changes(session: Session, actor: Actor, wanted: ChangeFilter, paging: Paging) -> Page[ChangeOut]:
    where = [visible(actor)]
    if wanted.status:
        where.append(_status() == wanted.status)
    if wanted.by_agent is not None:
        where.append(Change.by_agent == wanted.by_agent)
    if wanted.actor_id:
        where.append(Change.actor_id == wanted.actor_id)
    if wanted.post_id:
        rows = select(ChangeRow.change_id).filter_by(table_name="posts", row_id=wanted.post_id)
        where.append(Change.id.in_(rows))
    if wanted.waiting_for_me:
        own = and_(Change.actor_id == actor.id, ~Change.submitted)
        mine = or_(own, Change.submitted) if actor.is_at_least("editor") else own
        where += [is_waiting(), mine]
    query = select(Change).where(*where).order_by(Change.id.desc()).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(Change.id < before)
    records, after = split_page(session.scalars(query).all(), paging, lambda record: record.id)
    items = [change_out(session, actor, record) for record in records]
    return Page(items=items, total=total(session, Change, *where), next=after)


def changes_of(
    session: Session, actor: Actor, turn_ids: Sequence[str], ids: Sequence[int]
) -> list[ChangeOut]:
    """The changes that some turns made, and those that they name, as they stand now."""
    records = session.scalars(_OF_TURNS, {"turns": list(turn_ids), "ids": list(ids)})
    return [change_out(session, actor, record) for record in records]


def touched_by_others(session: Session, actor: Actor, table: str, row_id: int, fields: Sequence[str]) -> bool:
    """Whether someone else wrote one of a row's fields, or a model did after reading their text."""
    query = select(Change.actor_id, Change.reasons, ChangeRow.after).join(ChangeRow)
    query = query.where(
        ChangeRow.table_name == table, ChangeRow.row_id == row_id, Change.sequence.is_not(None)
    )
    return any(
        (actor_id != actor.id or EXPOSED in reasons) and any(after.get(name) for name in fields)
        for actor_id, reasons, after in session.execute(query)
        if after
    )
