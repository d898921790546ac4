"""Where a change is made: under the write lock if it is small, and in a workspace if it is not."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from sqlalchemy import Column, MetaData, Table, delete, event, insert, literal, select, tuple_
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from blogagent import heap, limits
from blogagent.db import Database
from blogagent.errors import Conflict, Unavailable
from blogagent.models import Base, Change, ChangeRow, Tracked
from blogagent.services.changes import ids
from blogagent.services.changes.capture import MOST_ROWS_LOCKED, Large, Recorder
from blogagent.services.changes.declaration import TABLES, RowKey, by_table
from blogagent.services.changes.delta import Delta
from blogagent.services.changes.effects import log_rows
from blogagent.services.changes.later import Behind, catch_up
from blogagent.services.changes.log import generation, logged_rows
from blogagent.services.changes.policy import authorize
from blogagent.services.changes.replay import replay
from blogagent.services.changes.staleness import clash
from blogagent.services.changes.structure import link_columns
from blogagent.services.changes.wording import label
from blogagent.services.changes.workspace import Workspace
from blogagent.services.people.access import Actor, current
from blogagent.text import listed

T = TypeVar("T")
_NEW_LOG = Table(
    "new_log",
    MetaData(),
    *(Column(name, ChangeRow.__table__.c[name].type) for name in ("table_name", "row_id", "always_shown")),
    *(Column(name, ChangeRow.__table__.c[name].type) for name in ("before", "after")),
    prefixes=["TEMPORARY"],
)


class Overtaken(Conflict):
    """Others changed what a large change was worked out from."""

    def __init__(self, causes: Sequence[str]) -> None:
        super().__init__(f"Nothing changed, because {listed(causes)}. Ask again.", causes[:200])


class Attempt:
    """It holds the write lock from its start. If `limited`, it raises `Large` before others wait long."""

    session: Session

    def __init__(self, db: Database, *, limited: bool = False) -> None:
        self.db, self._limited = db, limited

    @contextmanager
    def begin(self) -> Iterator[Session]:
        with self._transaction() as self.session:
            yield self.session
        if self.session.info.get("put off") and not self.db.has_background:
            with suppress(Unavailable):  # the change itself is made
                catch_up(self.db)

    def recorder(self, *, keep_bodies: bool) -> Recorder:
        return Recorder(self.session, keep_bodies=keep_bodies, limited=self._limited)

    def lock(
        self,
        actor: Actor,
        deltas: Sequence[Delta] = (),
        *,
        shown: Collection[RowKey] | None = None,
        previewed: Sequence[Delta] = (),
    ) -> Sequence[Delta]:
        """From here on the session has the real tables.

        Only a preview, which writes none, gives `shown`. An approval gives its record's rows so far.
        """
        self._unlogged, self._shown = deltas, shown or ()
        self._outdated = [delta.key for delta in previewed]
        return deltas

    def log(self, record: Change) -> None:
        """Stores the record, with the deltas that `lock` gave."""
        self.session.add(record)
        self.session.flush()
        for rows in logged_rows(record.id, self._outdated):
            self.session.connection().execute(delete(ChangeRow).where(rows))
        log_rows(self.session, ChangeRow.__table__, self._unlogged, self._shown, change_id=record.id)

    @contextmanager
    def _transaction(self) -> Iterator[Session]:
        with self.db.write() as session:
            yield session


class _Aside(Attempt):
    """It works on a snapshot, and takes the lock only to write the outcome."""

    @contextmanager
    def _transaction(self) -> Iterator[Session]:
        with ids.Reserver(self.db) as self._ids, self.db.write_later() as (session, self._later):
            self._began_at = generation(session)
            blog_data = {t for table in TABLES.values() for t, _ in _parts(table.model)}
            self._workspace = Workspace(session.connection(), blog_data)
            event.listen(session, "before_flush", self._ids.number_new_rows)
            yield session

    def lock(
        self,
        actor: Actor,
        deltas: Sequence[Delta] = (),
        *,
        shown: Collection[RowKey] | None = None,
        previewed: Sequence[Delta] = (),
    ) -> Sequence[Delta]:
        session = self.session
        session.flush()
        event.remove(session, "before_flush", self._ids.number_new_rows)
        self._workspace.compare()
        _NEW_LOG.create(session.connection())
        by_key = {delta.key: delta for delta in deltas}
        kept = {old.key for old in previewed if old.key in by_key and _logs_the_same(old, by_key[old.key])}
        log_rows(session, _NEW_LOG, [delta for delta in deltas if delta.key not in kept], shown or ())
        for table, key in self._workspace.files():
            with self._later.briefly():
                self._workspace.store_ahead(table, key)
        session.expire_all()

        self._later.lock()
        self._later.held.enter_context(heap.uncollected())
        if current(session, actor).role != actor.role:
            raise Overtaken(["your role has changed"])
        moved = self._moved(by_key)
        if shown is not None:  # a preview must not clash either, but has no rows to write
            moved = []
        self._leave_out(moved)
        self._workspace.write()
        recorder = Recorder(session, keep_bodies=False)
        if conflicts := replay(recorder, moved):
            raise Overtaken(conflicts)
        authorize(actor, redone := recorder.deltas())
        self._workspace.delete()
        for delta in moved:
            kept.discard(by_key.pop(delta.key).key)
        super().lock(actor, redone, previewed=[old for old in previewed if old.key not in kept])
        return [*by_key.values(), *redone]

    def log(self, record: Change) -> None:
        super().log(record)
        rows = select(literal(record.id), _NEW_LOG)
        self.session.execute(insert(ChangeRow).from_select(["change_id", *_NEW_LOG.c.keys()], rows))

    def _moved(self, ours: dict[RowKey, Delta]) -> list[Delta]:
        """Ours on rows that others have edited meanwhile, in other fields. Those are written one by one."""
        since = Change.sequence > self._began_at
        # The first kind would take long to look through. The second may be an erasure, which logs no rows.
        unknown = (Change.row_count > MOST_ROWS_LOCKED) | (Change.final & Change.public)
        if other := self.session.scalar(select(Change.id).where(since, unknown).limit(1)):
            raise Overtaken([f"change {other} was made at the same time"])
        edits = select(ChangeRow.table_name, ChangeRow.row_id, ChangeRow.before, ChangeRow.after).join(Change)
        moved: dict[RowKey, Delta] = {}
        for row in self.session.execute(edits.where(since, ChangeRow.before.is_not(None))).all():
            if delta := ours.get((theirs := Delta(*row)).key):
                if why := clash(delta, theirs):
                    raise Overtaken([f"{label(delta)} {why}"])
                moved[delta.key] = delta
        return list(moved.values())

    def _leave_out(self, deltas: Sequence[Delta]) -> None:
        for declared, group in by_table(deltas):
            for table, column in _parts(declared.model):
                self._workspace.leave_out(table, column, [delta.id for delta in group])
            keys = tuple_(_NEW_LOG.c.table_name, _NEW_LOG.c.row_id)
            self.session.execute(delete(_NEW_LOG).where(keys.in_([delta.key for delta in group])))


def of_any_size(db: Database, work: Callable[[Attempt], T]) -> T:
    """`work` may be called several times, and only the last one counts."""
    with suppress(Behind):
        return _where_it_fits(db, work)
    catch_up(db, limits.INDEX_WAIT_SECONDS)
    return _where_it_fits(db, work)


def _where_it_fits(db: Database, work: Callable[[Attempt], T]) -> T:
    with suppress(Large):
        return work(Attempt(db, limited=True))
    with suppress(Overtaken, IntegrityError):
        return work(_Aside(db))
    with suppress(IntegrityError):
        return work(_Aside(db))
    return work(Attempt(db))  # its rows can be written only in their own order, as when two swap a slug


def _logs_the_same(old: Delta, new: Delta) -> bool:
    """Apart from the time, which the record has too. Such a row need not be stored again."""
    timeless = {"updated_at": None}
    return old.before == new.before and (old.after or {}) | timeless == (new.after or {}) | timeless


def _parts(model: type[Tracked]) -> Iterator[tuple[Any, str]]:
    """Its table and its link tables, each with the column that holds its id."""
    yield Base.metadata.tables[model.__tablename__], "id"
    for name in model.set_fields:
        owner, _ = link_columns(model.__tablename__, name)
        yield owner.table, owner.name
