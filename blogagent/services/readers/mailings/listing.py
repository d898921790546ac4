"""Mailings as editors see them. Only admins see who the readers are."""

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, NotFound
from blogagent.models import Change, ChangeRow, Delivery, Job, Mailing, MailingProgress, Post, Subscriber
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.mailings import FailedDelivery, Letter, MailingOut, MailingQuery, MailingStatus
from blogagent.services.changes.log import visible
from blogagent.services.people.access import Actor, current
from blogagent.services.readers.mailings import deliveries, letter, progress
from blogagent.services.rows import cursor_number, split_page, total
from blogagent.services.upkeep.origin import database_mark


def list_mailings(session: Session, actor: Actor, wanted: MailingQuery) -> Page[MailingOut]:
    """The newest first."""
    actor.require("editor", "see mailings")
    where = MailingProgress.post_id == wanted.post_id if wanted.post_id else true()
    query = select(MailingProgress).where(where).order_by(MailingProgress.id.desc()).limit(wanted.limit + 1)
    if (before := cursor_number(wanted)) is not None:
        query = query.where(MailingProgress.id < before)
    rows, after = split_page(session.scalars(query).all(), wanted, lambda row: row.id)
    items = [_out(session, row) for row in rows]
    return Page(items=items, total=total(session, MailingProgress, where), next=after)


def everything(session: Session) -> list[MailingOut]:
    return [
        _out(session, row) for row in session.scalars(select(MailingProgress).order_by(MailingProgress.id))
    ]


def latest(session: Session, actor: Actor, post_id: int) -> MailingOut | None:
    if not actor.is_at_least("editor"):
        return None
    return next(iter(list_mailings(session, actor, MailingQuery(post_id=post_id, limit=1)).items), None)


def get_mailing(session: Session, actor: Actor, mailing_id: int) -> MailingOut:
    return _out(session, _find(session, actor, mailing_id))


def get_letter(session: Session, actor: Actor, mailing_id: int) -> Letter:
    """Also of a preview, which only the log holds."""
    actor.require("editor", "see mailings")
    return Letter.model_validate(_logged(session, actor, mailing_id).after)


def change_of(session: Session, actor: Actor, mailing_id: int) -> int:
    return _logged(session, actor, mailing_id).change_id


def failed(session: Session, actor: Actor, mailing_id: int, paging: Paging) -> Page[FailedDelivery]:
    """Those that were tried, and are not known to have gone."""
    actor.require("admin", "see subscribers' addresses")
    found = _find(session, actor, mailing_id)
    went_wrong = ["unknown", "bounced", "refused"]
    if found not in progress.under_way(session, [found.post_id]):
        went_wrong.append("sending")  # no answer will come for these
    was_put_off = (Delivery.status == "waiting") & (Delivery.tries > 0)
    where = (Delivery.mailing_id == found.id) & (Delivery.status.in_(went_wrong) | was_put_off)
    query = select(Delivery, Subscriber.email).outerjoin(Subscriber, Subscriber.id == Delivery.subscriber_id)
    query = query.where(where, Delivery.id > (cursor_number(paging) or 0)).order_by(Delivery.id)
    rows, after = split_page(session.execute(query.limit(paging.limit + 1)).all(), paging, lambda r: r[0].id)
    items = [
        FailedDelivery(
            subscriber_id=row.subscriber_id,
            email=email,
            status="unknown" if row.status == "sending" else row.status,
            reply=row.reply,
        )
        for row, email in rows
    ]
    return Page(items=items, total=total(session, Delivery, where), next=after)


def stop_mailing(session: Session, actor: Actor, mailing_id: int) -> MailingOut:
    found = _find(session, current(session, actor), mailing_id)
    if found.ended_at:
        raise Conflict(f"Mailing {mailing_id} has been sent, and mail cannot be undone.")
    if found in progress.under_way(session, [found.post_id]):
        progress.stop(session, found, "It was stopped by an editor.")
    return _out(session, found)


def _out(session: Session, row: MailingProgress) -> MailingOut:
    subject, source = session.execute(select(Mailing.subject, Mailing.source).filter_by(id=row.id)).one()
    job, note = session.get(Job, row.job_id), row.note
    status: MailingStatus = "stopped"
    if row.ended_at:
        status = "sent"
    elif job is None or job.finished_at:
        note = note or (job and job.report) or "Its job was cancelled."
    elif row.origin != database_mark(session):
        note = progress.COPIED
    else:
        status = "sending" if row.began_at or row.due_at <= clock.now() else "scheduled"
    return MailingOut(
        **dict(deliveries.tally(session, row.id, is_under_way=status == "sending")),
        id=row.id,
        post_id=row.post_id,
        subject=subject,
        status=status,
        at=row.began_at or row.due_at,
        job_id=row.job_id,
        note=note,
        outdated=status == "scheduled" and source != letter.source_of(session.get_one(Post, row.post_id)),
    )


def _find(session: Session, actor: Actor, mailing_id: int) -> MailingProgress:
    actor.require("editor", "see mailings")
    if found := session.get(MailingProgress, mailing_id):
        return found
    raise NotFound(f"There is no approved mailing {mailing_id}.")


def _logged(session: Session, actor: Actor, mailing_id: int) -> ChangeRow:
    query = select(ChangeRow).filter_by(table_name=Mailing.__tablename__, row_id=mailing_id).join(Change)
    if row := session.scalar(query.where(visible(actor)).order_by(Change.id.desc()).limit(1)):
        return row
    raise NotFound(f"There is no mailing {mailing_id} that you can see.")
