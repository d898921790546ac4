"""Temporary copies of tables, in which a large change is made while others go on writing.

A temporary table hides the real one of its name, in both databases, and writing it takes no lock. So services
run there as they do anywhere. What then differs from the real tables is written in a few statements.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import JSON, Connection, CursorResult, Table, UpdateBase, event
from sqlalchemy.schema import AddConstraint, CreateIndex, CreateTable

from blogagent.models import Base


class Workspace:
    """Its connection must be on one snapshot from the start until `compare` returns."""

    def __init__(self, connection: Connection, tables: Collection[Table]) -> None:
        """`tables` are copied at once, with the keys between them. Any other is copied when it is written."""
        self._connection, self._linked = connection, tables
        self._is_sqlite = connection.dialect.name == "sqlite"
        self._real = f'"{connection.dialect.default_schema_name}"'
        self._temporary = "temp" if self._is_sqlite else "pg_temp"
        self._changed: dict[Table, list[str]] = {}  # with the columns that differ in some row
        for table in Base.metadata.sorted_tables:
            if table in tables:
                self._copy(table)
        event.listen(connection, "before_execute", self._copy_if_written)

    def compare(self) -> None:
        """Sets aside the new, edited and deleted rows, and drops the copies, so that the real tables show."""
        event.remove(self._connection, "before_execute", self._copy_if_written)
        copies = [table for table in Base.metadata.sorted_tables if self._has_copy(table)]
        self._changed = {table: self._compare(table) for table in copies}
        for table in reversed(copies):
            self._sql(f"DROP TABLE {self._temporary}.{table.name}")

    def leave_out(self, table: Table, column: str, ids: Iterable[int]) -> None:
        numbers = ", ".join(str(int(row_id)) for row_id in ids)
        for kind in ("new", "edited", "gone"):
            self._sql(f"DELETE FROM {kind}_{table.name} WHERE {column} IN ({numbers})")

    def files(self) -> list[tuple[Table, Any]]:
        """The new rows that are named by their bytes. Alone they mean nothing, so they can go ahead."""
        tables = [table for table in self._changed if _is_by_content(table)]
        return [
            (t, key) for t in tables for key in self._sql(f"SELECT {_keys(t)[0]} FROM new_{t.name}").scalars()
        ]

    def store_ahead(self, table: Table, key: Any) -> None:
        self._insert(table, f"{_keys(table)[0]} = {'?' if self._is_sqlite else '%s'}", key)

    def write(self) -> None:
        """The new and edited rows, each before those that refer to it. Needs the write lock."""
        for table, changed in self._changed.items():
            self._insert(table)
            if changed:
                values = ", ".join(f"{name} = a.{name}" for name in changed)
                edit = f"UPDATE {table.name} AS b SET {values} FROM edited_{table.name} AS a"
                self._sql(f"{edit} WHERE {_same_row(table)}")

    def delete(self) -> None:
        """Last, when nothing refers to those rows any more."""
        for table in reversed(self._changed):
            keys = ", ".join(_keys(table))
            self._sql(f"DELETE FROM {table.name} WHERE ({keys}) IN (SELECT {keys} FROM gone_{table.name})")

    def _insert(self, table: Table, where: str = "true", *values: Any) -> None:
        names = ", ".join(_columns(table))
        if _is_by_content(table):
            where += f" AND NOT EXISTS (SELECT 1 FROM {table.name} AS b WHERE {_same_row(table)})"
        rows = f"SELECT {names} FROM new_{table.name} AS a WHERE {where}"
        self._sql(f"INSERT INTO {table.name} ({names}) {rows}", *values)

    def _copy_if_written(self, _connection: Connection, statement: Any, *_more: Any) -> None:
        if not isinstance(statement, UpdateBase):
            return
        table = Base.metadata.tables[statement.table.description]
        # The catalogue is asked, since rolling back to a savepoint takes a later copy with it.
        if table not in self._linked and not self._has_copy(table):
            self._copy(table)

    def _has_copy(self, table: Table) -> bool:
        if self._is_sqlite:
            return bool(self._sql("SELECT 1 FROM sqlite_temp_master WHERE name = ?", table.name).scalar())
        return bool(self._sql("SELECT to_regclass(%s) IS NOT NULL", f"pg_temp.{table.name}").scalar())

    def _copy(self, table: Table) -> None:
        """Other foreign keys are checked when the real tables are written."""
        linked = [key for key in table.foreign_key_constraints if key.referred_table in self._linked]
        keys = linked if table in self._linked else []
        if self._is_sqlite:
            made = CreateTable(table, include_foreign_key_constraints=keys).compile(self._connection)
            self._sql(str(made).replace("TABLE", "TEMPORARY TABLE", 1).replace(" AUTOINCREMENT", ""))
        else:
            self._sql(f"CREATE TEMPORARY TABLE {table.name} (LIKE {self._real}.{table.name} INCLUDING ALL)")
        if not _is_by_content(table):
            names = ", ".join(_columns(table))
            rows = f"SELECT {names} FROM {self._real}.{table.name}"
            self._sql(f"INSERT INTO {self._temporary}.{table.name} ({names}) {rows}")
        if self._is_sqlite:
            for index in table.indexes:
                self._connection.execute(CreateIndex(index))
        else:
            for key in keys:
                self._connection.execute(AddConstraint(key, isolate_from_table=False))
            self._sql(f"ANALYZE {table.name}")

    def _compare(self, table: Table) -> list[str]:
        name, keys, same = table.name, _keys(table), _same_row(table)
        ours, theirs = f"{self._temporary}.{name} AS a", f"{self._real}.{name} AS b"
        differs = {} if _is_by_content(table) else self._differences(table)
        both = f"FROM {ours} JOIN {theirs} ON {same}"
        counts = ", ".join(f"count(*) FILTER (WHERE {test})" for test in differs.values())
        found = self._sql(f"SELECT {counts} {both}").one() if differs else ()
        changed = [column for column, count in zip(differs, found, strict=True) if count]
        edited = " OR ".join(differs[column] for column in changed) or "false"
        may_go = "false" if _is_by_content(table) else "true"
        for kind, rows in {
            "new": f"a.* FROM {ours} WHERE NOT EXISTS (SELECT 1 FROM {theirs} WHERE {same})",
            "edited": f"{_of('a', [*keys, *changed])} {both} WHERE {edited}",
            "gone": f"{_of('b', keys)} FROM {theirs} WHERE {may_go} "
            f"AND NOT EXISTS (SELECT 1 FROM {ours} WHERE {same})",
        }.items():
            self._sql(f"CREATE TEMPORARY TABLE {kind}_{name} AS SELECT {rows}")
            self._sql(f"CREATE UNIQUE INDEX ix_{kind}_{name} ON {kind}_{name} ({', '.join(keys)})")
            self._sql(f"ANALYZE {self._temporary}.{kind}_{name}")
        return changed

    def _differences(self, table: Table) -> dict[str, str]:
        tests = {}
        for column in (c for c in table.columns if not (c.primary_key or c.computed)):
            name = f'"{column.name}"'
            cast = "::text" if isinstance(column.type, JSON) else ""  # which PostgreSQL cannot compare
            test = f"IS NOT b.{name}" if self._is_sqlite else f"{cast} IS DISTINCT FROM b.{name}{cast}"
            tests[name] = f"a.{name} {test}"
        return tests

    def _sql(self, statement: str, *values: Any) -> CursorResult[Any]:
        return self._connection.exec_driver_sql(statement, values)


def _is_by_content(table: Table) -> bool:
    """Its rows never change and may be huge, so its copy starts empty."""
    return bool(table.info.get("named_by_content"))


def _keys(table: Table) -> list[str]:
    return [f'"{column.name}"' for column in table.primary_key]


def _columns(table: Table) -> list[str]:
    return [f'"{column.name}"' for column in table.columns if not column.computed]


def _same_row(table: Table) -> str:
    return " AND ".join(f"a.{key} = b.{key}" for key in _keys(table))


def _of(alias: str, columns: Sequence[str]) -> str:
    return ", ".join(f"{alias}.{column}" for column in columns)
