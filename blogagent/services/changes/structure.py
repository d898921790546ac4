"""How tracked tables refer to one another, read from the schema and the declarations."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Column, select
from sqlalchemy.orm import Session

from blogagent.models import Base, Change, ChangeRow
from blogagent.services.changes.declaration import TABLES, RowKey, by_table
from blogagent.services.changes.delta import Delta, Values, snapshot
from blogagent.services.rows import chunks, load


@cache
def references(table: str) -> dict[str, str]:
    """The fields that hold the id, or a set of ids, of a tracked row, each with that row's table."""
    model = TABLES[table].model
    columns = {column.name: column for column in Base.metadata.tables[table].columns}
    columns |= {name: getattr(model, name).member_column for name in model.set_fields}
    targets = {name: key.column.table.name for name, column in columns.items() for key in column.foreign_keys}
    return {name: target for name, target in targets.items() if target in TABLES} | dict(TABLES[table].links)


@cache
def link_columns(table: str, set_field: str) -> tuple[Column[Any], Column[Any]]:
    """In the link table that holds a set: the column of the row's own id, and that of the members."""
    member = getattr(TABLES[table].model, set_field).member_column
    [owner] = (column for column in member.table.c if column.references(Base.metadata.tables[table].c.id))
    return owner, member


@cache
def depth(table: str) -> int:
    """A table lies deeper than those that it refers to, so its rows are made after theirs and go before."""
    return max((depth(target) + 1 for target in references(table).values() if target != table), default=0)


def referred_to(table: str, values: Values | None) -> Iterator[RowKey]:
    for name, target in references(table).items():
        value = (values or {}).get(name)
        yield from ((target, row_id) for row_id in (value if isinstance(value, list) else [value]) if row_id)


def newly_referred_to(delta: Delta) -> set[RowKey]:
    return {*referred_to(delta.table, delta.after)} - {*referred_to(delta.table, delta.before)}


@cache
def context_of(table: str) -> tuple[str, ...]:
    return (*filter(None, [TABLES[table].name_field]), *TABLES[table].context, *references(table))


def add_context(session: Session, deltas: Sequence[Delta], as_of: int | None = None) -> Sequence[Delta]:
    """The log keeps only what changed. The rest is taken from the rows: now, or as of a change's sequence."""
    for table, group in by_table(delta for delta in deltas if delta.action == "update"):
        wanted, name = {delta.id: delta for delta in group}, table.model.__tablename__
        for row in load(session, table.model, list(wanted)):
            wanted[row.id].context = snapshot(row, context_of(name))
        later = select(ChangeRow.row_id, ChangeRow.before).filter_by(table_name=name).join(Change)
        later = later.where(Change.sequence > (as_of or 0)).order_by(Change.sequence.desc())
        for chunk in chunks(list(wanted)) if as_of else ():
            for row_id, old in session.execute(later.where(ChangeRow.row_id.in_(chunk))):
                wanted[row_id].context |= {k: v for k, v in (old or {}).items() if k in context_of(name)}
    return deltas
