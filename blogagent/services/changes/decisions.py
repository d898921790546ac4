"""Approving and rejecting."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.db import Database
from blogagent.errors import Conflict, Forbidden, Invalid
from blogagent.models import Change
from blogagent.schemas.changes import ChangeOut
from blogagent.services.changes.attempts import Attempt, of_any_size
from blogagent.services.changes.declaration import TABLES, by_table, main_table
from blogagent.services.changes.delta import Delta, stored_deltas
from blogagent.services.changes.effects import describe, take_effect
from blogagent.services.changes.log import change_out, find, may_approve, status_of
from blogagent.services.changes.policy import authorize, is_submission
from blogagent.services.changes.replay import Check, replay
from blogagent.services.changes.reviewing import announce
from blogagent.services.people.access import Actor, current
from blogagent.text import listed


def approve(db: Database, actor: Actor, change_id: int, skip: Collection[int] = ()) -> ChangeOut:
    """Apply exactly the stored change. Its status is read under the write lock, which makes it once."""
    return of_any_size(db, lambda attempt: _approve(attempt, actor, change_id, skip))


def _approve(attempt: Attempt, actor: Actor, change_id: int, skip: Collection[int]) -> ChangeOut:
    with attempt.begin() as session:
        actor = current(session, actor)
        record = _waiting(session, actor, change_id)
        if actor.by_agent or not may_approve(actor, record):
            who = "an editor" if record.submitted else "the person who asked for it"
            raise Forbidden(f"Only {who} can approve change {change_id}.")
        recorder = attempt.recorder(keep_bodies=False)
        recorder.expect(record.row_count)
        savepoint = session.begin_nested()
        chosen = _without(previewed := stored_deltas(session, change_id), skip)
        conflicts = replay(recorder, chosen, _still_undoable(session, actor, record))
        if not conflicts:
            for table, group in by_table(recorder.deltas()):
                table.on_approval(session, record, group)
            authorize(actor, deltas := recorder.deltas())
            if is_submission(actor, deltas):
                actor.require("author", "publish")
            savepoint.commit()
            record.decided_by, record.decided_at = actor.id, clock.now()
            if skip:
                record.partial, record.remark = True, ""  # the remark counted the skipped rows too
            if not deltas:
                record.headline, record.final = "Change nothing, since it was already so", True
            describe(session, record, deltas)
            applied = attempt.lock(actor, deltas, previewed=previewed)
            _waiting(session, actor, change_id)
            attempt.log(record)
            take_effect(session, actor, record, applied)
            announce(session, record)
            return change_out(session, actor, record)
        if skip:
            raise Conflict(f"It cannot be applied without those rows: {listed(conflicts)}.", conflicts[:200])
        savepoint.rollback()
        attempt.lock(actor)
        _waiting(session, actor, change_id)
        record.status, record.decided_at = "stale", clock.now()
    message = f"Change {change_id} is stale and was not applied: {listed(conflicts)}. Ask for it again."
    raise Conflict(message, conflicts[:200])


def reject(db: Database, actor: Actor, change_id: int, note: str | None = None) -> ChangeOut:
    with db.write() as session:
        actor = current(session, actor)
        record = _waiting(session, actor, change_id)
        if record.actor_id != actor.id and not may_approve(actor, record):
            raise Forbidden(f"Change {change_id} is someone else's to decide.")
        if record.actor_id != actor.id and note is not None and not note.strip():
            raise Invalid("The note is empty. Say what should change.")
        record.status, record.note = "rejected", (note or "").strip()
        record.decided_by, record.decided_at = actor.id, clock.now()
        announce(session, record)
        return change_out(session, actor, record)


def _waiting(session: Session, actor: Actor, change_id: int) -> Change:
    record = find(session, actor, change_id)
    if record.status == "stale":
        raise Conflict(f"Change {change_id} is stale and was not applied. {record.note or 'Ask again.'}")
    if record.status != "pending":
        raise Conflict(f"Change {change_id} is not waiting: it is {record.status}.")
    if status_of(record) == "stale":
        raise Conflict(f"Change {change_id} waited too long and has expired. Ask for it again.")
    return record


def _without(deltas: list[Delta], skip: Collection[int]) -> list[Delta]:
    """The ids are those of the table that the change is mainly about."""
    if not skip:
        return deltas
    main = main_table(delta.table for delta in deltas)
    ids = {delta.id for delta in deltas if delta.table == main}
    if unknown := sorted(set(skip) - ids):
        raise Invalid(f"The change holds no {TABLES[main].noun} {unknown[0]}, so that cannot be left out.")
    if ids <= set(skip):
        raise Invalid("That leaves nothing to apply. Reject the change instead.")
    return [delta for delta in deltas if delta.table != main or delta.id not in skip]


def _still_undoable(session: Session, actor: Actor, record: Change) -> Check | None:
    """What forbids an undo may have come about while its preview waited."""
    if not record.undoes:
        return None
    undone = session.get_one(Change, record.undoes[0])
    return lambda delta, _: TABLES[delta.table].undo_conflict(session, actor, undone, delta)
