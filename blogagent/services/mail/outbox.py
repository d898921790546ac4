"""Single mails, such as an invitation. They are queued in a transaction, and a job sends them."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import QueuedMail
from blogagent.services.mail import setup
from blogagent.services.rows import total
from blogagent.services.upkeep import jobs
from blogagent.services.upkeep.origin import database_mark

SEND_MAIL = jobs.JobKind("send_mail", "Send mail", single=True)
_RETRY_SLOT = "send_mail again"
RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 4 * 3600)


def queue(
    session: Session,
    to: str,
    subject: str,
    text: str,
    *,
    html: str | None = None,
    life: timedelta = timedelta(days=1),
) -> bool:
    """The mail goes if and only if the session commits, and is tried again until `life` has passed.

    With no mail server nothing is queued, and the answer is False. Make links with `setup.link`.
    """
    if not setup.has_server(session):
        return False
    times = {"due_at": clock.now(), "expires_at": clock.now() + life}
    origin = database_mark(session)
    session.add(QueuedMail(recipient=to, subject=subject, text=text, html=html, origin=origin, **times))
    jobs.start(session, SEND_MAIL)
    return True


def forget(session: Session, addresses: Collection[str]) -> None:
    """Drop what waits for these addresses."""
    session.execute(delete(QueuedMail).where(QueuedMail.recipient.in_(addresses)))


def size(session: Session) -> int:
    return total(session, QueuedMail)


def drop_outdated(session: Session) -> None:
    outdated = (QueuedMail.expires_at <= clock.now()) | (QueuedMail.origin != database_mark(session))
    session.execute(delete(QueuedMail).where(outdated))


def due(session: Session) -> list[int]:
    query = select(QueuedMail.id).where(QueuedMail.due_at <= clock.now())
    return list(session.scalars(query.order_by(QueuedMail.id)))


def settle(session: Session, mail_id: int, *, again: bool) -> None:
    if mail := session.get(QueuedMail, mail_id):
        if again:
            mail.due_at, mail.tries = min(retry_at(mail.tries), mail.expires_at), mail.tries + 1
        else:
            session.delete(mail)


def plan_retry(session: Session) -> None:
    jobs.withdraw(session, _RETRY_SLOT)
    if at := session.scalar(select(func.min(QueuedMail.due_at))):
        jobs.start(session, SEND_MAIL, at=at, slot=_RETRY_SLOT)


def retry_at(tries: int) -> datetime:
    return clock.now() + timedelta(seconds=RETRY_SECONDS[min(tries, len(RETRY_SECONDS) - 1)])
