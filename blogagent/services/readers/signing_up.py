"""What readers do themselves: signing up, confirming and leaving. Each needs `db.write`."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, select, true
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import NotFound, RateLimited
from blogagent.models import Mailbox, SignUp, Subscriber
from blogagent.services.changes.visitors import by_visitor, forget_visits
from blogagent.services.mail import outbox, setup
from blogagent.services.readers import mailboxes
from blogagent.services.readers.subscribers import with_address
from blogagent.services.rows import exists, total
from blogagent.services.site.settings import get_site
from blogagent.services.throttling import client_mark, seconds_to_wait
from blogagent.services.upkeep.tombstones import mark
from blogagent.text import clip

LINK_LIFE = timedelta(days=limits.SIGN_UP_DAYS)
_HOUR, _BETWEEN_MAILS = timedelta(hours=1), timedelta(minutes=10)
_EXPIRED_AT_ONCE = 50  # so that no one request does much more work than another
_MAIL = """Someone, probably you, asked for new posts from {title} to be sent to this address.

To confirm, open this link within {days} days and press the button:

{link}

If it was not you, ignore this mail, and nothing will change.
"""


def is_open(session: Session) -> bool:
    return get_site(session).subscribing and not setup.why_off(session)


def check_room(session: Session, client: str) -> None:
    """Every sign-up counts, whatever its address, so a refusal tells nothing about one."""
    if not is_open(session):
        raise NotFound("This blog is not taking new subscribers.")
    for same, window, most in (
        (SignUp.client == client_mark(client), _HOUR, limits.SIGN_UPS_PER_CLIENT),
        (true(), _HOUR, limits.SIGN_UPS_PER_HOUR),
        (true(), LINK_LIFE, limits.SIGN_UPS_KEPT),
    ):
        if wait := seconds_to_wait(session, SignUp.at, same, most, window):
            raise RateLimited("There have been too many sign-ups just now. Please try again later.", wait)


def sign_up(session: Session, email: str, client: str) -> None:
    """Members, leavers and strangers all get the same mail, and nobody's status changes."""
    check_room(session, client)
    _expire(session)
    attempt = SignUp(at=clock.now(), client=client_mark(client), inbox=_inbox(email))
    row = with_address(session, email)
    mailed = total(session, SignUp, SignUp.inbox == attempt.inbox, SignUp.digest.is_not(None))
    lately = SignUp.at > attempt.at - _BETWEEN_MAILS
    session.add(attempt)
    if mailed >= limits.CONFIRMATIONS or (
        row and exists(session, SignUp, SignUp.subscriber_id == row.id, lately)
    ):
        return
    if row is None:
        with by_visitor(session):
            session.add(row := Subscriber(email=email, status="unconfirmed", source="form"))
    secret, title = secrets.token_urlsafe(24), clip(get_site(session).title, 200)
    attempt.subscriber_id, attempt.digest = row.id, mark(secret)
    text = _MAIL.format(
        title=title, days=LINK_LIFE.days, link=setup.link(session, f"/subscribe/confirm/{secret}")
    )
    outbox.queue(session, email, f"Confirm your subscription to {title}", text)


def to_confirm(session: Session, secret: str) -> Subscriber:
    query = select(Subscriber).join(SignUp, SignUp.subscriber_id == Subscriber.id)
    if row := session.scalar(query.where(SignUp.digest == mark(secret), SignUp.at > clock.now() - LINK_LIFE)):
        return row
    raise NotFound("This link has expired, or was cut short. Sign up again for a new one.")


def confirm(session: Session, secret: str) -> None:
    """The only way back for someone who has left."""
    row = to_confirm(session, secret)
    for mailbox in mailboxes.find(session, [row.email]).values():
        mailbox.left_at, mailbox.erased = None, False
    with by_visitor(session):
        row.status = "subscribed"


def to_leave(session: Session, key: str) -> Mailbox:
    if key.isprintable() and (mailbox := session.scalar(select(Mailbox).filter_by(key=key))):
        return mailbox
    raise NotFound(
        "This link was not made by this blog, or was cut short. Copy the whole of it from the mail."
    )


def leave(session: Session, key: str) -> None:
    """No setting stops it, and neither the row nor the address need be what they were when the mail went."""
    with by_visitor(session):
        mailboxes.leave(session, to_leave(session, key))


def _expire(session: Session) -> None:
    """Addresses that were never confirmed, and that no admin has touched, leave no trace."""
    before = clock.now() - LINK_LIFE
    session.execute(delete(SignUp).where(SignUp.at <= before))
    query = select(Subscriber).filter_by(status="unconfirmed", source="form", version=1)
    awaited = select(SignUp.id).where(SignUp.subscriber_id == Subscriber.id).exists()
    rows = session.scalars(
        query.where(Subscriber.created_at <= before, ~awaited).limit(_EXPIRED_AT_ONCE)
    ).all()
    if rows:
        with by_visitor(session):
            for row in rows:
                session.delete(row)
        forget_visits(session, Subscriber.__tablename__, [row.id for row in rows])


def _inbox(email: str) -> str:
    """Many hosts deliver ann+1@ and a.nn@ to ann@."""
    name, _, domain = email.rpartition("@")
    return mark(f"{name.partition('+')[0].replace('.', '')}@{domain.replace('googlemail.', 'gmail.')}")
