"""The thread that starts jobs and holds their leases, and the life of one job."""

import logging
import pkgutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Session

from blogagent import logs
from blogagent.errors import BlogError, Unavailable
from blogagent.jobs import leases
from blogagent.jobs.kinds import KINDS
from blogagent.jobs.run import Host, Run, Stopped
from blogagent.models import Job, JobStatus
from blogagent.services.rows import exists
from blogagent.services.upkeep import imports, jobs

if TYPE_CHECKING:
    from blogagent.jobs.workflows import Workflows

POLL_SECONDS = 1
REST_SECONDS = 60  # how often DBOS's records are pruned, and how long it stays up with nothing to run
_LOCK_SECONDS = 0.25  # a lease or a count that cannot be written now is written a second later
_STOP_SECONDS = 2  # that steps get to end at shutdown
_BUG = "It met a fault in blogagent. The server's log says where."
_log = logging.getLogger(__name__)
_dbos = threading.Lock()  # held by the runner that has launched it, since it is one to a process


class Runner:
    def __init__(self, host: Host, only: ColumnElement[bool] | None = None) -> None:
        """A command that runs jobs takes `only` those that its user waits for."""
        self._host, self._db, self._only = host, host.db, only
        self._runs: dict[int, Run] = {}
        self._workflows: Workflows | None = None
        self._busy_at = self._pruned_at = self._uploads_at = 0.0
        self._closing, self._woken = False, threading.Event()
        self._thread = threading.Thread(target=self._watch, name="jobs", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Look for work now, and not within the second."""
        self._woken.set()

    def close(self) -> None:
        """Running jobs are handed back, for another replica or the next start to go on with at once."""
        self._closing = True
        self.wake()
        self._thread.join(_STOP_SECONDS + 3)

    def _watch(self) -> None:
        while self._pause(POLL_SECONDS):
            try:
                self._renew()
                self._start_due()
                self._prune_steps()
                self._drop_uploads()
            except Unavailable:
                pass  # requests report a database that is busy or away
            except Exception:
                _log.exception("Jobs could not be started")
                self._pause(leases.LEASE.total_seconds())
        self._hand_back()

    def _pause(self, seconds: float) -> bool:
        """Whether to go on afterwards."""
        if not self._closing:
            self._woken.wait(seconds)
            self._woken.clear()
        return not self._closing

    def _renew(self) -> None:
        for run in list(self._runs.values()):
            self._busy_at = time.monotonic()
            with suppress(Unavailable), self._held(run) as job:
                if job:
                    run.renew(job)
                else:
                    run.stop()

    def _start_due(self) -> None:
        with self._db.read() as session:
            due = leases.due(session, KINDS, set(self._runs), self._only)
        if not due or not (workflows := self._launch()):
            return
        self._busy_at = time.monotonic()
        for job_id in due:
            with self._db.write(wait=_LOCK_SECONDS) as session:
                claimed = leases.claim(session, job_id)
            if claimed:
                workflows.start(job_id)

    def _launch(self) -> "Workflows | None":
        if not self._workflows and _dbos.acquire(blocking=False):
            try:
                from blogagent.jobs.workflows import Workflows

                self._workflows, self._pruned_at = Workflows(self._db, self._execute), time.monotonic()
            except BaseException:
                _dbos.release()
                raise
        return self._workflows

    def _prune_steps(self) -> None:
        def needed() -> set[int]:
            with self._db.read() as session:
                return leases.with_steps(session)

        now = time.monotonic()
        if self._workflows and now - self._pruned_at > REST_SECONDS:
            self._pruned_at = now
            self._workflows.prune(needed)
            if now - self._busy_at > REST_SECONDS and self._is_idle():
                self._close_workflows()

    def _is_idle(self) -> bool:
        """A job that was claimed is not among the runs until its thread has taken it up."""
        with self._db.read() as session:
            return not exists(session, Job, Job.status == "running") and not self._runs

    def _drop_uploads(self) -> None:
        """Uploads that no job needs any more: a piece each second, while there are any."""
        if time.monotonic() < self._uploads_at:
            return
        with self._db.read() as session:
            if not imports.any_to_drop(session):
                self._uploads_at = time.monotonic() + REST_SECONDS
                return
        with self._db.write(wait=_LOCK_SECONDS) as session:
            imports.drop_some(session)

    def _close_workflows(self) -> None:
        if workflows := self._workflows:
            self._workflows = None
            try:
                workflows.close()
            finally:
                _dbos.release()

    def _hand_back(self) -> None:
        runs, deadline = list(self._runs.values()), time.monotonic() + _STOP_SECONDS
        for run in runs:
            run.stop()
        while self._runs and time.monotonic() < deadline:
            time.sleep(0.01)
        for run in runs:
            with suppress(Unavailable), self._held(run) as job:
                if job:
                    run.renew(job)
                    job.lease_until = job.seconds_left = job.run_at = None
                    job.doing, job.attempt = "", job.attempt + 1
        self._close_workflows()

    def _execute(self, job_id: int) -> None:
        """The body of a workflow. Leaving it by `Stopped` keeps its steps for whoever goes on."""
        from blogagent.jobs.workflows import record

        with self._write_or_stop() as session:
            if self._closing or (job := leases.take_up(session, job_id)) is None:
                raise Stopped
            if jobs.change_of(session, job):  # its process died between making that and ending it
                jobs.end(session, job, "done", job.report)
                return
        run = self._runs[job_id] = Run(self._host, job, record)
        if self._closing:  # the runs may have been stopped before this one was among them
            run.stop()
        try:
            with logs.bound(job=str(job_id)):
                status = _outcome(job.kind, run)
                self._end(run, status)
                _log.info("job", extra=logs.fields(kind=job.kind, status=status, done=run.done))
        finally:
            if self._runs.get(job_id) is run:
                del self._runs[job_id]
            self._uploads_at = 0
            self.wake()

    def _end(self, run: Run, status: JobStatus) -> None:
        with self._write_or_stop() as session:
            if (job := leases.held(session, run.id, run.attempt)) is None:
                raise Stopped
            job.done, job.total = run.done, run.total
            jobs.end(session, job, status, run.report)

    @contextmanager
    def _held(self, run: Run) -> Iterator[Job | None]:
        with self._db.write(f"job {run.id}", _LOCK_SECONDS) as session:
            yield leases.held(session, run.id, run.attempt)

    @contextmanager
    def _write_or_stop(self) -> Iterator[Session]:
        """If the database is away, the lease runs out and the job is taken up again."""
        try:
            with self._db.write() as session:
                yield session
        except Unavailable:
            raise Stopped from None


def _outcome(kind: str, run: Run) -> JobStatus:
    try:
        pkgutil.resolve_name(KINDS[kind])(run)
    except BlogError as error:
        run.report = str(error)
    except Exception:
        run.check()  # DBOS may have been closed under it
        _log.exception("A job failed")
        run.report = _BUG
    else:
        return "done"
    return "failed"
