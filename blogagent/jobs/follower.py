"""A server's thread that indexes and renders what a large change or an upgrade has left."""

import logging
import threading

from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.services.changes import catch_up, site_generation, work_off
from blogagent.services.posts import renderings

_WORK_SECONDS, _REST_SECONDS = 0.5, 1  # by turns, so that requests keep most of the processor
_LOCK_SECONDS = 0.25
_STOP_SECONDS = 2
_AFTER_A_FAULT_SECONDS = 60
_log = logging.getLogger(__name__)


class Follower:
    def __init__(self, db: Database) -> None:
        self._db, self._rendered, self._closing = db, 0, threading.Event()
        db.has_background = True
        self._thread = threading.Thread(target=self._watch, name="follower", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """What is left waits for another replica, or the next start."""
        self._db.has_background = False
        self._closing.set()
        self._thread.join(_STOP_SECONDS)

    def _watch(self) -> None:
        while not self._closing.wait(_REST_SECONDS):
            try:
                self._work()
            except Unavailable:
                pass  # requests report a database that is busy or away
            except Exception:
                _log.exception("Posts could not be indexed or rendered")
                self._closing.wait(_AFTER_A_FAULT_SECONDS)

    def _work(self) -> None:
        if not catch_up(self._db, _WORK_SECONDS, _LOCK_SECONDS):
            return
        with self._db.read() as session:
            latest = site_generation(session)
        if latest != self._rendered and work_off(
            self._db, renderings.next_slice, _WORK_SECONDS, _LOCK_SECONDS
        ):
            self._rendered = latest
