"""Finished pages, kept in the process but checked against the database on every request.

A page changes only when the generation rises, with a public change or new related posts, or when a scheduled
post falls due. So a replica needs no word from the others to know that its copy is stale.
"""

import asyncio
import sqlite3
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cachetools import LRUCache
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.db import Database
from blogagent.services.changes import site_generation
from blogagent.services.posts.passages import related
from blogagent.services.site.public import next_publication
from blogagent.web.site.replies import Reply

_ROOM = 64 * limits.MB
# `_generation_in`, without the cost of SQLAlchemy.
_GENERATION = (
    "SELECT (SELECT max(sequence) FROM changes WHERE public = true) + coalesce(max(number), 0) "
    "FROM related_edition"
)
_OVERHEAD = 4096  # a reply's headers


@dataclass(frozen=True)
class Edition:
    """The state of the blog that a page was made from."""

    generation: int
    since: datetime
    until: datetime | None

    @classmethod
    def of(cls, session: Session) -> "Edition":
        """Call it before reading the page, so that a post that falls due in between expires the page."""
        return cls(_generation_in(session), clock.now(), next_publication(session))

    def is_current(self, latest: int) -> bool:
        now = clock.now()
        return latest == self.generation and self.since <= now and (self.until is None or now < self.until)


class PageCache:
    """Used only from the event loop, so it needs no lock."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._pages: LRUCache[Hashable, tuple[Edition, Reply, int]] = LRUCache(_ROOM, lambda page: page[2])
        # Reading SQLite's log never waits for a writer, and takes far less than a hop to a thread does.
        self._sqlite = sqlite3.connect(str(db.url.database), timeout=0) if db.is_sqlite else None
        self._postgres: Any = None
        self._asking = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)  # its own, so that readers never queue behind waiting writes
        self._next_answer: asyncio.Task[int] | None = None

    async def get(self, *keys: Hashable) -> Reply | None:
        """The page under the first of the keys that has a current one."""
        for key in keys:
            if page := self._pages.get(key):
                if page[0].is_current(await self._generation()):
                    return page[1]
                self._pages.pop(key, None)
        return None

    def put(self, key: Hashable, edition: Edition, reply: Reply) -> None:
        if (size := len(reply.body) + len(repr(key)) + _OVERHEAD) <= _ROOM // 4:
            self._pages[key] = edition, reply, size

    def close(self) -> None:
        self._thread.shutdown()
        if connection := self._sqlite or self._postgres:
            connection.close()

    async def _generation(self) -> int:
        if self._sqlite:
            with suppress(sqlite3.OperationalError):  # busy after all, so wait in a thread
                return int(self._sqlite.execute(_GENERATION).fetchall()[0][0])
        # Requests share a query, but only one that starts after they arrived.
        self._next_answer = self._next_answer or asyncio.create_task(self._ask())
        return await asyncio.shield(self._next_answer)

    async def _ask(self) -> int:
        async with self._asking:
            self._next_answer = None
            return await asyncio.get_running_loop().run_in_executor(self._thread, self._read)

    def _read(self) -> int:
        """On PostgreSQL, one round trip on a connection of its own, where a transaction takes four."""
        if self._postgres:
            with suppress(self._db.engine.dialect.loaded_dbapi.Error):
                return int(self._postgres.execute(_GENERATION).fetchall()[0][0])
            self._postgres.close()
            self._postgres = None
        with self._db.read() as session:  # which reports a database that is away
            if not self._db.is_sqlite:
                spare = self._db.engine.raw_connection()
                connection: Any = spare.driver_connection
                spare.detach()
                connection.autocommit = True
                self._postgres = connection
            return _generation_in(session)


def _generation_in(session: Session) -> int:
    return site_generation(session) + related.edition(session)
