"""Describing and logging a change, and all that follows once it is applied."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import insert, update
from sqlalchemy.orm import Session

from blogagent.models import AUDIENCES, Change, ChangeRow
from blogagent.services.changes.declaration import TABLES, RowKey, by_table
from blogagent.services.changes.delta import Delta
from blogagent.services.changes.log import generation, logged_rows
from blogagent.services.changes.policy import is_public
from blogagent.services.changes.staleness import retire_previews
from blogagent.services.changes.wording import clauses_for
from blogagent.services.people.access import Actor
from blogagent.services.rows import chunks, exists

_MOST_ROWS_NAMED = 100  # a larger change drops every cached page


def store(session: Session, record: Change, deltas: Sequence[Delta]) -> None:
    """For a small change that is made at once, with no actor whose rights could be checked."""
    describe(session, record, deltas)
    session.add(record)
    session.flush()
    log_rows(session, ChangeRow, deltas, (), change_id=record.id)


def describe(session: Session, record: Change, deltas: Sequence[Delta]) -> None:
    record.clauses = clauses_for(session, record, deltas)
    audiences = {TABLES[delta.table].audience(delta) for delta in deltas}
    record.audience = max(audiences, key=AUDIENCES.index, default="admins")
    record.final = record.final or any(TABLES[delta.table].final for delta in deltas)
    record.row_count = len(deltas)


def log_rows(
    session: Session, log: Any, deltas: Sequence[Delta], always_shown: Collection[RowKey], **more: int
) -> None:
    for chunk in chunks(deltas):
        rows = [
            {
                "table_name": delta.table,
                "row_id": delta.id,
                "before": delta.before,
                "after": delta.after,
                "always_shown": delta.key in always_shown,
                **more,
            }
            for delta in chunk
        ]
        session.connection().execute(insert(log), rows)


def take_effect(session: Session, actor: Actor, record: Change, deltas: Sequence[Delta]) -> None:
    record.sequence, record.status = generation(session) + 1, "applied"
    if not record.public and is_public(session, deltas):
        record.public, record.subjects = True, _subjects(session, deltas)
    _mark_undone(session, record, deltas, undone=True, whole=True)
    retire_previews(session, actor, record, deltas)
    for table, group in by_table(deltas):
        table.after_apply(session, group)


def _subjects(session: Session, deltas: Sequence[Delta]) -> list[str] | None:
    if len(deltas) > _MOST_ROWS_NAMED:
        return None
    shown = (delta for delta in deltas if is_public(session, [delta]))
    return sorted({subject for delta in shown for subject in TABLES[delta.table].subjects(delta)})


def _mark_undone(
    session: Session, undo: Change, applied: Sequence[Delta], *, undone: bool, whole: bool
) -> None:
    """Only the rows of the change being applied, so that what a partial undo skipped can be undone later."""
    whole = whole and not undo.partial
    for change_id in undo.undoes:
        record, own = session.get_one(Change, change_id), ChangeRow.change_id == change_id
        for rows in logged_rows(change_id, (delta.key for delta in applied)):
            session.connection().execute(update(ChangeRow).where(rows).values(undone=undone))
        stands = not (undone and whole) and exists(session, ChangeRow, own, ~ChangeRow.undone)
        record.status = "applied" if stands else "undone"
        record.partly_undone = stands and exists(session, ChangeRow, own, ChangeRow.undone.is_(True))
        _mark_undone(session, record, applied, undone=not undone, whole=whole)  # undoing an undo redoes
