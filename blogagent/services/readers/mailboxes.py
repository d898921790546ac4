"""What is kept of an address whatever becomes of its row: its leaving link, and whether its owner left."""

import secrets
from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Mailbox, Subscriber
from blogagent.services.rows import chunks
from blogagent.services.upkeep.tombstones import mark


def find(session: Session, emails: Iterable[str]) -> dict[str, Mailbox]:
    """By address, for those that have one."""
    by_mark = {mark(email): email for email in emails}
    return {
        by_mark[mailbox.mark]: mailbox
        for chunk in chunks(list(by_mark))
        for mailbox in session.scalars(select(Mailbox).where(Mailbox.mark.in_(chunk)))
    }


def who_left(session: Session, emails: Iterable[str]) -> set[str]:
    return {email for email, mailbox in find(session, emails).items() if mailbox.left_at}


def note(session: Session, subscribers: Sequence[tuple[int, str, bool]]) -> None:
    """Given each one's id, address and whether they have left. Only a reader's confirming takes that back."""
    known = find(session, (email for _, email, _ in subscribers))
    for subscriber_id, email, left in subscribers:
        if email not in known:
            known[email] = Mailbox(mark=mark(email), key=secrets.token_urlsafe(24))
            session.add(known[email])
        known[email].subscriber_id = subscriber_id
        if left and not known[email].left_at:
            known[email].left_at = clock.now()


def leave(session: Session, mailbox: Mailbox) -> None:
    """With every other address that its subscriber has had. Call it inside a change."""
    mailbox.left_at = mailbox.left_at or clock.now()
    if mailbox.subscriber_id is None:
        return
    for other in session.scalars(
        select(Mailbox).filter_by(subscriber_id=mailbox.subscriber_id, left_at=None)
    ):
        other.left_at = mailbox.left_at
    if row := session.get(Subscriber, mailbox.subscriber_id):
        row.status = "unsubscribed"
