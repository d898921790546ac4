"""The list of subscribers: what admins do with it, and what a newsletter needs of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, NotFound
from blogagent.models import SUBSCRIBER_STATUSES, Subscriber, SubscriberStatus
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.subscribers import SubscriberCreate, SubscriberFilter, SubscriberOut, SubscriberUpdate
from blogagent.services.changes.visitors import by_visitor
from blogagent.services.people.access import Actor
from blogagent.services.readers import mailboxes
from blogagent.services.readers.searching import contains
from blogagent.services.readers.tables import HAS_LEFT
from blogagent.services.rows import cursor_number, load, split_page, total
from blogagent.services.site.settings import get_site, zone
from blogagent.services.times import parse_period, start_of
from blogagent.services.versions import check_version


@dataclass(frozen=True)
class Recipient:
    id: int
    email: str
    leaving_url: str  # for the mail's text and its `List-Unsubscribe`


def counts(session: Session, *where: ColumnElement[bool]) -> dict[SubscriberStatus, int]:
    found = session.execute(select(Subscriber.status, func.count()).where(*where).group_by(Subscriber.status))
    return dict.fromkeys(SUBSCRIBER_STATUSES, 0) | dict(found.all())


def recipient_ids(session: Session) -> list[int]:
    return list(session.scalars(select(Subscriber.id).filter_by(status="subscribed").order_by(Subscriber.id)))


def recipients(session: Session, ids: Sequence[int]) -> list[Recipient]:
    """Those of them who are still subscribed, so ask just before sending."""
    rows = [row for row in load(session, Subscriber, ids) if row.status == "subscribed"]
    address, known = get_site(session).address, mailboxes.find(session, (row.email for row in rows))
    return [Recipient(row.id, row.email, f"{address}/unsubscribe/{known[row.email].key}") for row in rows]


def mark_bounced(session: Session, ids: Sequence[int]) -> None:
    """Call it in `db.write()` or `run.write()` with the blog's scope, and outside any change."""
    with by_visitor(session):
        for row in load(session, Subscriber, ids):
            if row.status == "subscribed":
                row.status = "bounced"


def conditions(session: Session, actor: Actor, wanted: SubscriberFilter) -> list[ColumnElement[bool]]:
    actor.require("editor", "count subscribers")
    where = [Subscriber.status == wanted.status] if wanted.status else []
    if words := (wanted.q or "").strip():
        actor.require("admin", "look for a subscriber")
        in_name = contains(Subscriber.name, words)
        where.append(Subscriber.email.contains(words.lower(), autoescape=True) | in_name)
    if wanted.period:
        period = parse_period(wanted.period, here := zone(session))
        where += [Subscriber.created_at >= start_of(period.first, here)] if period.first else []
        where += [Subscriber.created_at < start_of(period.end, here)] if period.end else []
    return where


def list_subscribers(
    session: Session, actor: Actor, wanted: SubscriberFilter, paging: Paging
) -> Page[SubscriberOut]:
    """The latest to be added come first."""
    actor.require("admin", "see subscribers")
    where = conditions(session, actor, wanted)
    query = select(Subscriber).where(*where).order_by(Subscriber.id.desc()).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(Subscriber.id < before)
    rows, after = split_page(session.scalars(query).all(), paging, lambda row: row.id)
    return Page(items=list(map(_out, rows)), total=total(session, Subscriber, *where), next=after)


def with_address(session: Session, email: str) -> Subscriber | None:
    return session.scalar(select(Subscriber).filter_by(email=email))


def subscriber_row(session: Session, actor: Actor, subscriber_id: int) -> Subscriber:
    actor.require("admin", "see or change subscribers")
    if (row := session.get(Subscriber, subscriber_id)) is None:
        raise NotFound(f"There is no subscriber {subscriber_id}.")
    return row


def get_subscriber(session: Session, actor: Actor, subscriber_id: int) -> SubscriberOut:
    return _out(subscriber_row(session, actor, subscriber_id))


def add_subscriber(session: Session, actor: Actor, data: SubscriberCreate) -> SubscriberOut:
    """No mail is sent: the admin vouches that they asked."""
    actor.require("admin", "add a subscriber")
    _check_free(session, data.email, data.status)
    session.add(row := Subscriber(email=data.email, name=data.name or "", status=data.status))
    session.flush()
    return _out(row)


def update_subscriber(
    session: Session, actor: Actor, subscriber_id: int, data: SubscriberUpdate
) -> SubscriberOut:
    row = subscriber_row(session, actor, subscriber_id)
    check_version(row, data.version, f"Subscriber {row.id}")
    email, status = data.email or row.email, data.status or row.status
    if (email, status) != (row.email, row.status):
        if row.status == "unsubscribed" or (
            status != "unsubscribed" and mailboxes.who_left(session, [row.email])
        ):
            raise Conflict(f"Subscriber {row.id} {HAS_LEFT}.")
        if email != row.email:
            _check_free(session, email, status)
    row.email, row.status, row.name = email, status, row.name if data.name is None else data.name
    session.flush()
    return _out(row)


def delete_subscriber(session: Session, actor: Actor, subscriber_id: int) -> None:
    session.delete(subscriber_row(session, actor, subscriber_id))


def _check_free(session: Session, email: str, status: SubscriberStatus) -> None:
    if status != "unsubscribed" and mailboxes.who_left(session, [email]):
        raise Conflict(f"The person with that address {HAS_LEFT}.")
    if other := with_address(session, email):
        raise Conflict(f"Subscriber {other.id} has that address already, and is {other.status}.")


def _out(row: Subscriber) -> SubscriberOut:
    return SubscriberOut.model_validate(row, from_attributes=True)
