"""Writing stored deltas to the database: a preview that was approved, or the inverse of a change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from blogagent.models import Tracked
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.copies import to_edit
from blogagent.services.changes.declaration import TABLES, RowKey
from blogagent.services.changes.delta import Delta, decode, encode, same, snapshot
from blogagent.services.changes.structure import context_of, depth, references
from blogagent.services.changes.wording import label
from blogagent.services.rows import chunks, load
from blogagent.text import listed

# Given a delta and its row as it stands, why the delta must not be written, if it must not.
Check = Callable[[Delta, Tracked], str | None]
_IN_USE = "is now in use"
_CLASH = "would take an address, slug or name that is now in use, or needs a row that is gone"


def replay(recorder: Recorder, deltas: Sequence[Delta], check: Check | None = None) -> list[str]:
    """Write each delta that can be written, and say what stopped each of the others."""
    writer = _Writer(recorder, check)
    waiting = list(deltas)
    # One write may need a slug that another frees, so those that clash are tried again.
    while (clashing := writer.write(waiting)) and len(clashing) < len(waiting):
        waiting = clashing
    stopped = writer.stopped + [(delta, _CLASH if delta.after else _IN_USE) for delta in clashing]
    if not all(TABLES[delta.table].incidental for delta in deltas):
        stopped = [(d, why) for d, why in stopped if d.after or not TABLES[d.table].incidental]
    return [f"{label(delta)} {why}" for delta, why in stopped]


def overwrites(delta: Delta, row: Tracked) -> str | None:
    """Only later work that would be lost counts. Sets are written member by member, so they lose none."""
    names = [name for name in delta.fields if delta.action == "delete" or name not in row.set_fields]
    if delta.action == "update" and all(encode(getattr(row, name)) == delta.now(name) for name in names):
        return None  # it is already so
    moved = [name for name in names if not same(encode(getattr(row, name)), delta.was(name))]
    return changed_since(delta.table, moved) if moved else None


def changed_since(table: str, fields: Sequence[str]) -> str:
    named = [name for name in fields if name not in TABLES[table].hidden] or fields
    return f"has had its {listed([TABLES[table].field_name(name) for name in named])} changed since"


def _step(delta: Delta) -> tuple[bool, int, str, str]:
    deleting = delta.action == "delete"
    return deleting, -depth(delta.table) if deleting else depth(delta.table), delta.table, delta.action


@dataclass
class _Writer:
    recorder: Recorder
    check: Check | None
    stopped: list[tuple[Delta, str]] = field(default_factory=list)
    stand_ins: dict[RowKey, int] = field(default_factory=dict)  # for new rows that someone has made meanwhile

    def write(self, deltas: Sequence[Delta]) -> list[Delta]:
        """Returns those that the database's constraints refused."""
        clashing = []
        for (deleting, *_), step in groupby(sorted(deltas, key=_step), key=_step):
            group = sorted(step, key=lambda delta: delta.id, reverse=deleting)
            for chunk in chunks(self._unused(group) if deleting else group):
                clashing += self._write_together(chunk)
        return clashing

    def _unused(self, deltas: list[Delta]) -> list[Delta]:
        used = TABLES[deltas[0].table].in_use(self.recorder.session, deltas)
        self.stopped += [(delta, used[delta.id]) for delta in deltas if delta.id in used]
        return [delta for delta in deltas if delta.id not in used]

    def _write_together(self, deltas: Sequence[Delta]) -> list[Delta]:
        try:
            with self.recorder.attempt():
                results = [(delta, self._write_one(delta, row)) for delta, row in self._with_rows(deltas)]
        except IntegrityError:
            return [d for one in deltas for d in self._write_together([one])] if deltas[1:] else [*deltas]
        self.stopped += [(delta, why) for delta, why in results if why]
        return []

    def _with_rows(self, deltas: Sequence[Delta]) -> Iterator[tuple[Delta, Tracked | None]]:
        left, read = {delta.id: delta for delta in deltas}, to_edit if deltas[0].action == "update" else load
        rows = read(self.recorder.session, TABLES[deltas[0].table].model, list(left))
        # Deletions keep their order, since a later row may refer to an earlier one.
        for row in list(rows)[::-1] if deltas[0].action == "delete" else rows:
            yield left.pop(row.id), row
        yield from ((delta, None) for delta in left.values())

    def _write_one(self, delta: Delta, row: Tracked | None) -> str | None:
        table, session = TABLES[delta.table], self.recorder.session
        if delta.action == "create":
            if row is not None:
                return "exists already"
            if self._has_stand_in(delta):
                return None
            session.add(row := table.model(id=delta.id, version=delta.now("version") + 1))
        elif row is None:
            return "no longer exists" if delta.after else None
        else:
            delta.context = snapshot(row, context_of(delta.table))
            if why := overwrites(delta, row) or (self.check and self.check(delta, row)):
                return why
            if delta.action == "delete":
                session.delete(row)
                return None
        for name in delta.fields:
            value = self._value(delta, name)
            if name in row.set_fields:
                old, new = set(delta.was(name) or ()), set(value)
                value = set(getattr(row, name)) - (old - new) | (new - old)
            setattr(row, name, value)
        table.after_replay(session, row)
        return None

    def _has_stand_in(self, delta: Delta) -> bool:
        model, key = TABLES[delta.table].model, TABLES[delta.table].natural_key
        if twin := key and self.recorder.session.scalar(select(model.id).filter_by(**{key: delta.now(key)})):
            self.stand_ins[delta.key] = twin
        return bool(twin)

    def _value(self, delta: Delta, name: str) -> Any:
        value = decode(delta.table, name, delta.now(name))
        if not (target := references(delta.table).get(name)):
            return value
        if isinstance(value, list):
            return [self.stand_ins.get((target, row_id), row_id) for row_id in value]
        return self.stand_ins.get((target, value), value)
