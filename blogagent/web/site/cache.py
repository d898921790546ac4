"""Finished pages, kept in the process but checked against the database on every request.

When the blog has moved on, the log says which subjects moved, and only the pages that show one are dropped.
So a replica needs no word from the others.
"""

import asyncio
import sqlite3
from collections.abc import Hashable, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from cachetools import Cache, LRUCache

from blogagent import limits
from blogagent.db import Database
from blogagent.services.site import editions
from blogagent.services.site.editions import Edition
from blogagent.web.site.replies import Reply

_ROOM = 64 * limits.MB
_OVERHEAD = 4096  # a reply's headers
_SUBJECT_BYTES = 100


class _Page(NamedTuple):
    reply: Reply
    subjects: Set[str]
    size: int


class PageCache:
    """Used only from the event loop, so it needs no lock."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._pages: LRUCache[Hashable, _Page] = LRUCache(_ROOM, lambda page: page.size)
        self._edition: Edition | None = None
        # Reading SQLite's log never waits for a writer, and takes far less than a hop to a thread does.
        self._sqlite = sqlite3.connect(str(db.url.database), timeout=0) if db.is_sqlite else None
        self._numbers: tuple[int, int] | None = None
        self._postgres: Any = None
        self._asking = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)  # its own, so that readers never queue behind waiting writes
        self._next_answer: asyncio.Task[Edition] | None = None

    async def refresh(self) -> Edition:
        """Drops what is out of date. Every request calls it first."""
        if self._sqlite and self._edition:
            with suppress(sqlite3.OperationalError):  # busy after all, so wait in a thread
                if self._edition.is_current(self._numbers or self._read_numbers(self._sqlite)):
                    return self._edition
        # Requests share a query, but only one that starts after they arrived.
        self._next_answer = self._next_answer or asyncio.create_task(self._ask())
        return await asyncio.shield(self._next_answer)

    def get(self, key: Hashable) -> Reply | None:
        page = self._pages.get(key)
        return page.reply if page else None

    def put(self, key: Hashable, edition: Edition, reply: Reply, subjects: Set[str]) -> None:
        """`edition` was current when the page was begun. If it is not now, the page may be stale."""
        size = reply.size + len(repr(key)) + len(subjects) * _SUBJECT_BYTES + _OVERHEAD
        if edition is self._edition and size <= _ROOM // 4:
            self._pages[key] = _Page(reply, subjects, size)

    def close(self) -> None:
        self._thread.shutdown()
        if self._sqlite:
            self._sqlite.close()
        self._drop_postgres()

    def _read_numbers(self, sqlite: sqlite3.Connection) -> tuple[int, int]:
        """Requests that are ready to run arrived before this, so they alone share the answer."""
        numbers: tuple[int, int] = sqlite.execute(editions.NUMBERS).fetchall()[0]
        self._numbers = numbers
        asyncio.get_running_loop().call_soon(setattr, self, "_numbers", None)
        return numbers

    async def _ask(self) -> Edition:
        async with self._asking:
            self._next_answer = None
            if self._edition and not self._sqlite and self._edition.is_current(await self._ask_postgres()):
                return self._edition
            edition, moved = await asyncio.get_running_loop().run_in_executor(self._thread, self._read)
            for key in list(self._pages) if moved else ():
                page = Cache.__getitem__(self._pages, key)  # without counting it as used
                if not moved.isdisjoint(page.subjects):
                    del self._pages[key]
            self._edition = edition
            return edition

    async def _ask_postgres(self) -> tuple[int, int] | None:
        """One round trip and no thread, where a transaction takes four. If it fails, `_read` says why."""
        try:
            self._postgres = self._postgres or (await self._db.awaitable_connection()).cursor()
            await self._postgres.execute(editions.NUMBERS, prepare=True)
            numbers: tuple[int, int] = await self._postgres.fetchone()
        except self._db.engine.dialect.loaded_dbapi.Error:
            self._drop_postgres()
            return None
        return numbers

    def _drop_postgres(self) -> None:
        if self._postgres:
            self._postgres.connection.pgconn.finish()
        self._postgres = None

    def _read(self) -> tuple[Edition, set[str]]:
        old = self._edition
        with self._db.read() as session:
            if old and old.is_current(editions.numbers(session)):
                return old, set()
            new = Edition.of(session)
            return new, editions.moved(session, old, new) if old else set()
