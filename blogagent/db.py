"""The database: connections, the two kinds of transaction, and migrations."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from blogagent.errors import InDoubt, Invalid, Unavailable
from blogagent.limits import LOCK_WAIT_SECONDS, WAITING_WRITES
from blogagent.text import clip

# Not Alembic's default name, so that another program's version table is never taken for ours.
VERSION_TABLE = "blogagent_version"
# The keepalives notice, within half a minute, a server that vanished without closing its connections.
_POSTGRES_OPTIONS = {
    "connect_timeout": 5,
    "client_encoding": "utf8",
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
_BUSY = f"Another write has held the blog for more than {LOCK_WAIT_SECONDS} s. Try again shortly."
_IN_DOUBT = "The database went away just as this was being saved. Check whether it was before you repeat it."


class Database:
    def __init__(self, url: str, called: str = "BLOGAGENT_DATABASE_URL") -> None:
        """`called` is how errors name the place where the address was given."""
        self.url, self._called = _parse(url, called), called
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = self._engine(pool_size=8)
        # Writers queue here, so that waiting for the database's lock takes one connection, not all.
        self._mutex = threading.Lock()
        self._places = threading.Semaphore(WAITING_WRITES)
        self.while_waiting: Callable[[], AbstractContextManager[None]] = nullcontext
        self.has_background = False  # a thread does what changes put off, so their callers need not

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A transaction that sees one state of the blog and writes nothing."""
        with self._connect() as connection, Session(connection, info={"reading": self}) as session:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            yield session
            if not self.is_sqlite:  # it wrote nothing, but a rollback would drop the prepared statements
                connection.exec_driver_sql("COMMIT")

    def read_anew(self, session: Session) -> None:
        """Moves a reading transaction on to the latest state."""
        for statement in ("COMMIT", "BEGIN") if self.is_sqlite else ("COMMIT AND CHAIN",):
            session.connection().exec_driver_sql(statement)
        session.expire_all()

    @contextmanager
    def write(self, scope: str = "blog", wait: float | None = None) -> Iterator[Session]:
        """A transaction that takes the write lock before its first read, and commits unless it raises.

        Writes that touch no blog data name a narrower `scope`, and on PostgreSQL then wait only for
        writes of the same scope. One that can as well be made later gives the seconds that it will `wait`.
        """
        wait = LOCK_WAIT_SECONDS if wait is None else wait
        queue = self._queue(wait) if self.is_sqlite or scope == "blog" else nullcontext()
        with queue, self._connect() as connection:
            self._lock(connection, scope, wait)
            with _committed(connection) as session:
                yield session

    @contextmanager
    def write_later(self) -> Iterator[tuple[Session, "Later"]]:
        """A transaction that starts on a snapshot, where it may write only temporary tables."""
        with self._connect() as connection, ExitStack() as locked:
            connection.detach()  # so that its temporary tables go with it
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA wal_autocheckpoint=0")  # which would run inside the queue
                connection.exec_driver_sql("PRAGMA cache_size=-32000")  # kilobytes, which hold the indexes
                connection.exec_driver_sql("BEGIN")
            else:
                # A prepared statement would go on reading the table that its names meant at first.
                connection.connection.dbapi_connection.prepare_threshold = None  # type: ignore[union-attr]
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            with _committed(connection) as session:
                yield session, Later(self, connection, locked)
            locked.close()
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA main.wal_checkpoint(PASSIVE)")

    @contextmanager
    def glance(self) -> Iterator[Connection]:
        """For many small reads with no transaction open between them. Each sees the blog as it is then."""
        with self._connect() as connection:
            yield connection if self.is_sqlite else connection.execution_options(isolation_level="AUTOCOMMIT")

    def flush_log(self) -> None:
        """SQLite's write-ahead log keeps old copies of pages. A long read can keep this from emptying it."""
        if self.is_sqlite:
            with closing(sqlite3.connect(str(self), timeout=2)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def migrate(self) -> None:
        """Bring the schema up to date, or refuse a database that is not ours to change."""
        # Revisions are numbered, so that a blog that is up to date opens without loading Alembic.
        known = [path.name.partition("_")[0] for path in _migrations().glob("versions/*.py")]
        try:
            with self.read() as session:
                if self._revision(session.connection(), known) == max(known, key=int):
                    return
            # Turning on SQLite's write-ahead log fails at once, without waiting, if two do it together.
            with FileLock(f"{self.url.database}.lock") if self.is_sqlite else nullcontext():
                if self.is_sqlite:
                    with self._connect() as connection:
                        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                with self.write() as session:
                    self._revision(session.connection(), known)
                    _upgrade(session.connection())
        except DatabaseError as error:
            raise Invalid(f"{self} cannot be used: {clip(str(error.orig), 200)}") from error

    def separate_engine(self) -> Engine:
        """For a library that opens its own transactions, and must not use up the requests' connections."""
        return self._engine(pool_size=2, isolation_level="IMMEDIATE")

    async def awaitable_connection(self) -> Any:
        """To PostgreSQL, outside the pool and without transactions, for the event loop's own use."""
        _, given = self.engine.dialect.create_connect_args(self.url)
        driver = self.engine.dialect.loaded_dbapi
        return await driver.AsyncConnection.connect(**{**given, **_POSTGRES_OPTIONS}, autocommit=True)

    def close(self) -> None:
        close_engine(self.engine)

    def __str__(self) -> str:
        return str(self.url.database) if self.is_sqlite else str(self.url.set(query={}))

    def _engine(self, pool_size: int, isolation_level: str | None = None) -> Engine:
        sqlite_options = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": isolation_level}
        engine = create_engine(
            self.url,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            hide_parameters=True,  # errors are logged, and parameters hold people's text
            pool_size=pool_size,
            max_overflow=8,
            pool_timeout=LOCK_WAIT_SECONDS,
            pool_pre_ping=not self.is_sqlite,
            connect_args=sqlite_options if self.is_sqlite else _POSTGRES_OPTIONS,
        )
        if self.is_sqlite:
            event.listen(engine, "connect", _configure_sqlite)
        return engine

    def _revision(self, connection: Connection, known: list[str]) -> str | None:
        tables = inspect(connection).get_table_names()
        if VERSION_TABLE not in tables:
            if tables:
                raise Invalid(
                    f"{self} holds another program's tables ({', '.join(tables[:3])}) and was left "
                    f"untouched. Point {self._called} at an empty database."
                )
            return None
        revision = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
        if revision is not None and revision not in known:
            raise Invalid(f"{self} was made by a newer blogagent and was left untouched. Upgrade blogagent.")
        return revision

    @contextmanager
    def _queue(self, wait: float) -> Iterator[None]:
        if not self._mutex.acquire(blocking=False):
            self._wait(wait)
        try:
            yield
        finally:
            self._mutex.release()

    def _wait(self, seconds: float) -> None:
        if not self._places.acquire(blocking=False):
            raise Unavailable(f"{WAITING_WRITES} writes are waiting already. Try again shortly.")
        try:
            with self.while_waiting():
                if not self._mutex.acquire(timeout=seconds):
                    raise Unavailable(_BUSY)
        finally:
            self._places.release()

    def _lock(self, connection: Connection, scope: str, wait: float) -> None:
        if not self.is_sqlite:
            connection.exec_driver_sql(
                f"SET LOCAL lock_timeout = '{wait}s'; "
                f"SELECT pg_advisory_xact_lock({zlib.crc32(scope.encode())})"
            )
        elif wait == LOCK_WAIT_SECONDS:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={wait * 1000:.0f}")
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000:.0f}")

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except PoolTimeout as error:
            raise Unavailable(_BUSY) from error
        except OperationalError as error:
            cause = clip(str(error.orig), 200)
            busy = "database is locked" in cause or "lock timeout" in cause
            raise Unavailable(_BUSY if busy else f"The database cannot serve just now: {cause}") from error


@dataclass
class Later:
    """The write lock of a transaction that began without it."""

    db: Database
    connection: Connection
    held: ExitStack

    def lock(self) -> None:
        """Ends the snapshot. The lock is held until the transaction ends."""
        self.connection.exec_driver_sql("COMMIT")
        self.held.enter_context(self.db._queue(LOCK_WAIT_SECONDS))
        self.db._lock(self.connection, "blog", LOCK_WAIT_SECONDS)

    @contextmanager
    def briefly(self) -> Iterator[None]:
        """What the block writes is committed, whatever becomes of the rest."""
        self.lock()
        yield
        self.connection.exec_driver_sql("COMMIT")
        self.held.close()
        if self.db.is_sqlite:
            self.connection.exec_driver_sql("PRAGMA main.wal_checkpoint(PASSIVE)")
            self.connection.exec_driver_sql("BEGIN")


def close_engine(engine: Engine) -> None:
    """A thread that is still at work keeps its connection, which is closed when it gives it back."""
    event.listen(engine, "checkin", lambda _connection, record: record.close())
    engine.dispose()


@contextmanager
def _committed(connection: Connection) -> Iterator[Session]:
    with Session(connection, expire_on_commit=False) as session:
        yield session
        session.flush()
        try:
            connection.commit()
        except OperationalError as error:
            if error.connection_invalidated:
                raise InDoubt(_IN_DOUBT) from error
            raise


def _parse(text: str, called: str) -> URL:
    advice = "Use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise Invalid(f"{called} is not a database address. {advice}") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise Invalid(f"{called} names neither a SQLite file nor PostgreSQL. {advice}")


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # what an admin erases leaves the file too


def _upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_migrations()).replace("%", "%%"))
    command.upgrade(config, "head")


def _migrations() -> Path:
    """The wheel carries the top-level `alembic/` inside the package."""
    package = Path(__file__).parent
    return package / "migrations" if (package / "migrations").is_dir() else package.parent / "alembic"
