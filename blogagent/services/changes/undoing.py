"""Undo: the inverse of earlier changes, written as a new one."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, NotFound
from blogagent.models import Change, ChangeRow, Tracked, Turn
from blogagent.schemas.changes import ChangeOut
from blogagent.services.changes.declaration import TABLES, by_table
from blogagent.services.changes.delta import Delta, Values, snapshot, stored_deltas
from blogagent.services.changes.history import Edit, authorship, before, history, is_by_model
from blogagent.services.changes.log import change_out, find, status_of
from blogagent.services.changes.public_text import shown_fields
from blogagent.services.changes.record import Write
from blogagent.services.changes.replay import changed_since, replay
from blogagent.services.changes.structure import newly_referred_to
from blogagent.services.people.access import Actor
from blogagent.text import listed


def undo(write: Write, change_ids: Sequence[int], *, skip_conflicts: bool = False) -> list[str]:
    """Write the inverse of the changes, as one new change. Returns the conflicts that it skipped."""
    session = write.session
    records = [find(session, write.actor, change_id) for change_id in change_ids]
    for record in records:
        if record.status != "applied":
            raise Conflict(f"Change {record.id} is {status_of(record)}, so there is nothing to undo.")
        if record.final:
            raise Conflict(f"Change {record.id} is final and cannot be undone.")
    write.recorder.expect(sum(record.row_count for record in records))
    conflicts = []
    for record in sorted(records, key=lambda record: record.sequence or 0, reverse=True):
        inverse = [delta.inverse() for delta in stored_deltas(session, record.id, ~ChangeRow.undone)]
        conflicts += replay(write.recorder, inverse, partial(_conflict, session, write.actor, record))
    deltas = write.recorder.deltas()
    if conflicts and not (skip_conflicts and deltas):
        raise Conflict(f"Nothing was undone, because {listed(conflicts)}.", conflicts[:200])
    if not deltas:
        raise Conflict("There is nothing left to undo: those rows are already as they were.")
    for table, group in by_table(deltas):
        write.remark(table.undo_remark(group))
    write.record.undoes = sorted({*write.record.undoes, *change_ids})
    write.record.partial |= bool(conflicts)
    return conflicts


def last_turn(session: Session, actor: Actor) -> list[ChangeOut]:
    """What a bare "undo" means: the changes of the latest turn of this conversation that still stand.

    Approving someone's submission counts as a turn. Earlier undos, and what a partial one left, are passed
    over, so that saying it again goes further back.
    """
    if turn := session.get(Turn, actor.turn_id or ""):
        here = [Turn.user_id == actor.id, Turn.conversation == turn.conversation]
        began = select(func.min(Turn.started_at)).where(*here).scalar_subquery()
        approved = and_(Change.submitted, Change.decided_by == actor.id, Change.decided_at > began)
        theirs = or_(Change.turn_id.in_(select(Turn.id).where(*here)), approved)
    else:
        theirs = and_(Change.actor_id == actor.id, Change.channel == actor.channel)
    query = select(Change).where(theirs, Change.status.in_(["applied", "pending"]), ~Change.partly_undone)
    recent = session.scalars(query.order_by(Change.id.desc()).limit(200)).all()
    standing = [record for record in recent if not record.undoes and status_of(record) != "stale"]
    if not standing:
        raise NotFound(
            "Nothing in this conversation is left to undo. For an earlier change, give its number."
        )
    latest = max(standing, key=lambda record: record.happened_at)
    together = [r for r in standing if r is latest or (r.turn_id and r.turn_id == latest.turn_id)]
    return [change_out(session, actor, record) for record in together]


def _conflict(session: Session, actor: Actor, undone: Change, inverse: Delta, row: Tracked) -> str | None:
    declared = TABLES[inverse.table].undo_conflict(session, actor, undone, inverse)
    return declared or (
        _publishes_unseen(session, undone, inverse, row) if inverse.action == "update" else None
    )


def _publishes_unseen(session: Session, undone: Change, inverse: Delta, row: Tracked) -> str | None:
    """An undo shows nothing first, so it may give readers only text that was meant for them."""
    table, name = TABLES[inverse.table], inverse.table

    def is_public(values: Values) -> bool:
        return table.is_public(session, Delta(name, row.id, inverse.after, inverse.after, values))

    if (undone.public and row.version == inverse.was("version")) or not is_public(inverse.context):
        return None
    edits = history(session, name, row.id)
    at = next(number for number, (record, _) in enumerate(edits) if record is undone)
    earlier, later, now = edits[:at], edits[at + 1 :], snapshot(row)
    then, shown = before(now, later), shown_fields(name, with_sets=True)
    if table.reveals(inverse, clock.now()):
        unseen = {
            field for record, delta in later if record.unasked or record.undoes for field in delta.fields
        }
        bound = shown_fields(name, with_sets=False) | (shown & unseen)
        if moved := sorted(field for field in bound if now[field] != then[field]):
            return f"{changed_since(name, moved)}, which would become public"
    was_public = undone.public and is_public(then)
    if not was_public and any(_is_models(earlier, inverse, field) for field in shown & {*inverse.fields}):
        return "is public now, and would get back what a model wrote while it was not"
    return None


def _is_models(earlier: Sequence[Edit], inverse: Delta, field: str) -> bool:
    """Whether some of what comes back into the field was put there by a model."""
    old, new = inverse.was(field), inverse.now(field)
    if isinstance(new, str):
        return any(part.by_model and part.text.strip() not in old for part in authorship(earlier, field, new))
    returning = newly_referred_to(inverse)
    return any(is_by_model(edit) and newly_referred_to(edit[1]) & returning for edit in earlier)
