"""Approving, rejecting and undoing."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.db import Database
from blogagent.errors import Conflict, Forbidden, NotFound
from blogagent.models import Change, Turn
from blogagent.schemas.changes import ChangeOut
from blogagent.services.access import Actor, current
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.delta import Delta, encode, stored_deltas
from blogagent.services.changes.log import change_out, find, may_approve, status_of
from blogagent.services.changes.record import Write, clauses_for, store, take_effect
from blogagent.services.changes.replay import fields_untouched, replay, unchanged_since
from blogagent.services.changes.rights import authorize, is_submission
from blogagent.text import listed


def approve(db: Database, actor: Actor, change_id: int) -> ChangeOut:
    """Apply exactly the stored change. The write lock, taken before its status is read, makes it once."""
    with db.write() as session:
        actor = current(session, actor)
        record = _waiting(session, actor, change_id)
        if actor.by_agent or not may_approve(actor, record):
            who = "an editor" if record.submitted else "the person who asked for it"
            raise Forbidden(f"Only {who} can approve change {change_id}.")
        recorder = Recorder(session, keep_bodies=False)
        savepoint = session.begin_nested()
        stored = stored_deltas(session, change_id)
        conflicts = replay(
            recorder, stored if record.undoes else list(map(_not_backdated, stored)), unchanged_since
        )
        if not conflicts:
            deltas = recorder.deltas()
            authorize(actor, deltas)
            if is_submission(actor, deltas):
                actor.require("author", "publish")
            savepoint.commit()
            record.clauses = clauses_for(session, deltas, record.undoes)
            record.decided_by, record.decided_at = actor.id, clock.now()
            store(session, record, deltas)
            take_effect(session, record, deltas)
            return change_out(session, actor, record)
        savepoint.rollback()
        record.status, record.decided_at = "stale", clock.now()
    message = f"Change {change_id} is stale and was not applied: {listed(conflicts)}. Ask for it again."
    raise Conflict(message, conflicts[:200])


def reject(db: Database, actor: Actor, change_id: int, note: str = "") -> ChangeOut:
    with db.write() as session:
        actor = current(session, actor)
        record = _waiting(session, actor, change_id)
        if record.actor_id != actor.id and not may_approve(actor, record):
            raise Forbidden(f"Change {change_id} is someone else's to decide.")
        record.status, record.note = "rejected", note
        record.decided_by, record.decided_at = actor.id, clock.now()
        return change_out(session, actor, record)


def undo(write: Write, change_ids: Sequence[int], *, skip_conflicts: bool = False) -> list[str]:
    """Write the inverse of the changes, as one new change. Returns the conflicts that it skipped."""
    records = [find(write.session, write.actor, change_id) for change_id in change_ids]
    for record in records:
        if record.status != "applied":
            raise Conflict(f"Change {record.id} is {status_of(record)}, so there is nothing to undo.")
        if record.final:
            raise Conflict(f"Change {record.id} is final and cannot be undone.")
    conflicts = []
    for record in sorted(records, key=lambda record: record.sequence or 0, reverse=True):
        inverse = [delta.inverse() for delta in stored_deltas(write.session, record.id)]
        conflicts += replay(write.recorder, inverse, fields_untouched)
    deltas = write.recorder.deltas()
    if conflicts and not (skip_conflicts and deltas):
        raise Conflict(f"Nothing was undone, because {listed(conflicts)}.", conflicts[:200])
    if not deltas:
        raise Conflict("There is nothing left to undo: those rows are already as they were.")
    write.undoes = records
    return conflicts


def last_turn(session: Session, actor: Actor) -> list[ChangeOut]:
    """What a bare "undo" means: the changes of the latest turn of this conversation that still stand.

    Earlier undos are passed over, so that saying it again goes further back.
    """
    query = select(Change).where(Change.actor_id == actor.id, Change.status.in_(["applied", "pending"]))
    if turn := session.get(Turn, actor.turn_id or ""):
        turns = select(Turn.id).where(Turn.user_id == actor.id, Turn.conversation == turn.conversation)
        query = query.where(Change.turn_id.in_(turns))
    else:
        query = query.where(Change.channel == actor.channel)
    recent = session.scalars(query.order_by(Change.id.desc()).limit(200)).all()
    standing = [record for record in recent if not record.undoes and status_of(record) != "stale"]
    if not standing:
        raise NotFound(
            "Nothing in this conversation is left to undo. For an earlier change, give its number."
        )
    latest = max(standing, key=lambda record: record.decided_at or record.created_at)
    together = [r for r in standing if r is latest or (r.turn_id and r.turn_id == latest.turn_id)]
    return [change_out(session, actor, record) for record in together]


def _waiting(session: Session, actor: Actor, change_id: int) -> Change:
    record = find(session, actor, change_id)
    if record.status != "pending":
        raise Conflict(f"Change {change_id} is not waiting: it is {record.status}.")
    if status_of(record) == "stale":
        raise Conflict(f"Change {change_id} waited for more than a day and has expired. Ask for it again.")
    return record


def _not_backdated(delta: Delta) -> Delta:
    """A post that was to go public at a time that has since passed goes public now."""
    date = delta.table == "posts" and delta.now("published_at")
    if date and delta.after and datetime.fromisoformat(date) < clock.now():
        delta.after["published_at"] = encode(clock.now())
    return delta
