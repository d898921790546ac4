"""Copying a whole blog into another database, of either kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, LargeBinary, Row, Table, func, inspect, select, table, text
from sqlalchemy.exc import DatabaseError

from blogagent.db import VERSION_TABLE, Database
from blogagent.errors import Conflict, Invalid, NotFound
from blogagent.models import Base, Site
from blogagent.services.changes import catch_up, generation
from blogagent.services.posts import backlog
from blogagent.text import clip


@dataclass(frozen=True)
class Copied:
    rows: dict[str, int]  # by table
    is_behind: bool  # the blog was changed while it was being copied


def copy_database(source: Database, target: Database) -> Copied:
    """The copy is of one instant, and is committed only once every row has been read back and compared."""
    if not _holds_blog(source):
        raise NotFound(
            f"There is no blog at {source}. Run this in its folder, or set BLOGAGENT_DATABASE_URL."
        )
    taken = Conflict(f"{target} holds a blog already, and was left untouched. Name an empty database.")
    if _holds_blog(target):  # before migrating, which would upgrade that blog
        raise taken
    source.migrate()
    target.migrate()
    with source.read() as reading, target.write() as writing:
        old, new = reading.connection(), writing.connection()
        if _is_founded(new):  # by a server that has started since
            raise taken
        copied_at = generation(reading)
        rows = {each.name: _copy_table(old, new, each) for each in Base.metadata.sorted_tables}
        backlog.follow(writing)
        if not target.is_sqlite:
            new.exec_driver_sql("ANALYZE")  # or the first queries are planned for empty tables
    catch_up(target)
    with source.read() as reading:
        return Copied(rows, generation(reading) != copied_at)


def _holds_blog(db: Database) -> bool:
    if db.is_sqlite and not Path(str(db)).is_file():  # connecting would create it
        return False
    try:
        with db.read() as session:
            return _is_founded(session.connection())
    except DatabaseError as error:
        raise Invalid(f"{db} cannot be used: {clip(str(error.orig), 200)}") from error


def _is_founded(connection: Connection) -> bool:
    is_ours = inspect(connection).has_table(VERSION_TABLE)
    return is_ours and bool(connection.scalar(select(func.count()).select_from(table(Site.__tablename__))))


def _copy_table(old: Connection, new: Connection, copied: Table) -> int:
    given = [column.name for column in copied.columns if column.computed is None]
    count = digest = 0
    for batch in _batches(old, copied):
        try:
            new.execute(copied.insert(), [{name: row._mapping[name] for name in given} for row in batch])
        except DatabaseError as error:
            cause = clip(str(error.orig), 200)
            raise Invalid(
                f"Nothing was copied, because a row of {copied.name} was refused: {cause}"
            ) from error
        count, digest = count + len(batch), digest + _digest(batch)
    if sum(map(_digest, _batches(new, copied))) != digest:
        raise Invalid(f"Nothing was copied, because {copied.name} did not read back as it was written.")
    if (numbered := copied.autoincrement_column) is not None:
        highest = old.scalar(select(func.max(numbered))) or 0
        _set_counter(new, copied.name, numbered.name, max(highest, _counter(old, copied.name, numbered.name)))
    return count


def _batches(connection: Connection, read: Table) -> Iterator[Sequence[Row[Any]]]:
    size = 4 if any(isinstance(column.type, LargeBinary) for column in read.columns) else 200
    query = select(read).order_by(*read.primary_key.columns).execution_options(yield_per=size)
    with connection.execute(query) as rows:
        yield from rows.partitions()


def _digest(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the two databases sort text differently."""
    return sum(int.from_bytes(sha256(repr(tuple(row)).encode()).digest()) for row in rows)


def _counter(connection: Connection, name: str, column: str) -> int:
    """The last id given out. The log and waiting previews name ids that no row has."""
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :name"
        if connection.dialect.name == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, :column)::regclass)"
    )
    return connection.scalar(text(query), {"name": name, "column": column}) or 0


def _set_counter(connection: Connection, name: str, column: str, last: int) -> None:
    values = {"name": name, "column": column, "last": last}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    elif last:
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:name, :column), :last)"), values)
