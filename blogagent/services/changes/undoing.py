"""Undo: the inverse of earlier changes, written as a new one."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, NotFound
from blogagent.models import Change, ChangeRow, Tracked, Turn
from blogagent.schemas.changes import ChangeOut
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, snapshot, stored_deltas
from blogagent.services.changes.history import before, history, is_by_model
from blogagent.services.changes.log import change_out, find, status_of
from blogagent.services.changes.public_text import shown_fields
from blogagent.services.changes.record import Write
from blogagent.services.changes.replay import changed_since, replay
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
    conflicts = []
    for record in sorted(records, key=lambda record: record.sequence or 0, reverse=True):
        inverse = [delta.inverse() for delta in stored_deltas(session, record.id, ~ChangeRow.undone)]
        conflicts += replay(write.recorder, inverse, partial(_conflict, session, write.actor, record))
    deltas = write.recorder.deltas()
    if conflicts and not (skip_conflicts and deltas):
        raise Conflict(f"Nothing was undone, because {listed(conflicts)}.", conflicts[:200])
    if not deltas:
        raise Conflict("There is nothing left to undo: those rows are already as they were.")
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
    return declared or (_publishes_unseen(session, undone, inverse, row) if inverse.after else None)


def _publishes_unseen(session: Session, undone: Change, inverse: Delta, row: Tracked) -> str | None:
    """An undo shows nothing first, so it may give readers only text that was meant for them."""
    table, sequence = TABLES[inverse.table], undone.sequence or 0
    if table.reveals(inverse, clock.now()) and row.version != inverse.was("version"):
        later = [edit for edit in history(session, *inverse.key) if (edit[0].sequence or 0) > sequence]
        by_model = {name for record, delta in later if record.unasked for name in delta.fields}
        fields = shown_fields(inverse.table, with_sets=False) | by_model
        now = snapshot(row, fields & shown_fields(inverse.table, with_sets=True))
        then = before(now, later)
        if moved := sorted(name for name in now if now[name] != then[name]):
            return f"{changed_since(inverse.table, moved)}, which would become public"
    if not undone.public and table.is_public(session, inverse):
        # The row was out of sight then, and is not now.
        restored = {n for n in shown_fields(inverse.table, with_sets=True) if _brings_back(inverse, n)}
        earlier = [edit for edit in history(session, *inverse.key) if (edit[0].sequence or 0) < sequence]
        if any(is_by_model(edit) and any(map(edit[1].now, restored)) for edit in earlier):
            return "is public now, and would get back what a model wrote while it was not"
    return None


def _brings_back(inverse: Delta, name: str) -> bool:
    if not inverse.changed(name):
        return False
    old, new = inverse.was(name), inverse.now(name)
    return bool(set(new) - set(old) if isinstance(new, list) else new)
