"""Reading the log of changes."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import groupby

from sqlalchemy import ColumnElement, and_, bindparam, case, false, func, or_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Forbidden, NotFound
from blogagent.models import Change, ChangeRow, ChangeStatus
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.changes import ChangeFilter, ChangeOut
from blogagent.services.changes.declaration import TABLES, RowKey
from blogagent.services.changes.delta import stored_deltas
from blogagent.services.changes.policy import authorize
from blogagent.services.changes.structure import add_context
from blogagent.services.changes.wording import sentence
from blogagent.services.people.access import Actor, name_of
from blogagent.services.rows import chunks, cursor_number, split_page, total
from blogagent.services.subjects import EVERYTHING

# A submission does not expire: it waits for an editor, who may be away for longer than this.
PREVIEW_LIFE = timedelta(days=1)
ROUTINE_PREVIEW_LIFE = timedelta(days=30)  # nobody was there when it was made
_GENERATION = select(func.max(Change.sequence))
_SITE_GENERATION = _GENERATION.filter_by(public=True)
_OF_TURNS = (
    select(Change)
    .where(Change.turn_id.in_(bindparam("turns")) | Change.id.in_(bindparam("ids")))
    .order_by(Change.id)
)


def generation(session: Session) -> int:
    """Rises with every applied change, so anything derived from blog data can be cached under it."""
    return session.scalar(_GENERATION) or 0


def site_generation(session: Session) -> int:
    """The same for public pages: it stands still while drafts are edited."""
    return session.scalar(_SITE_GENERATION) or 0


def subjects_since(session: Session, sequence: int) -> set[str]:
    """What later changes have done to public pages."""
    query = select(Change.subjects).filter_by(public=True).where(Change.sequence > sequence)
    return {each for named in session.scalars(query) for each in named or [EVERYTHING]}


def status_of(record: Change) -> ChangeStatus:
    life = ROUTINE_PREVIEW_LIFE if record.channel == "routine" else PREVIEW_LIFE
    expired = not record.submitted and record.created_at < clock.now() - life
    return "stale" if record.status == "pending" and expired else record.status


def _status() -> ColumnElement[str]:
    now = clock.now()
    kept = and_(Change.channel == "routine", Change.created_at >= now - ROUTINE_PREVIEW_LIFE)
    expired = and_(~Change.submitted, Change.created_at < now - PREVIEW_LIFE, ~kept)
    return case((and_(Change.status == "pending", expired), "stale"), else_=Change.status)


def is_waiting() -> ColumnElement[bool]:
    return and_(Change.status == "pending", _status() == "pending")  # the first half can use an index


def touches(table: str, row_id: int) -> ColumnElement[bool]:
    return Change.id.in_(select(ChangeRow.change_id).filter_by(table_name=table, row_id=row_id))


def logged_rows(change_id: int, keys: Iterable[RowKey]) -> Iterator[ColumnElement[bool]]:
    """Conditions that together pick those rows of a change.

    They name the ids, since PostgreSQL expects a recent change to have one row, and would join row by row.
    """
    for table, group in groupby(sorted(keys), key=lambda key: key[0]):
        for ids in chunks([row_id for _, row_id in group], 5000):
            yield and_(
                ChangeRow.change_id == change_id, ChangeRow.table_name == table, ChangeRow.row_id.in_(ids)
            )


def visible(actor: Actor) -> ColumnElement[bool]:
    own = Change.actor_id == actor.id
    if actor.is_at_least("admin"):
        return or_(own, Change.audience != "nobody")
    # A preview that nobody approved is not shared: a misled model could pass secrets on in its diff.
    shared = and_(Change.audience == "editors", or_(Change.submitted, Change.sequence.is_not(None)))
    if actor.is_at_least("editor"):
        return or_(own, shared)
    mine: list[ColumnElement[bool]] = [false()]
    theirs: list[ColumnElement[bool]] = [false()]
    for name, table in TABLES.items():
        if (editable := table.editable_ids(actor)) is not None:
            rows = select(1).where(ChangeRow.change_id == Change.id, ChangeRow.table_name == name)
            others = select(table.model.id).where(table.model.id.not_in(editable))
            mine.append(and_(rows.exists(), ~rows.where(ChangeRow.row_id.not_in(editable)).exists()))
            theirs.append(rows.where(ChangeRow.row_id.in_(others)).exists())
    return or_(and_(own, Change.submitted), and_(or_(own, and_(shared, or_(*mine))), ~or_(*theirs)))


def find(session: Session, actor: Actor, change_id: int) -> Change:
    record = session.scalar(select(Change).where(Change.id == change_id, visible(actor)))
    if record is None:
        raise NotFound(f"There is no change {change_id} that you can see.")
    return record


def may_approve(actor: Actor, record: Change) -> bool:
    return actor.is_at_least("editor") if record.submitted else record.actor_id == actor.id


def _may_undo(session: Session, actor: Actor, record: Change) -> bool:
    """Judged by its first rows, since this only decides whether a button is offered."""
    if actor.role == "owner":
        return True
    inverse = [delta.inverse() for delta in stored_deltas(session, record.id, limit=5)]
    try:
        authorize(actor, [d for d in add_context(session, inverse) if d.context or d.action != "update"])
    except Forbidden:
        return False
    return True


def change_out(session: Session, actor: Actor, record: Change) -> ChangeOut:
    status = status_of(record)
    stored = {name: getattr(record, name) for name in ChangeOut.model_fields if hasattr(record, name)}
    return ChangeOut.model_validate(
        stored
        | {
            "status": status,
            "summary": sentence(record.clauses, done=status in ("applied", "undone")),
            "actor": name_of(session, record.actor_id),
            "can_approve": status == "pending" and may_approve(actor, record),
            "can_reject": status == "pending" and (may_approve(actor, record) or record.actor_id == actor.id),
            "can_undo": status == "applied" and not record.final and _may_undo(session, actor, record),
        }
    )


def list_changes(session: Session, actor: Actor, wanted: ChangeFilter, paging: Paging) -> Page[ChangeOut]:
    where = [visible(actor)]
    if wanted.status:
        where.append(_status() == wanted.status)
    if wanted.by_agent is not None:
        where.append(Change.by_agent == wanted.by_agent)
    if wanted.actor_id:
        where.append(Change.actor_id == wanted.actor_id)
    if wanted.row:
        where.append(touches(*wanted.row))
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
