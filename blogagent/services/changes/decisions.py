"""Approving, rejecting and undoing."""

from collections import ChainMap
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.db import Database
from blogagent.errors import Conflict, Forbidden, NotFound
from blogagent.models import Change, ChangeRow, Post, Tracked, Turn
from blogagent.schemas.changes import ChangeOut
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.delta import Delta, encode, stored_deltas
from blogagent.services.changes.log import change_out, find, may_approve, status_of
from blogagent.services.changes.record import Write, clauses_for, store, take_effect
from blogagent.services.changes.replay import fields_untouched, replay, unchanged_since
from blogagent.services.changes.rights import authorize, is_submission
from blogagent.services.people.access import Actor, current
from blogagent.services.rows import load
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
        stored, began = stored_deltas(session, change_id), clock.now()
        conflicts = replay(
            recorder, stored if record.undoes else list(map(_dated_now, stored)), unchanged_since
        )
        if not conflicts:
            _redate_overtaken(session, record, recorder.deltas(), began)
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
        conflicts += replay(write.recorder, inverse, partial(_safe_to_undo, write.session, record))
    deltas = write.recorder.deltas()
    if conflicts and not (skip_conflicts and deltas):
        raise Conflict(f"Nothing was undone, because {listed(conflicts)}.", conflicts[:200])
    if not deltas:
        raise Conflict("There is nothing left to undo: those rows are already as they were.")
    write.undoes = records
    return conflicts


def last_turn(session: Session, actor: Actor) -> list[ChangeOut]:
    """What a bare "undo" means: the changes of the latest turn of this conversation that still stand.

    Approving someone's submission counts as a turn. Earlier undos are passed over, so that saying it
    again goes further back.
    """
    if turn := session.get(Turn, actor.turn_id or ""):
        here = [Turn.user_id == actor.id, Turn.conversation == turn.conversation]
        began = select(func.min(Turn.started_at)).where(*here).scalar_subquery()
        approved = and_(Change.submitted, Change.decided_by == actor.id, Change.decided_at > began)
        theirs = or_(Change.turn_id.in_(select(Turn.id).where(*here)), approved)
    else:
        theirs = and_(Change.actor_id == actor.id, Change.channel == actor.channel)
    query = select(Change).where(theirs, Change.status.in_(["applied", "pending"]))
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
    if record.status == "stale":
        raise Conflict(f"Change {change_id} is stale and was not applied. {record.note or 'Ask again.'}")
    if record.status != "pending":
        raise Conflict(f"Change {change_id} is not waiting: it is {record.status}.")
    if status_of(record) == "stale":
        raise Conflict(f"Change {change_id} waited for more than a day and has expired. Ask for it again.")
    return record


def _dated_now(delta: Delta) -> Delta:
    """A post that was to go public at a time that has since passed goes public now."""
    date = delta.table == "posts" and delta.now("published_at")
    if date and delta.after and datetime.fromisoformat(date) < clock.now():
        delta.after["published_at"] = encode(clock.now())
    return delta


def _redate_overtaken(session: Session, record: Change, deltas: Sequence[Delta], began: datetime) -> None:
    """The same for a post that held its future date already, and passed it while the change waited."""
    dates = {
        d.id: d.now("published_at") for d in deltas if d.changed("status") and d.now("status") == "published"
    }
    passed = [i for i, date in dates.items() if record.created_at < datetime.fromisoformat(date) < began]
    for post in load(session, Post, passed):
        post.published_at = began


def _safe_to_undo(session: Session, record: Change, inverse: Delta, row: Tracked) -> str | None:
    """Taking back a withdrawal must not publish text that was written while the post was out of sight."""
    republishes = inverse.changed("status") and inverse.now("status") == "published"
    if republishes and row.version != inverse.was("version"):
        later = select(ChangeRow.before).join(Change).where(Change.sequence > record.sequence)
        later = later.where(ChangeRow.table_name == "posts", ChangeRow.row_id == row.id)
        then = ChainMap(*filter(None, session.scalars(later.order_by(Change.sequence))))
        if any(getattr(row, name) != then[name] for name in ("title", "content", "excerpt") if name in then):
            return "has had its text changed since, which would become public"
    return fields_untouched(inverse, row)
