"""The context manager inside which every write to blog data happens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import delete, func, insert, select, text
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.db import Database
from blogagent.errors import Conflict, TooLarge
from blogagent.models import OWNER_ID, Change, ChangeRow, Credential, Turn
from blogagent.schemas.changes import ChangeDetail, ChangeOut
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.delta import Delta, stored_deltas
from blogagent.services.changes.log import change_detail, change_out, generation, is_waiting
from blogagent.services.changes.policy import reasons_to_wait
from blogagent.services.changes.replay import replay, unchanged_since
from blogagent.services.changes.rights import authorize, is_submission
from blogagent.services.changes.summary import describe
from blogagent.services.people.access import Actor, current
from blogagent.services.posts import search
from blogagent.services.rows import chunks
from blogagent.text import listed

_ABOUT_POSTS = ("posts", "tags", "images")


class Overlap(Exception):
    """The write touches a row that a waiting change of the same turn touches.

    Approving either would make the other stale, so the caller repeats it with that one in `extends`.
    """

    def __init__(self, change_id: int) -> None:
        self.change_id = change_id


@dataclass
class Write:
    session: Session
    actor: Actor  # with the role that they hold now
    recorder: Recorder
    headline: str | None = None  # an order such as "Import blog.xml", put before the rendered clauses
    undoes: list[Change] = field(default_factory=list)
    wait_because: str | None = None  # makes it a preview, whatever policy says
    # The rest is set when the block ends, unless it changed nothing.
    change: ChangeOut | None = None
    preview: ChangeDetail | None = None  # if it waits
    touched: dict[str, list[int]] = field(default_factory=dict)  # the first ids, by table


@contextmanager
def change(db: Database, actor: Actor, *, extends: Sequence[int] = ()) -> Iterator[Write]:
    """Commit the block's writes with their record, or roll them back and store them as a preview."""
    with db.write() as session:
        actor = current(session, actor)
        may_wait = actor.by_agent or actor.role == "contributor"
        write = Write(session, actor, Recorder(session, keep_bodies=may_wait))
        _check_still_running(session, actor)
        record, earlier = new_record(actor), [session.get_one(Change, change_id) for change_id in extends]
        savepoint = session.begin_nested()
        for preview in earlier:
            deltas = stored_deltas(session, preview.id)
            if preview.status != "pending" or replay(write.recorder, deltas, unchanged_since):
                raise Conflict(f"Change {preview.id} touches the same rows. Decide on it, then ask again.")
            record.reasons, record.undoes = record.reasons + preview.reasons, record.undoes + preview.undoes

        yield write

        if not (deltas := write.recorder.deltas()):
            return
        authorize(actor, deltas)
        reasons = [write.wait_because] if write.wait_because else []
        if actor.by_agent:
            _check_turn(session, actor, write, deltas, extends)
            retracting = bool(write.undoes) and all(_applied_unasked(actor, c) for c in write.undoes)
            reasons += reasons_to_wait(session, actor, deltas, retracting=retracting)
        if submitted := is_submission(actor, deltas):
            reasons = ["a contributor's post needs an editor's approval"]
        reasons = list(dict.fromkeys(record.reasons + reasons))
        undoes = sorted({*record.undoes, *(undone.id for undone in write.undoes)})
        clauses = [*filter(None, [write.headline]), *clauses_for(session, deltas, undoes)]

        savepoint.rollback() if reasons else savepoint.commit()
        record.reasons, record.submitted, record.undoes, record.clauses = reasons, submitted, undoes, clauses
        store(session, record, deltas)
        for preview in earlier:
            preview.status, preview.note = "stale", f"Now part of change {record.id}."
        if reasons:
            _reserve_ids(session, deltas)
        else:
            take_effect(session, record, deltas)
        write.change = change_out(session, actor, record)
        write.preview = change_detail(session, actor, record, rows=5) if reasons else None
        for delta in deltas[: limits.PAGE_SIZE]:
            write.touched.setdefault(delta.table, []).append(delta.id)


@contextmanager
def founding(session: Session) -> Iterator[None]:
    """The first change, which makes the owner and so has no actor whose rights could be checked."""
    recorder = Recorder(session, keep_bodies=False)
    yield
    record = new_record(Actor(OWNER_ID, "Owner", "owner", "command"))
    record.clauses, record.final = ["Start the blog"], True
    store(session, record, deltas := recorder.deltas())
    take_effect(session, record, deltas)


def new_record(actor: Actor) -> Change:
    return Change(
        status="pending",
        actor_id=actor.id,
        channel=actor.channel,
        by_agent=actor.by_agent,
        turn_id=actor.turn_id,
        undoes=[],
        reasons=[],
    )


def clauses_for(session: Session, deltas: Sequence[Delta], undoes: Sequence[int]) -> list[str]:
    undo = f"Undo change{'s' if len(undoes) > 1 else ''} {listed([str(number) for number in undoes])}"
    return [undo] * bool(undoes) + describe(session, deltas)


def store(session: Session, record: Change, deltas: Sequence[Delta]) -> None:
    record.row_count = len(deltas)
    record.posts_only = all(delta.table in _ABOUT_POSTS for delta in deltas)
    record.private = any(delta.table == "notes" and delta.last("user_id") for delta in deltas)
    record.final = record.final or any(d.table == "research_plans" for d in deltas)  # nothing can be unsent
    if record.id:
        session.execute(delete(ChangeRow).where(ChangeRow.change_id == record.id))
    session.add(record)
    session.flush()
    for chunk in chunks(deltas):
        rows = [
            {
                "change_id": record.id,
                "table_name": d.table,
                "row_id": d.id,
                "before": d.before,
                "after": d.after,
            }
            for d in chunk
        ]
        session.connection().execute(insert(ChangeRow), rows)


def take_effect(session: Session, record: Change, deltas: Sequence[Delta]) -> None:
    """All that follows from a change once it is applied."""
    record.sequence = generation(session) + 1
    record.status = "applied"
    _mark_undone(session, record.undoes, undone=True)
    _retire_previews(session, deltas)
    rewritten = [d for d in deltas if d.action != "update" or d.changed("title", "content")]
    search.reindex(session, [delta.id for delta in rewritten if delta.table == "posts"])
    for chunk in chunks([d.id for d in deltas if d.table == "users" and d.action == "delete"]):
        session.execute(delete(Credential).where(Credential.user_id.in_(chunk)))


def _retire_previews(session: Session, deltas: Sequence[Delta]) -> None:
    """A preview of a row that has since changed can never be approved, so it leaves the queue."""
    touched = {(delta.table, delta.id) for delta in deltas if delta.before}
    waiting = select(Change, ChangeRow.table_name, ChangeRow.row_id).join(ChangeRow).where(is_waiting())
    for preview, table, row_id in session.execute(waiting) if touched else ():
        if (table, row_id) in touched:
            preview.status, preview.note = (
                "stale",
                f"{table.removesuffix('s').capitalize()} {row_id} has changed since.",
            )


def _mark_undone(session: Session, change_ids: Sequence[int], *, undone: bool) -> None:
    for change_id in change_ids:
        record = session.get_one(Change, change_id)
        record.status = "undone" if undone else "applied"
        _mark_undone(session, record.undoes, undone=not undone)  # undoing an undo brings its changes back


def _applied_unasked(actor: Actor, record: Change) -> bool:
    return record.actor_id == actor.id and record.by_agent and not record.reasons


def _check_still_running(session: Session, actor: Actor) -> None:
    """A turn that stalled and was given up for dead may have been retried, so it must write no more."""
    turn = actor.turn_id and session.get(Turn, actor.turn_id, with_for_update=True)
    if turn and turn.lease_until is None:
        raise Conflict("This turn has ended, so nothing more was written.")


def _check_turn(
    session: Session, actor: Actor, write: Write, deltas: Sequence[Delta], extends: Sequence[int]
) -> None:
    in_turn = [Change.turn_id == (actor.turn_id or ""), Change.id.not_in(extends), Change.status != "stale"]
    for change_id in session.scalars(select(Change.id).where(*in_turn, Change.status == "pending")).all():
        if _claims(stored_deltas(session, change_id)) & _claims(deltas):
            raise Overlap(change_id)
    new_rows = (
        select(func.count()).select_from(ChangeRow).join(Change).where(*in_turn, ChangeRow.before.is_(None))
    )
    created = session.execute(new_rows.where(ChangeRow.table_name != "tags")).scalar_one()
    created += sum(delta.action == "create" for delta in deltas if delta.table != "tags" and not write.undoes)
    if created > limits.NEW_ROWS_PER_TURN:
        raise TooLarge(
            f"One chat turn can create at most {limits.NEW_ROWS_PER_TURN:,} rows. "
            "For more, use `blogagent seed` or ask again."
        )


def _claims(deltas: Sequence[Delta]) -> set[tuple[str, object]]:
    """The rows that they touch, and the slugs that they take: two previews may each create one tag."""
    return {(d.table, claim) for d in deltas for claim in (d.id, (d.after or {}).get("slug")) if claim}


def _reserve_ids(session: Session, deltas: Sequence[Delta]) -> None:
    """SQLite rolls its counters back with a preview, and would give the previewed ids to other rows."""
    if session.get_bind().dialect.name != "sqlite":
        return
    for table in {delta.table for delta in deltas if delta.action == "create"}:
        values = {"table": table, "id": max(delta.id for delta in deltas if delta.table == table)}
        for statement in (
            "INSERT INTO sqlite_sequence SELECT :table, 0 "
            "WHERE :table NOT IN (SELECT name FROM sqlite_sequence)",
            "UPDATE sqlite_sequence SET seq = max(seq, :id) WHERE name = :table",
        ):
            session.execute(text(statement), values)
