"""The list of subscribers: what admins do with it, and what a newsletter needs of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.models import SUBSCRIBER_STATUSES, Subscriber, SubscriberStatus
from blogagent.services.changes.visitors import by_visitor
from blogagent.services.readers import mailboxes
from blogagent.services.rows import load
from blogagent.services.site.settings import get_site


@dataclass(frozen=True)
class Recipient:
    id: int
    email: str
    name: str
    leaving_url: (
        str  # for the mail's text and its `List-Unsubscribe`. It is whole if the blog has an address.
    )


def counts(session: Session) -> dict[SubscriberStatus, int]:
    found = session.execute(select(Subscriber.status, func.count()).group_by(Subscriber.status))
    return dict.fromkeys(SUBSCRIBER_STATUSES, 0) | dict(found.all())


def recipient_ids(session: Session) -> list[int]:
    return list(session.scalars(select(Subscriber.id).filter_by(status="subscribed").order_by(Subscriber.id)))


def recipients(session: Session, ids: Sequence[int]) -> list[Recipient]:
    """Those of them who are still subscribed, so ask just before sending."""
    rows = [row for row in load(session, Subscriber, ids) if row.status == "subscribed"]
    address, known = get_site(session).address, mailboxes.find(session, (row.email for row in rows))
    return [
        Recipient(row.id, row.email, row.name, f"{address}/unsubscribe/{known[row.email].key}")
        for row in rows
    ]


def mark_bounced(session: Session, ids: Sequence[int]) -> None:
    """Call it in `db.write()` or `run.write()` with the blog's scope, and outside any change."""
    with by_visitor(session):
        for row in load(session, Subscriber, ids):
            if row.status == "subscribed":
                row.status = "bounced"
