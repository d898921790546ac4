"""Doing what changes have put off, a slice at a time, holding the write lock only to store each slice."""

import math
import threading
import time
from collections.abc import Callable

from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.services.changes.declaration import TABLES
from blogagent.services.rows import Writing

_WAITING_READS = threading.Semaphore(4)  # each holds a connection, and needs a second
_ONE_SLICE = threading.Lock()  # or threads would all work out the same one


class Behind(Unavailable):
    """What was asked for depends on work that a change has put off."""


def catch_up(db: Database, seconds: float = math.inf, lock_wait: float | None = None) -> bool:
    """Whether nothing is left."""

    def next_slice(session: Session) -> Writing | None:
        return next(filter(None, (table.catch_up(session) for table in TABLES.values())), None)

    return work_off(db, next_slice, seconds, lock_wait)


def catch_up_within(session: Session) -> None:
    """A reading session waits, and then sees the blog as it is. One that holds the write lock cannot."""
    db: Database | None = session.info.get("reading")
    if db and _WAITING_READS.acquire(blocking=False):
        try:
            catch_up(db, limits.INDEX_WAIT_SECONDS)
        finally:
            _WAITING_READS.release()
        db.read_anew(session)


def work_off(
    db: Database,
    next_slice: Callable[[Session], Writing | None],
    seconds: float = math.inf,
    lock_wait: float | None = None,
) -> bool:
    """Whether it got to the end in that time."""
    stop = time.monotonic() + seconds
    while time.monotonic() < stop:
        if not _ONE_SLICE.acquire(timeout=0.1):
            continue
        try:
            with db.read() as session:
                write = next_slice(session)
            if write is None:
                return True
            with db.write(wait=lock_wait) as session:
                write(session)
        finally:
            _ONE_SLICE.release()
    return False
