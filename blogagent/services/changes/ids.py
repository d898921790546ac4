"""Keeping ids unique on SQLite, whose counters know only of rows that were committed to the real tables."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from sqlalchemy import inspect, text
from sqlalchemy.orm import Session

from blogagent.db import Database
from blogagent.models import Tracked
from blogagent.services.changes.delta import Delta


def keep_previewed(session: Session, deltas: Sequence[Delta]) -> None:
    """The counters were rolled back with the preview, and would give its ids to other rows."""
    if session.get_bind().dialect.name != "sqlite":
        return
    for table in {delta.table for delta in deltas if delta.action == "create"}:
        _move(session, table, "max(seq, :number)", max(delta.id for delta in deltas if delta.table == table))


class Reserver:
    """Gives ids to the rows of a workspace. If it comes to nothing, as a dry run does, they go back."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._last_unbroken: dict[str, range] = {}

    def number_new_rows(self, session: Session, *_flush: Any) -> None:
        new = [row for row in session.new if isinstance(row, Tracked) and row.id is None]
        if not (new and self._db.is_sqlite):
            return
        with self._db.write() as real:
            counts = Counter(row.__tablename__ for row in new)
            ids = {table: iter(self._take(real, table, count)) for table, count in counts.items()}
        for row in sorted(new, key=lambda row: inspect(row).insert_order):
            row.id = next(ids[row.__tablename__])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_more: object) -> None:
        if failure and self._last_unbroken:
            with self._db.write() as real:
                for table, ids in self._last_unbroken.items():
                    unused = f"seq = {ids[-1]} AND NOT EXISTS (SELECT 1 FROM {table} WHERE id >= {ids[0]})"
                    _move(real, table, f"CASE WHEN {unused} THEN :number ELSE seq END", ids[0] - 1)

    def _take(self, real: Session, table: str, count: int) -> range:
        end = _move(real, table, "seq + :number", count) + 1
        taken, earlier = range(end - count, end), self._last_unbroken.get(table)
        self._last_unbroken[table] = (
            range(earlier.start, end) if earlier and earlier.stop == taken[0] else taken
        )
        return taken


def _move(session: Session, table: str, to: str, number: int) -> int:
    counters, values = "main.sqlite_sequence", {"table": table, "number": number}
    first = f"INSERT INTO {counters} SELECT :table, 0 WHERE :table NOT IN (SELECT name FROM {counters})"
    session.execute(text(first), values)
    moved = session.execute(
        text(f"UPDATE {counters} SET seq = {to} WHERE name = :table RETURNING seq"), values
    )
    return int(moved.scalar_one())
