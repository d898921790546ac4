"""What a kind of job is handed, and all that it needs: steps, transactions and progress."""

import asyncio
import json
import math
import threading
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, ParamSpec, TypeVar, cast

from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.db import Database
from blogagent.errors import TryLater
from blogagent.jobs import leases
from blogagent.models import Job
from blogagent.providers.base import Provider
from blogagent.providers.failures import ModelFailure
from blogagent.services.changes import Write, bulk_change
from blogagent.services.people.access import Actor, actor_for
from blogagent.services.rows import chunks
from blogagent.services.upkeep.jobs import change_of
from blogagent.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")
# Gives the recorded result of the step with this name, or else runs the function and records its result.
Recorder = Callable[[str, Callable[[], Any]], Any]


class Stopped(BaseException):
    """The job was cancelled or taken over, or the server is stopping. `except Exception` lets it pass."""


@dataclass(frozen=True)
class Host:
    """What the process that runs jobs lends them."""

    db: Database
    settings: Settings
    provider: Provider
    loop: asyncio.AbstractEventLoop  # the one that chat runs on, to which the model's client is bound


class Run:
    """One process's attempt at a job."""

    def __init__(self, host: Host, job: Job, record: Recorder) -> None:
        self.id, self.attempt, self.arguments = job.id, job.attempt, job.arguments
        self.turn_id, self.conversation = job.turn_id, job.conversation
        self.db, self.settings, self.provider = host.db, host.settings, host.provider
        self.report = ""  # Markdown, shown when the job ends
        self.doing = ""  # plain text, shown while it runs
        self.done = self.total = 0
        self._loop, self._job, self._record = host.loop, job, record
        self._is_replaying, self._got_further = True, False
        self._waits: list[tuple[str, datetime]] = []  # why, and until when, of each call that waits
        self._stop = threading.Event()
        self._pace_from: tuple[float, int] | None = None  # when the first step that counts began, and `done`

    def step(self, work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Call `work` and record its result, which must be JSON. After a restart, give that instead."""
        self.check()
        name = getattr(work, "func", work).__name__
        return cast(R, self._record(name, partial(self._attempt, partial(work, *args, **kwargs))))

    def each(self, items: Sequence[T], work: Callable[[Sequence[T]], R], size: int = 1) -> list[R]:
        """One step for each `size` items, counted as progress."""
        self.total += len(items)
        results = []
        for batch in chunks(items, size):
            results.append(self.step(work, batch))
            self.done += len(batch)
        return results

    def note_progress(self) -> None:
        """For a long step whose work is kept as it goes, so that earlier crashes are not held against it."""
        self._got_further = True

    def check(self) -> None:
        """Raises `Stopped` if the job is to stop. A step that takes many seconds calls it as it goes."""
        if self._stop.is_set():
            raise Stopped

    def wait_for(self, work: Coroutine[Any, Any, R]) -> R:
        """Run what calls the model. It is cancelled if the job is to stop."""
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not wait([future], timeout=0.1).done:
                self.check()
            return future.result()
        finally:
            future.cancel()

    def begin_stage(self, doing: str, total: int) -> None:
        """Count afresh, for work whose stages have different units."""
        self.doing, self.done, self.total, self._pace_from = doing, 0, total, (time.monotonic(), 0)

    def owner(self, session: Session) -> Actor:
        """With the role that they hold now."""
        assert self._job.owner_id is not None, "the blog's own jobs have no owner"
        return actor_for(session, self._job.owner_id, self._job.channel)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self.db.read() as session:
            yield session

    @contextmanager
    def write(self, scope: str = "blog") -> Iterator[Session]:
        """For what is not blog data. It commits only while the job is still this run's."""
        with self.db.write(scope) as session:
            self._forgive_crashes(self._held(session))
            yield session

    def change(self, work: Callable[[Write], str], *, by_model: bool = False, exposed: bool = False) -> Write:
        """The one change that the job ends in, as its owner's. `work` gives the report, and may run again."""

        def keep_report(session: Session, report: str) -> None:
            job = self._held(session)
            if change_of(session, job):  # its commit was in doubt, and did go through
                raise Stopped
            job.report = self.report = report

        def as_this_job(write: Write) -> None:
            write.record.turn_id = self.turn_id
            write.under_lock.append(partial(keep_report, write.session, work(write)))

        with self.read() as session:
            owner = replace(self.owner(session), by_agent=by_model, exposed=exposed)
        return bulk_change(self.db, owner, as_this_job)[0]

    @contextmanager
    def waiting(self, why: str, seconds: float) -> Iterator[None]:
        """Its progress says so meanwhile."""
        self._waits.append(told := (f"Waiting. {why}", clock.now() + timedelta(seconds=seconds)))
        try:
            yield
        finally:
            self._waits.remove(told)

    def stop(self) -> None:
        self._stop.set()

    def renew(self, job: Job) -> None:
        """Its lease, and the progress that its row shows."""
        job.lease_until = clock.now() + leases.LEASE
        self._forgive_crashes(job)
        if not self._is_replaying:
            job.done, job.total, job.seconds_left = self.done, self.total, self._seconds_left()
            job.doing, job.run_at = next(iter(self._waits), (self.doing, self._job.run_at))

    def _forgive_crashes(self, job: Job) -> None:
        if self._got_further:
            job.crashes = 0

    def _seconds_left(self) -> int | None:
        """At the pace of this run's own steps, since replayed ones take no time."""
        began, done_then = self._pace_from or (0, self.done)
        if self.done <= done_then or self._waits:
            return None
        return math.ceil(
            max(0, self.total - self.done) * (time.monotonic() - began) / (self.done - done_then)
        )

    def _attempt(self, work: Callable[[], Any]) -> Any:
        """Waits out a busy database or a rate limit, however long that takes."""
        self._is_replaying = False
        if self.total and not self._pace_from:
            self._pace_from = time.monotonic(), self.done
        while True:
            try:
                with self.read() as session:
                    if self._held(session, lock=False).owner_id:
                        self.owner(session)
                result = json.loads(json.dumps(work()))  # as a replay will give it
                self._got_further = True
                return result
            except ModelFailure:  # `JobCalls` has waited for as long as waiting can help
                raise
            except TryLater as error:
                with self.waiting(str(error), error.retry_after):
                    self._stop.wait(error.retry_after)
                self.check()

    def _held(self, session: Session, lock: bool = True) -> Job:
        if job := leases.held(session, self.id, self.attempt, lock=lock):
            return job
        raise Stopped
