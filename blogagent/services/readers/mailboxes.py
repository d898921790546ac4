"""What is kept of an address whatever becomes of its row: its leaving link, and whether its owner left."""

import secrets
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import insert, select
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


def note(session: Session, subscriber_ids: Mapping[str, int]) -> None:
    """Give each address a mailbox, and point that at its subscriber."""
    known = find(session, subscriber_ids)
    for email, mailbox in known.items():
        mailbox.subscriber_id = subscriber_ids[email]
    new = [
        {"mark": mark(email), "key": secrets.token_urlsafe(24), "subscriber_id": subscriber_id}
        for email, subscriber_id in subscriber_ids.items()
        if email not in known
    ]
    if new:  # without the ORM, since a large import does this under the write lock
        session.connection().execute(insert(Mailbox), new)


def close(session: Session, subscriber_ids: Sequence[int], *, erased: bool = False) -> None:
    """They have left, under every address that they have had. Only their own confirming takes it back."""
    for chunk in chunks(subscriber_ids):
        for mailbox in session.scalars(select(Mailbox).where(Mailbox.subscriber_id.in_(chunk))):
            mailbox.left_at, mailbox.erased = mailbox.left_at or clock.now(), mailbox.erased or erased


def leave(session: Session, mailbox: Mailbox) -> None:
    """Call it inside a change."""
    mailbox.left_at = mailbox.left_at or clock.now()
    if mailbox.subscriber_id:
        close(session, [mailbox.subscriber_id])
        if row := session.get(Subscriber, mailbox.subscriber_id):
            row.status = "unsubscribed"
