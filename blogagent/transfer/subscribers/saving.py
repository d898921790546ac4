"""Adding a source's subscribers to the blog. It sends nothing, and subscribes nobody who has left."""

from collections import Counter

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Mailbox, Subscriber, SubscriberStatus
from blogagent.services.readers import mailboxes
from blogagent.services.rows import chunks
from blogagent.transfer.records import Progress, Source
from blogagent.transfer.report import Report


def save_subscribers(session: Session, source: Source, report: Report, progress: Progress) -> None:
    """Its notes give counts and no addresses, since a report is kept where they should not be."""
    restored = _restore_mailboxes(session, source)
    added, noted, done = Counter[str](), Counter[str](), 0
    for chunk in chunks(list(source.subscribers)):
        rows = {
            row.email: row for row in session.scalars(select(Subscriber).where(Subscriber.email.in_(chunk)))
        }
        known = mailboxes.find(session, chunk)
        for email in chunk:
            reader, row, mailbox = source.subscribers[email], rows.get(email), known.get(email)
            status = reader.status
            if mailbox and mailbox.erased and not (row or mailbox.mark in restored):
                noted["Readers who were erased here are left out"] += 1
                continue
            if mailbox and mailbox.left_at and status == "subscribed":
                noted["Readers who have unsubscribed here stay unsubscribed"] += 1
                status = "unsubscribed"
            if row is None:
                fields = {"status": status, "created_at": reader.created_at or clock.now()}
                session.add(Subscriber(**vars(reader) | fields))
                added[status] += 1
            elif _overrides(status, row):
                noted[f"Subscribers who were here already become {status}, as the list says"] += 1
                row.status = status
            else:
                report.subscribers_already_here += 1
        session.flush()
        progress("Saving subscribers", done := done + len(chunk), len(source.subscribers))
    ids = dict(session.execute(select(Subscriber.email, Subscriber.id)).all()) if restored else {}
    for mailbox, email in restored.values():
        mailbox.subscriber_id = ids.get(email)
    report.subscribers, report.subscribers_by_status = added.total(), dict(added.most_common())
    for topic, number in noted.items():
        source.notes.count(topic, "reader", number)


def _overrides(status: SubscriberStatus, row: Subscriber) -> bool:
    """A list can stop someone's mail. It starts it only for someone who has asked here too."""
    if status == "subscribed":
        return (row.status, row.source) == ("unconfirmed", "form")
    return status != "unconfirmed" and row.status not in (status, "unsubscribed")


def _restore_mailboxes(session: Session, source: Source) -> dict[str, tuple[Mailbox, str]]:
    """Gives the new ones by their marks, each with the address of its subscriber."""
    restored = {}
    for chunk in chunks(source.mailboxes):
        same = Mailbox.mark.in_([kept.mark for kept in chunk])
        known = {mailbox.mark: mailbox for mailbox in session.scalars(select(Mailbox).where(same))}
        for kept in chunk:
            if kept.mark not in known:
                mailbox = Mailbox(mark=kept.mark, key=kept.key, left_at=kept.left_at, erased=kept.erased)
                session.add(mailbox)
                restored[kept.mark] = mailbox, kept.email or ""
            elif kept.left_at:
                mailboxes.leave(session, known[kept.mark])
    return restored
