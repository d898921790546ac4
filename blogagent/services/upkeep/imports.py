"""Imports from the console: keeping the uploaded file, and starting the dry run and the import on it."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Conflict
from blogagent.models import Job, Upload, UploadPart
from blogagent.schemas.jobs import JobOut
from blogagent.services.people.access import Actor
from blogagent.services.upkeep import jobs

PART_BYTES = 4 * limits.MB
_KEPT = timedelta(days=1)  # for deciding on its dry run
_DROPPED_TOGETHER = 4  # parts
_KIND = "import"


@dataclass(frozen=True)
class Latest:
    job: JobOut
    report: dict[str, Any] | None
    upload: Upload | None  # if it can still be imported


def begin_upload(session: Session, name: str, as_subscribers: bool = False) -> int:
    # The name is the sender's text, and matters only for its ending and in the report.
    name = re.sub(r"[^\w .,()+-]", "_", name)[-60:].strip(". ") or "upload"
    session.add(upload := Upload(name=name, as_subscribers=as_subscribers, keep_until=clock.now() + _KEPT))
    session.flush()
    return upload.id


def add_part(session: Session, upload_id: int, number: int, data: bytes) -> None:
    session.add(UploadPart(upload_id=upload_id, number=number, data=data))


def abandon(session: Session, upload_id: int) -> None:
    session.get_one(Upload, upload_id).keep_until = clock.now()


def start(session: Session, actor: Actor, upload_id: int, *, dry_run: bool) -> None:
    """The dry run starts when the upload ends. The import can then be started once."""
    actor.require("admin", "import")
    upload = _kept(session, upload_id)
    if upload is None or not (dry_run or upload.is_whole):
        raise Conflict("That file has been imported already, or is no longer kept. Choose it again.")
    upload.is_whole = True
    if not dry_run:
        abandon(session, upload_id)
    kind = jobs.JobKind(_KIND, "Try an import" if dry_run else "Import a file")
    jobs.start(session, kind, actor, {"upload": upload_id, "dry_run": dry_run})


def latest(session: Session, actor: Actor) -> Latest | None:
    """The actor's last dry run or import, for a day."""
    recent = jobs.UNFINISHED | (Job.finished_at > clock.now() - _KEPT)
    query = select(Job).filter_by(kind=_KIND, owner_id=actor.id).where(recent).order_by(Job.id.desc())
    if (job := session.scalar(query.limit(1))) is None:
        return None
    return Latest(jobs.get_job(session, actor, job.id), job.result, _kept(session, job.arguments["upload"]))


def any_to_drop(session: Session) -> bool:
    return session.scalar(_unused().where(Upload.keep_until <= clock.now()).limit(1)) is not None


def drop_some(session: Session) -> None:
    """A little of an upload that is no longer needed, since dropping 2 GB would hold the lock too long."""
    if upload_id := session.scalar(_unused().where(Upload.keep_until <= clock.now()).limit(1)):
        own = UploadPart.upload_id == upload_id
        numbers = session.scalars(select(UploadPart.number).where(own).limit(_DROPPED_TOGETHER)).all()
        session.execute(delete(UploadPart).where(own, UploadPart.number.in_(numbers)))
        if len(numbers) < _DROPPED_TOGETHER:
            session.execute(delete(Upload).filter_by(id=upload_id))


def forget_uploads(session: Session) -> None:
    """After an erasure, since they may hold what was erased."""
    ids = session.scalars(_unused().where(Upload.is_whole)).all()
    session.execute(delete(UploadPart).where(UploadPart.upload_id.in_(ids)))
    session.execute(delete(Upload).where(Upload.id.in_(ids)))


def _kept(session: Session, upload_id: int) -> Upload | None:
    return session.scalar(select(Upload).where(Upload.id == upload_id, Upload.keep_until > clock.now()))


def _unused() -> Select[int]:
    needed = select(Job.arguments["upload"].as_integer()).where(Job.kind == _KIND, jobs.UNFINISHED)
    return select(Upload.id).where(Upload.id.not_in(needed))
