"""The context manager inside which every write to blog data happens."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.db import Database
from blogagent.errors import Conflict, TooLarge
from blogagent.models import Base, Change, ChangeRow, Turn
from blogagent.schemas.changes import ChangeDetail, ChangeOut
from blogagent.services.changes import ids
from blogagent.services.changes.attempts import Attempt, of_any_size
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.declaration import TABLES, RowKey
from blogagent.services.changes.delta import Delta, stored_deltas
from blogagent.services.changes.detail import change_detail
from blogagent.services.changes.effects import describe, store, take_effect
from blogagent.services.changes.log import change_out
from blogagent.services.changes.policy import authorize, is_submission, reasons_to_wait
from blogagent.services.changes.public_text import Preview
from blogagent.services.changes.replay import replay
from blogagent.services.changes.reviewing import announce
from blogagent.services.changes.wording import Namer
from blogagent.services.people.access import Actor, current

T = TypeVar("T")
PREVIEW_ROWS = 5


class Overlap(Exception):
    """The write touches a row that a waiting change of the same turn touches.

    The two are one request, so the caller repeats the write with that change in `extends`.
    """

    def __init__(self, change_id: int) -> None:
        self.change_id = change_id


@dataclass
class Write:
    session: Session
    actor: Actor  # with the role that they hold now
    recorder: Recorder
    record: Change
    headline: str | None = None  # an order such as "Import blog.xml", put before the rendered clauses
    # Last checks, which see the blog as it is at the commit. A large change's work sees a snapshot.
    under_lock: list[Callable[[], object]] = field(default_factory=list)
    # The rest is set when the block ends, unless it changed nothing.
    change: ChangeOut | None = None
    preview: ChangeDetail | None = None  # if it waits
    touched: dict[str, list[int]] = field(default_factory=dict)  # the first ids, by table
    erased: set[RowKey] = field(default_factory=set)

    def remark(self, sentence: str) -> None:
        """What a receipt should say that the rows do not, as Markdown."""
        self.record.remark = f"{self.record.remark} {sentence}".strip()

    def wait_because(self, reason: str) -> None:
        """Makes it a preview, whatever the tables' rules say."""
        self.record.reasons = list(dict.fromkeys([*self.record.reasons, reason]))


def change(db: Database, actor: Actor) -> AbstractContextManager[Write]:
    """Commit the block's writes with their record, or roll them back and store them as a preview."""
    return _change(Attempt(db), actor, ())


def bulk_change(
    db: Database, actor: Actor, work: Callable[[Write], T], *, extends: Sequence[int] = ()
) -> tuple[Write, T]:
    """A change that may have any number of rows, and holds nobody up. `work` may be called again."""

    def make(attempt: Attempt) -> tuple[Write, T]:
        with _change(attempt, actor, extends) as write:
            result = work(write)
        return write, result

    return of_any_size(db, make)


@contextmanager
def _change(attempt: Attempt, actor: Actor, extends: Sequence[int]) -> Iterator[Write]:
    with attempt.begin() as session:
        actor = current(session, actor)
        recorder = attempt.recorder(keep_bodies=actor.by_agent or actor.role == "contributor")
        write = Write(session, actor, recorder, record := _new_record(actor))
        earlier = [session.get_one(Change, change_id) for change_id in extends]
        savepoint = session.begin_nested()
        for preview in earlier:
            _take_over(write, preview)

        yield write

        deltas: Sequence[Delta] = [delta for delta in recorder.deltas() if delta.key not in write.erased]
        if not (deltas or write.erased):
            savepoint.commit()
            _lock(attempt, write, deltas, None)
            return
        record.headline = write.headline
        _judge(write, deltas, extends)
        savepoint.rollback() if record.reasons else savepoint.commit()
        shown = (
            Preview(session, record, Namer(session, deltas)).rows_to_show(deltas) if record.reasons else None
        )
        describe(session, record, deltas)
        deltas = _lock(attempt, write, deltas, shown)
        for preview in earlier:
            if preview.status != "pending":
                raise _overlapping(preview)
            preview.status = "stale"
        attempt.log(record)
        if record.reasons:
            ids.keep_previewed(session, deltas)
            announce(session, record)
            write.preview = change_detail(session, actor, record, rows=PREVIEW_ROWS)
        else:
            take_effect(session, actor, record, deltas)
        for preview in earlier:
            preview.note = f"Now part of change {record.id}."
        write.change = change_out(session, actor, record)
        for delta in deltas[: limits.PAGE_SIZE]:
            write.touched.setdefault(delta.table, []).append(delta.id)
    if write.erased:
        attempt.db.flush_log()


def _lock(
    attempt: Attempt, write: Write, deltas: Sequence[Delta], shown: Collection[RowKey] | None
) -> Sequence[Delta]:
    deltas = attempt.lock(write.actor, deltas, shown=shown)
    _check_still_running(write.session, write.actor)
    for last_step in write.under_lock:
        last_step()
    return deltas


@contextmanager
def founding(session: Session, owner: Actor) -> Iterator[None]:
    """The first change, which makes the owner and so has no actor whose rights could be checked."""
    recorder, record = Recorder(session, keep_bodies=False), _new_record(owner)
    yield
    record.final = True
    store(session, record, deltas := recorder.deltas())
    record.clauses = ["Start the blog"]
    take_effect(session, owner, record, deltas)


def _new_record(actor: Actor) -> Change:
    return Change(
        status="pending",
        actor_id=actor.id,
        channel=actor.channel,
        by_agent=actor.by_agent,
        turn_id=actor.turn_id,
        undoes=[],
        reasons=[],
        remark="",
        partial=False,
    )


def _take_over(write: Write, preview: Change) -> None:
    write.recorder.expect(preview.row_count)
    if preview.status != "pending" or replay(write.recorder, stored_deltas(write.session, preview.id)):
        raise _overlapping(preview)
    for reason in preview.reasons:
        write.wait_because(reason)
    write.remark(preview.remark)
    write.record.undoes = sorted({*write.record.undoes, *preview.undoes})
    write.record.partial |= preview.partial


def _overlapping(preview: Change) -> Conflict:
    return Conflict(f"Change {preview.id} touches the same rows. Decide on it, then ask again.")


def _judge(write: Write, deltas: Sequence[Delta], extends: Sequence[int]) -> None:
    """Refuse the write, or note on its record why it must wait."""
    session, actor, record = write.session, write.actor, write.record
    authorize(actor, deltas)
    if actor.by_agent:
        _check_turn(write, deltas, extends)
        undone = [session.get_one(Change, change_id) for change_id in record.undoes]
        for reason in dict.fromkeys(reasons_to_wait(session, actor, deltas, undone)):
            write.wait_because(reason)
    record.submitted = is_submission(actor, deltas)
    if record.submitted:
        if own := [number for number in extends if not session.get_one(Change, number).submitted]:
            raise Conflict(f"Change {own[0]} waits for your approval. Decide on it first, and then submit.")
        record.reasons = ["a contributor's work needs an editor's approval"]


def _check_still_running(session: Session, actor: Actor) -> None:
    """A turn that stalled and was given up for dead may have been retried, so it must write no more."""
    turn = actor.turn_id and session.get(Turn, actor.turn_id, with_for_update=True)
    if turn and turn.lease_until is None:
        raise Conflict("This turn has ended, so nothing more was written.")


def _check_turn(write: Write, deltas: Sequence[Delta], extends: Sequence[int]) -> None:
    session, turn_id = write.session, write.actor.turn_id or ""
    in_turn = [Change.turn_id == turn_id, Change.id.not_in(extends), Change.status != "stale"]
    for change_id in session.scalars(select(Change.id).where(*in_turn, Change.status == "pending")).all():
        if _claims(stored_deltas(session, change_id)) & _claims(deltas):
            raise Overlap(change_id)
    counted = [name for name, table in TABLES.items() if not table.incidental]
    new_rows = select(func.count()).select_from(ChangeRow).join(Change)
    new_rows = new_rows.where(*in_turn, ChangeRow.before.is_(None), ChangeRow.table_name.in_(counted))
    created = session.execute(new_rows).scalar_one()
    if not write.record.undoes:
        created += sum(delta.action == "create" and delta.table in counted for delta in deltas)
    if created > limits.NEW_ROWS_PER_TURN:
        raise TooLarge(
            f"One chat turn can create at most {limits.NEW_ROWS_PER_TURN:,} rows. "
            "For more, use `blogagent seed` or ask again."
        )


def _claims(deltas: Sequence[Delta]) -> set[tuple[str, str, object]]:
    """The rows that they touch, and the unique values that they take."""
    return {
        (delta.table, column.name, value)
        for delta in deltas
        for column in Base.metadata.tables[delta.table].columns
        if (
            value := delta.id
            if column.primary_key
            else column.unique and (delta.after or {}).get(column.name)
        )
    }
