"""Who is sent a mailing. A delivery is recorded before it is tried, so nobody is sent a post twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from sqlalchemy import Connection, bindparam, func, insert, or_, select, update
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Delivery, Job, Mailing, MailingProgress, Subscriber
from blogagent.models.mail import MAY_HAVE_GONE
from blogagent.schemas.mailings import Tally
from blogagent.services.mail import outbox
from blogagent.services.mail.smtp import Answer
from blogagent.services.readers import subscribers
from blogagent.services.rows import chunks

_SUBSCRIBED = select(Subscriber.id, Subscriber.email).filter_by(status="subscribed")
# These two run for every few mails, and building a statement costs more than running it.
_MOVE = (
    update(Delivery)
    .where(Delivery.id.in_(bindparam("ids")), Delivery.status.in_(bindparam("old")))
    .values(status=bindparam("new"))
    .returning(Delivery.id)
)
_STILL_WANTED = (
    select(Job.status, Subscriber.email)
    .outerjoin(Subscriber, (Subscriber.id == bindparam("subscriber")) & (Subscriber.status == "subscribed"))
    .where(Job.id == bindparam("job"))
)


@dataclass(frozen=True)
class Due:
    id: int
    tries: int  # before this one
    recipient: subscribers.Recipient


def audience(session: Session, post_id: int) -> dict[int, int]:
    """By id, the addresses of the subscribers to whom the post has not gone."""
    gone = select(Delivery.subscriber_id, Delivery.address).filter_by(post_id=post_id)
    had = session.execute(gone.where(Delivery.status.in_(MAY_HAVE_GONE))).all()
    ids, addresses = {row.subscriber_id for row in had}, {row.address for row in had}
    found = {row.id: _short_hash(row.email) for row in session.execute(_SUBSCRIBED.order_by(Subscriber.id))}
    return {id_: address for id_, address in found.items() if id_ not in ids and address not in addresses}


def enrol(session: Session, mailing: Mailing) -> None:
    """Those whom the server refused before come last, or a run of them would stop every mailing."""
    found, newest = audience(session, mailing.post_id), mailing.newest_subscriber
    earlier = Delivery.mailing_id.in_(select(MailingProgress.id).filter_by(post_id=mailing.post_id))
    refused = set(session.scalars(select(Delivery.subscriber_id).filter_by(status="refused").where(earlier)))
    ids = sorted((id_ for id_ in found if newest is None or id_ <= newest), key=refused.__contains__)
    same = {"mailing_id": mailing.id, "post_id": mailing.post_id}
    for chunk in chunks(ids, 2000):
        rows = [{**same, "subscriber_id": id_, "address": found[id_]} for id_ in chunk]
        session.connection().execute(insert(Delivery), rows)


def give_up_in_flight(session: Session, mailing_id: int) -> None:
    """What a process that died had claimed."""
    session.execute(
        update(Delivery).filter_by(mailing_id=mailing_id, status="sending").values(status="unknown")
    )


def due(session: Session, mailing_id: int, most: int) -> list[Due] | None:
    """None if nobody is. Those who have left are skipped."""
    query = select(Delivery.id, Delivery.tries, Delivery.subscriber_id, Delivery.address)
    query = query.filter_by(mailing_id=mailing_id, status="waiting").order_by(Delivery.id).limit(most)
    rows = session.execute(
        query.where(or_(Delivery.retry_at.is_(None), Delivery.retry_at <= clock.now()))
    ).all()
    found = subscribers.recipients(session, [row.subscriber_id for row in rows if row.subscriber_id])
    by_key = {(each.id, _short_hash(each.email)): each for each in found}
    batch, left = [], []
    for row in rows:
        if recipient := by_key.get((row.subscriber_id, row.address)):
            batch.append(Due(row.id, row.tries, recipient))
        else:
            left.append(row.id)
    _move(session, left, ["waiting"], "skipped")
    return batch if rows else None


def claim(session: Session, batch: Sequence[Due]) -> list[Due]:
    """It must be committed before any of them is sent."""
    claimed = _move(session, [one.id for one in batch], ["waiting"], "sending")
    return [one for one in batch if one.id in claimed]


def still_wanted(connection: Connection, job_id: int, one: Due) -> tuple[bool, bool]:
    """Whether the job goes on, and whether the reader is still subscribed."""
    status, email = connection.execute(_STILL_WANTED, {"job": job_id, "subscriber": one.recipient.id}).one()
    return status == "running", email == one.recipient.email


def settle(session: Session, answers: Mapping[Due, Answer | str]) -> None:
    """For a mail that was never handed over, the answer is its new status."""
    by_status: dict[str, list[int]] = {}
    for one, answer in answers.items():
        status = answer if isinstance(answer, str) else answer.outcome
        if status == "deferred":
            status = "waiting" if one.tries < len(outbox.RETRY_SECONDS) else "refused"
        by_status.setdefault(status, []).append(one.id)
        if isinstance(answer, Answer) and status != "sent":
            values = {"tries": one.tries + 1, "retry_at": outbox.retry_at(one.tries), "reply": answer.reply}
            session.execute(update(Delivery).filter_by(id=one.id).values(values))
    for status, ids in by_status.items():
        _move(session, ids, ["sending", "unknown"], status)


def next_retry(session: Session, mailing_id: int) -> datetime | None:
    return session.scalar(
        select(func.min(Delivery.retry_at)).filter_by(mailing_id=mailing_id, status="waiting")
    )


def mark_bounces(session: Session, mailing_id: int) -> None:
    """Unless the server refused nearly everyone, which says more about the server than about them."""
    counts = tally(session, mailing_id)
    bounced = Delivery.mailing_id == mailing_id, Delivery.status == "bounced"
    if counts.bounced > 3 * counts.sent + 1:
        session.execute(update(Delivery).where(*bounced).values(status="refused"))
        return
    query = select(Delivery.address, Subscriber.id, Subscriber.email).where(*bounced)
    rows = session.execute(query.join(Subscriber, Subscriber.id == Delivery.subscriber_id))
    subscribers.mark_bounced(session, [row.id for row in rows if row.address == _short_hash(row.email)])


def tally(session: Session, mailing_id: int, *, is_under_way: bool = True) -> Tally:
    query = select(Delivery.status, func.count()).filter_by(mailing_id=mailing_id).group_by(Delivery.status)
    counts: dict[str, int] = dict(session.execute(query).all())
    in_flight = "waiting" if is_under_way else "unknown"
    counts[in_flight] = counts.get(in_flight, 0) + counts.pop("sending", 0)
    return Tally(**counts)


def _move(session: Session, ids: list[int], old: list[str], new: str) -> set[int]:
    return set(session.connection().scalars(_MOVE, {"ids": ids, "old": old, "new": new})) if ids else set()


def _short_hash(email: str) -> int:
    return int.from_bytes(sha256(email.encode()).digest()[:8], signed=True)
