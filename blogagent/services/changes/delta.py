"""What happened to one row, as plain JSON values."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from typing import Any, Literal

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from blogagent.models import Base, ChangeRow, Tracked
from blogagent.models.base import Instant

Values = dict[str, Any]
BOOKKEEPING = ("version", "updated_at")  # set by the recorder, and never compared or restored


@dataclass(slots=True)
class Delta:
    table: str
    id: int
    before: Values | None  # None for a creation
    after: Values | None  # None for a deletion
    context: Values = field(default_factory=dict)  # unchanged fields that the table's rules need

    @property
    def action(self) -> Literal["create", "update", "delete"]:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    @property
    def key(self) -> tuple[str, int]:
        return self.table, self.id

    @property
    def fields(self) -> list[str]:
        return [name for name in self.after or self.before or () if name not in BOOKKEEPING]

    def changed(self, *names: str) -> bool:
        return self.before is not None and self.after is not None and not self.after.keys().isdisjoint(names)

    def was(self, name: str) -> Any:
        return None if self.before is None else self.before.get(name, self.context.get(name))

    def now(self, name: str) -> Any:
        return None if self.after is None else self.after.get(name, self.context.get(name))

    def first(self, name: str) -> Any:
        return self.now(name) if self.before is None else self.was(name)

    def last(self, name: str) -> Any:
        return self.was(name) if self.after is None else self.now(name)

    def inverse(self) -> "Delta":
        return Delta(self.table, self.id, self.after, self.before, self.context)

    def then(self, later: "Delta") -> "Delta | None":
        """The two as one, or None for a row that came and went."""
        if self.before is None and later.after is None:
            return None
        before = None if self.before is None else {**(later.before or {}), **self.before}
        after = None if later.after is None else {**(self.after or {}), **later.after}
        if before and after:
            kept = [name for name in after if name in BOOKKEEPING or before[name] != after[name]]
            before, after = {name: before[name] for name in kept}, {name: after[name] for name in kept}
        return Delta(self.table, self.id, before, after, later.context)


def merged(deltas: Iterable[Delta]) -> list[Delta]:
    """Given deltas in the order in which they happened, one for each row that did not come and go."""
    rows: dict[tuple[str, int], Delta] = {}
    for delta in deltas:
        earlier = rows.pop(delta.key, None)
        if both := earlier.then(delta) if earlier else delta:
            rows[delta.key] = both
    return list(rows.values())


def stored_deltas(
    session: Session, change_id: int, *where: ColumnElement[bool], limit: int | None = None, start: int = 0
) -> list[Delta]:
    """They come without their context."""
    query = select(ChangeRow.table_name, ChangeRow.row_id, ChangeRow.before, ChangeRow.after)
    query = query.where(ChangeRow.change_id == change_id, *where)
    query = query.order_by(ChangeRow.table_name, ChangeRow.row_id).limit(limit).offset(start or None)
    return [Delta(*row) for row in session.execute(query.execution_options(yield_per=250))]


@cache
def columns_of(table: str) -> tuple[str, ...]:
    return tuple(c.name for c in Base.metadata.tables[table].columns if c.name != "id" and not c.computed)


def snapshot(row: Tracked, fields: Iterable[str] | None = None) -> Values:
    fields = columns_of(row.__tablename__) + row.set_fields if fields is None else fields
    return {name: encode(getattr(row, name)) for name in fields}


def encode(value: Any) -> Any:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value


def decode(table: str, name: str, value: Any) -> Any:
    column = Base.metadata.tables[table].columns.get(name)
    is_time = column is not None and isinstance(column.type, Instant)
    return datetime.fromisoformat(value) if is_time and value else value


def digest(content: str) -> Values:
    """Stands in the log for the long text of a new row, which the row itself holds."""
    return {"sha256": sha256(content.encode()).hexdigest()}


def same(current: Any, logged: Any) -> bool:
    return bool(
        (digest(current) if isinstance(current, str) and isinstance(logged, dict) else current) == logged
    )
