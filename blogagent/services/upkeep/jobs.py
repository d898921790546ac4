"""Starting, listing, cancelling and ending jobs. They are only rows here: `blogagent.jobs` runs them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, delete, or_, select, true, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Conflict, NotFound
from blogagent.models import Change, Job, JobStatus, ReworkAnswer, Turn
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.jobs import JobOut
from blogagent.services.chat.reports import report_job
from blogagent.services.people.access import Actor
from blogagent.services.rows import cursor_number, split_page, total
from blogagent.services.schedules import next_time
from blogagent.services.site import staged_images
from blogagent.services.site.settings import zone

UNFINISHED = Job.status.in_(["queued", "running"])
_UNDER_WAY = 5
_CHANGE_ID = select(Change.id).where(Change.turn_id == Job.turn_id).limit(1).scalar_subquery()


@dataclass(frozen=True)
class JobKind:
    name: str
    title: str  # as an order, such as "Copy remote images"
    single: bool = False  # at most one is queued, and starting another gives that one


def start(
    session: Session,
    kind: JobKind,
    owner: Actor | None = None,
    arguments: Mapping[str, Any] | None = None,
    *,
    at: datetime | None = None,
    cron: str | None = None,
    slot: str | None = None,
    conversation: str | None = None,
) -> int:
    """The job is queued if and only if the session commits. Without an owner it is the blog's own.

    It begins `at` a time or as soon after as a server runs, or at every time of `cron`. Only one job is
    queued in a `slot`, by which `withdraw` finds it.
    """
    insert = sqlite.insert if session.get_bind().dialect.name == "sqlite" else postgresql.insert
    job = insert(Job).values(
        kind=kind.name,
        title=kind.title,
        slot=slot or (kind.name if kind.single else None),
        run_at=next_time(cron, zone(session), clock.now()) if cron else at,
        cron=cron,
        conversation=conversation,
        arguments=dict(arguments or {}),
        owner_id=owner and owner.id,
        channel=owner.channel if owner else "command",
        asked_in=owner and owner.turn_id,
        turn_id=uuid4().hex,
    )
    # The update locks the queued job, so that it cannot begin before this transaction's writes are visible.
    job = job.on_conflict_do_update(index_elements=[Job.slot], set_={"title": kind.title})
    return session.connection().execute(job.returning(Job.id)).scalar_one()


def withdraw(session: Session, slot: str) -> None:
    """Take the job that is queued in a slot out of the queue, without a word. Needs the blog's lock."""
    session.execute(delete(Job).filter_by(slot=slot))


def leave_queue(session: Session, job: Job) -> None:
    """One that repeats is queued again, for a time still to come. So missed times are made up for once."""
    slot, job.slot = job.slot, None
    if job.cron and job.status == "queued":
        session.flush()
        after = max(clock.now(), job.run_at or job.created_at)  # it may be cancelled ahead of its time
        same = ("kind", "title", "arguments", "owner_id", "channel", "conversation", "cron")
        new = {
            "slot": slot,
            "run_at": next_time(job.cron, zone(session), after),
            "turn_id": uuid4().hex,
        }
        session.add(Job(**{name: getattr(job, name) for name in same}, **new))


def follow_zone(session: Session) -> None:
    """After the blog's zone has changed."""
    now = clock.now()
    for job in session.scalars(select(Job).where(Job.status == "queued", Job.run_at > now)):
        if job.cron:
            job.run_at = next_time(job.cron, zone(session), now)


def is_under_way() -> ColumnElement[bool]:
    """Running, or queued and not for a later time."""
    return UNFINISHED & or_(Job.status == "running", Job.run_at.is_(None), Job.run_at <= clock.now())


def list_jobs(session: Session, actor: Actor, paging: Paging) -> Page[JobOut]:
    """The newest first."""
    where = _visible_to(actor)
    query = select(Job, _CHANGE_ID).where(where).order_by(Job.id.desc()).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(Job.id < before)
    rows, after = split_page(session.execute(query).all(), paging, lambda row: row.Job.id)
    return Page(items=[_job_out(actor, *row) for row in rows], total=total(session, Job, where), next=after)


def under_way(session: Session, actor: Actor) -> list[JobOut]:
    """The first few that are queued or running."""
    query = select(Job).where(is_under_way(), _visible_to(actor)).order_by(Job.id).limit(_UNDER_WAY)
    return [_job_out(actor, job, None) for job in session.scalars(query)]


def asked_for(session: Session, actor: Actor, conversation: str, since: datetime) -> list[JobOut]:
    """What a conversation asked for and is under way, and what the actor's chat has started since a time."""
    turns = select(Turn.id).filter_by(user_id=actor.id, conversation=conversation)
    older = Job.asked_in.in_(turns) & is_under_way()
    new = Job.asked_in.is_not(None) & (Job.created_at >= since) & (is_under_way() | ~UNFINISHED)
    query = select(Job).where(Job.owner_id == actor.id, older | new).order_by(Job.id)
    return [_job_out(actor, job, None) for job in session.scalars(query)]


def in_lanes(actor: Actor, kinds: Collection[str]) -> ColumnElement[bool]:
    return (Job.owner_id == actor.id) & Job.kind.in_(kinds)


def get_job(session: Session, actor: Actor, job_id: int) -> JobOut:
    job = _find(session, actor, job_id)
    return _job_out(actor, job, change_of(session, job))


def cancel(session: Session, actor: Actor, job_id: int) -> JobOut:
    """It writes nothing more once this commits, even if a step is under way."""
    job = _find(session, actor, job_id)
    if job.owner_id != actor.id:
        actor.require("admin", "cancel a job that they did not start")
    session.refresh(job, with_for_update=True)  # waits for a write that it may be making
    if made := change_of(session, job):
        raise Conflict(f"Job {job.id} has made change {made} already. Undo that instead.")
    if job.status in ("done", "failed"):
        raise Conflict(f"Job {job.id} has ended already.")
    if job.status != "cancelled":
        end(session, job, "cancelled", "")
        # A change that is filed under a turn that has ended is refused, also if no `Run` makes it.
        if job.attempt and job.owner_id and not session.get(Turn, job.turn_id):
            session.add(Turn(id=job.turn_id, user_id=job.owner_id, conversation="", fingerprint=""))
    return _job_out(actor, job, None)


def end(session: Session, job: Job, status: JobStatus, report: str) -> None:
    """Call it with the blog's write lock."""
    leave_queue(session, job)
    job.status, job.report, job.doing, job.finished_at = status, report, "", clock.now()
    job.lease_until = job.seconds_left = None
    staged_images.discard(session, job.id)
    session.execute(delete(ReworkAnswer).filter_by(job_id=job.id))
    report_job(session, job, change_of(session, job))
    _prune(session, job)


def forget_reports(session: Session) -> None:
    """After an erasure, since they quote pieces of posts."""
    session.execute(update(Job).where(Job.report != "").values(report="", result=None))


def change_of(session: Session, job: Job) -> int | None:
    return session.scalar(select(Change.id).filter_by(turn_id=job.turn_id))


def _prune(session: Session, ended: Job) -> None:
    """The blog's own jobs may follow every edit, and others repeat. Only the last few of those are kept."""
    alike = {"owner_id": ended.owner_id, "title": ended.title} if ended.cron else {"owner_id": None}
    frequent = select(Job.id).filter_by(kind=ended.kind, **alike).where(~UNFINISHED)
    surplus = frequent.order_by(Job.id.desc()).offset(limits.SYSTEM_JOBS_KEPT)
    old = Job.finished_at < clock.now() - timedelta(days=limits.JOB_DAYS)
    session.execute(delete(Job).where(Job.id != ended.id, or_(old, Job.id.in_(surplus))))


def _visible_to(actor: Actor) -> ColumnElement[bool]:
    """The blog's own jobs count drafts, which only editors see all of."""
    if actor.is_at_least("admin"):
        return true()
    own = Job.owner_id == actor.id
    return or_(own, Job.owner_id.is_(None)) if actor.is_at_least("editor") else own


def _find(session: Session, actor: Actor, job_id: int) -> Job:
    if job := session.scalar(select(Job).where(Job.id == job_id, _visible_to(actor))):
        return job
    raise NotFound(f"There is no job {job_id} that you can see.")


def _job_out(actor: Actor, job: Job, change_id: int | None) -> JobOut:
    may_cancel = job.owner_id == actor.id or actor.is_at_least("admin")
    derived = {"change_id": change_id, "can_cancel": may_cancel and not (job.finished_at or change_id)}
    return JobOut.model_validate({n: getattr(job, n) for n in JobOut.model_fields.keys() - derived} | derived)
