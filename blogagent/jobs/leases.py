"""Which process runs a job. It all lives in the job's row, so it holds across restarts and replicas."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, bindparam, or_, select
from sqlalchemy.orm import Session, aliased

from blogagent import clock, limits
from blogagent.models import Job
from blogagent.services.upkeep import jobs

LEASE = timedelta(seconds=15)  # a process that has not renewed this is taken for dead

_other = aliased(Job)
# A lane is one person's jobs of one kind, so nobody waits for someone else's.
_SAME_LANE = and_(_other.kind == Job.kind, _other.owner_id.is_not_distinct_from(Job.owner_id))
_LANE_IS_FREE = ~select(_other.id).where(_SAME_LANE, _other.status == "running").exists()
_READY = and_(Job.status == "queued", or_(Job.run_at.is_(None), Job.run_at <= bindparam("now")))
_ABANDONED = and_(Job.status == "running", or_(Job.lease_until.is_(None), Job.lease_until < bindparam("now")))
# An idle server runs this every second, and building a statement costs more than running it.
_DUE = select(Job.id, Job.kind, Job.owner_id).where((_READY & _LANE_IS_FREE) | _ABANDONED).order_by(Job.id)


def due(
    session: Session,
    kinds: Collection[str],
    running_here: Collection[int],
    only: ColumnElement[bool] | None = None,
) -> list[int]:
    """The oldest job of each lane that could run now. A kind that is unknown here is left to others."""
    found: dict[tuple[str, int | None], int] = {}
    query = _DUE if only is None else _DUE.where(only)
    for job_id, kind, owner_id in session.connection().execute(query, {"now": clock.now()}):
        if kind in kinds and job_id not in running_here:
            found.setdefault((kind, owner_id), job_id)
    return list(found.values())


def claim(session: Session, job_id: int) -> bool:
    """Whether the job is this process's to start."""
    free = _DUE.with_only_columns(Job).where(Job.id == job_id).with_for_update(skip_locked=True)
    if (job := session.scalar(free, {"now": clock.now()})) is None:
        return False
    job.crashes += job.lease_until is not None
    if job.crashes >= limits.JOB_CRASHES:
        jobs.end(session, job, "failed", f"The server stopped {job.crashes} times at the same point of it.")
        return False
    if job.status == "running":  # whatever its last process was waiting for is tried afresh
        job.run_at = None
    jobs.leave_queue(session, job)
    job.status, job.lease_until, job.seconds_left = "running", clock.now() + LEASE, None
    job.attempt += 1
    return True


def take_up(session: Session, job_id: int) -> Job | None:
    """DBOS may resume a job in another process than the one that claimed it, which then holds the lease."""
    job = session.get(Job, job_id, with_for_update=True)
    if job is None or job.status != "running":
        return None
    job.attempt, job.lease_until = job.attempt + 1, clock.now() + LEASE
    return job


def held(session: Session, job_id: int, attempt: int, *, lock: bool = True) -> Job | None:
    """The job, unless it has ended or another process has taken it up."""
    query = select(Job).filter_by(id=job_id, attempt=attempt, status="running")
    return session.scalar(query.with_for_update() if lock else query)


def with_steps(session: Session) -> set[int]:
    """The jobs whose recorded steps are needed, or whose last step may be being recorded just now."""
    return set(
        session.scalars(select(Job.id).where(jobs.UNFINISHED | (Job.finished_at > clock.now() - LEASE)))
    )
