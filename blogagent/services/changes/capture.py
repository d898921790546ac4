"""Watching a session's flushes, so that no write to blog data goes unrecorded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import event, inspect
from sqlalchemy.orm import ORMExecuteState, Session

from blogagent import clock
from blogagent.models import Tracked
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, Values, columns_of, digest, encode, merged, snapshot
from blogagent.services.changes.structure import context_of

# A change that writes more than this under the lock would keep others waiting for a second or so.
MOST_ROWS_LOCKED = 300
_CHARACTERS_LIKE_A_ROW = 2000
_FEW_ROWS = 20  # however long they are, copying the blog for them would take longer


class Large(Exception):
    """The change has to be made in a workspace."""


class Recorder:
    def __init__(self, session: Session, *, keep_bodies: bool, limited: bool = False) -> None:
        self.session = session
        self._limited, self._characters = limited, 0
        # A change that may wait must hold what it will create. One that cannot, such as an import, need not.
        self.keep_bodies = keep_bodies
        self._seen: list[Delta] = []
        self._first_seen: dict[tuple[str, int], int] = {}  # so that a version rises once in a change
        session.info["recorder"] = self

    def deltas(self) -> list[Delta]:
        """One for each row that differs from when recording began."""
        self.session.flush()
        return merged(self._seen)

    def expect(self, rows: int, characters: int = 0) -> None:
        """Gives up the lock as soon as it is known that there will be too much to do under it."""
        weight = max(rows, characters // _CHARACTERS_LIKE_A_ROW) if rows > _FEW_ROWS else 0
        if self._limited and weight > MOST_ROWS_LOCKED:
            raise Large

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A savepoint: if the block raises, its writes are rolled back and forgotten."""
        self.session.flush()
        mark = len(self._seen)
        try:
            with self.session.begin_nested():
                yield
        except Exception:
            del self._seen[mark:]
            self._first_seen = {row: at for row, at in self._first_seen.items() if at < mark}
            raise

    def created(self, row: Tracked) -> None:
        after = snapshot(row)
        inspect(row).info.clear()
        if not self.keep_bodies:
            after |= {name: digest(after[name]) for name in TABLES[row.__tablename__].hashed}
        self._note(Delta(row.__tablename__, row.id, None, after))

    def updated(self, row: Tracked, before: Values) -> None:
        """`before` holds the fields that differ."""
        if before:
            before["version"] = row.version
            row.version += (row.__tablename__, row.id) not in self._first_seen
            if hasattr(row, "updated_at"):
                before["updated_at"] = encode(row.updated_at)
                row.updated_at = clock.now()
            context = snapshot(row, context_of(row.__tablename__))
            self._note(Delta(row.__tablename__, row.id, before, snapshot(row, before), context))

    def deleted(self, row: Tracked) -> None:
        self._note(Delta(row.__tablename__, row.id, snapshot(row) | _old_values(row), None))

    def _note(self, delta: Delta) -> None:
        self._first_seen.setdefault(delta.key, len(self._seen))
        self._seen.append(delta)
        if self._limited:
            self._characters += characters_in((delta.after or delta.before or {}).values())
            self.expect(len(self._seen), self._characters)


def characters_in(values: Iterable[Any]) -> int:
    return sum(len(value) for value in values if isinstance(value, str))


def _old_values(row: Tracked) -> Values:
    state = inspect(row)
    old = {name: state.info.pop(name) for name in row.set_fields if name in state.info}
    for name in columns_of(row.__tablename__):
        if name in state.committed_state and (history := state.attrs[name].history).added:
            old[name] = encode(history.deleted[0]) if history.deleted else None
    return {name: value for name, value in old.items() if value != encode(getattr(row, name))}


def _tracked(session: Session, rows: Any) -> Iterator[tuple[Recorder, Tracked]]:
    for row in rows:
        if isinstance(row, Tracked):
            if "recorder" not in session.info:
                raise RuntimeError(f"{row.__tablename__} can be written only inside a change")
            yield session.info["recorder"], row


@event.listens_for(Session, "before_flush")
def _before_flush(session: Session, _context: Any, _instances: Any) -> None:
    for recorder, row in _tracked(session, session.dirty):
        recorder.updated(row, _old_values(row))
    for recorder, row in _tracked(session, session.deleted):
        recorder.deleted(row)


@event.listens_for(Session, "after_flush")
def _after_flush(session: Session, _context: Any) -> None:
    for recorder, row in _tracked(session, session.new):  # only now do they have ids
        recorder.created(row)


@event.listens_for(Session, "do_orm_execute")
def _refuse_bulk_sql(state: ORMExecuteState) -> None:
    writes = state.is_insert or state.is_update or state.is_delete
    if writes and any(issubclass(mapper.class_, Tracked) for mapper in state.all_mappers):
        raise RuntimeError("Bulk SQL on blog data would bypass the log")
