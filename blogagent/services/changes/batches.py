"""Writing many rows that have the same fields.

SQLite is fastest when it repeats one statement. PostgreSQL is another process, so it gets them all in one.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ARRAY, Connection, Table, bindparam, cast, delete, func, insert, select, update

from blogagent.services.changes.delta import Values


def insert_all(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        connection.execute(insert(table), rows)
    else:
        given, _ = _given(connection, table, rows)
        connection.execute(insert(table).from_select(list(given), select(*given.values())))


def update_all(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Each row has its id."""
    if rows:
        given, repeats = _given(connection, table, rows)
        connection.execute(update(table).where(table.c.id == given.pop("id")).values(given), repeats)


def delete_all(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    if rows:
        given, repeats = _given(connection, table, rows)
        connection.execute(delete(table).where(*(table.c[name] == given[name] for name in given)), repeats)


def _given(
    connection: Connection, table: Table, rows: Sequence[Values]
) -> tuple[dict[str, Any], list[Values] | None]:
    """What stands for each field in a statement, and the values to repeat the statement with, if any."""
    types = {name: table.c[name].type for name in rows[0]}
    if connection.dialect.name == "sqlite":
        repeats = [{f"_{name}": value for name, value in row.items()} for row in rows]
        return {name: bindparam(f"_{name}", type_=types[name]) for name in types}, repeats
    arrays = [cast([row[name] for row in rows], ARRAY(types[name], dimensions=1)) for name in types]
    return dict(func.unnest(*arrays).table_valued(*types).render_derived().c.items()), None
