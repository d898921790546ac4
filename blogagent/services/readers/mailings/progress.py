"""An approved mailing's life: queuing its job, following its post, and stopping."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict
from blogagent.models import Change, ChangeRow, Job, Mailing, MailingProgress, Post, is_public
from blogagent.services.changes import Delta
from blogagent.services.changes.log import is_waiting
from blogagent.services.people.access import Actor, actor_for
from blogagent.services.readers.mailings.letter import SOURCES
from blogagent.services.rows import exists
from blogagent.services.upkeep import jobs
from blogagent.services.upkeep.origin import database_mark

SEND_POST = jobs.JobKind("send_post", "Send a post to subscribers")
COPIED = "The blog was restored or copied, and the original may have sent the rest."
_WITHDRAWN = "The post was withdrawn."
_MOST_OVERDUE = timedelta(days=1)  # which also catches most restored disks, whose database has the same mark
_LAST_MAIL = select(func.max(MailingProgress.last_mail_at))
_STANDING = ("kind", "status", "published_at")


def start(session: Session, mailing: Mailing) -> None:
    for earlier in under_way(session, [mailing.post_id]):
        stop(session, earlier, f"Mailing {mailing.id} replaced it.")
    _retire_previews(session, {mailing.post_id}, f"has been approved for sending, as mailing {mailing.id}")
    progress = MailingProgress(id=mailing.id, post_id=mailing.post_id, origin=database_mark(session))
    owner = replace(actor_for(session, mailing.user_id, mailing.channel), turn_id=mailing.asked_in)
    queue(session, progress, owner, session.get_one(Post, mailing.post_id).dated_at)
    session.add(progress)


def queue(session: Session, progress: MailingProgress, owner: Actor, at: datetime) -> None:
    progress.due_at = max(at, clock.now())
    arguments = {"mailing": progress.id, "posts": [progress.post_id]}
    progress.job_id = jobs.start(session, SEND_POST, owner, arguments, at=at if at > clock.now() else None)


def under_way(session: Session, post_ids: Collection[int]) -> list[MailingProgress]:
    """Scheduled ones too. They are few, whereas a change may have any number of posts."""
    query = select(MailingProgress).join(Job, Job.id == MailingProgress.job_id).where(jobs.UNFINISHED)
    found = [each for each in session.scalars(query) if each.post_id in post_ids and not each.ended_at]
    return [each for each in found if each.origin == database_mark(session)]


def stop(session: Session, progress: MailingProgress, why: str) -> None:
    progress.note = why
    jobs.end(session, session.get_one(Job, progress.job_id, with_for_update=True), "cancelled", why)


def follow(session: Session, posts: Sequence[Delta]) -> None:
    """Called with every change to posts."""
    moved = {d.id for d in posts if d.action == "delete" or d.changed(*_STANDING)}
    edited = {d.id for d in posts if d.changed(*SOURCES, "slug")}
    _retire_previews(session, moved | edited, "has been changed since")
    for progress in under_way(session, moved) if moved else ():
        post, job = session.get(Post, progress.post_id), session.get_one(Job, progress.job_id)
        if post is None or (post.kind, post.status) != ("post", "published"):
            stop(session, progress, _WITHDRAWN)
        elif job.status == "queued" and not progress.began_at:
            progress.due_at = job.run_at = max(post.dated_at, clock.now())
        elif post.dated_at > clock.now():
            stop(session, progress, _WITHDRAWN)


def check_may_go(session: Session, progress: MailingProgress) -> None:
    if progress.origin != database_mark(session):
        raise Conflict(COPIED)
    if not exists(session, Post, Post.id == progress.post_id, is_public()):
        raise Conflict(_WITHDRAWN)
    if clock.now() - max(progress.due_at, session.scalar(_LAST_MAIL) or progress.due_at) > _MOST_OVERDUE:
        raise Conflict("It was more than a day overdue, so the server was down or the blog was restored.")


def seconds_until_next(session: Session, per_hour: int) -> float:
    """Counted from the last mail of any mailing, so that the cap holds across them and across replicas."""
    last = session.scalar(_LAST_MAIL)
    return 3600 / per_hour - (clock.now() - last).total_seconds() if last else 0


def _retire_previews(session: Session, post_ids: Collection[int], why: str) -> None:
    waiting = select(Change, ChangeRow.after["post_id"].as_integer()).join(ChangeRow)
    waiting = waiting.where(is_waiting(), ChangeRow.table_name == Mailing.__tablename__)
    for preview, post_id in session.execute(waiting).all() if post_ids else ():
        if post_id in post_ids:
            preview.status, preview.note = "stale", f"Post {post_id} {why}."
