"""Erasing a subscriber, whether they are on the list or only the log still holds them."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import ChangeRow, Subscriber
from blogagent.services.changes.erasing import plan_erasure
from blogagent.services.people.access import Actor
from blogagent.services.upkeep.erasure import Plan
from blogagent.text import listed, quoted

_TABLE = Subscriber.__tablename__
_MOST_FOUND = 20


def plan_subscriber(session: Session, actor: Actor, subscriber_id: int) -> Plan:
    actor.require("admin", "erase a subscriber")
    erasure = plan_erasure(session, [(_TABLE, subscriber_id)])
    if not erasure.states[_TABLE][subscriber_id]:
        raise NotFound(f"Neither the list nor the log holds a subscriber {subscriber_id}.")
    addresses = sorted({quoted(email, 320) for key in erasure for email in erasure.values(key, ["email"])})
    parts = [
        f"{listed(addresses)}, with the name, from the list, the log and conversations",
        "all but a hash of the address, which keeps any import from subscribing it again",
    ]
    return Plan(erasure, f"Erase subscriber {subscriber_id}", parts)


def only_logged(session: Session, actor: Actor, words: str) -> dict[int, str]:
    """By id, addresses that hold the words and that the log has, but no subscriber does."""
    actor.require("admin", "see deleted subscribers")
    email = func.coalesce(ChangeRow.before["email"].as_string(), ChangeRow.after["email"].as_string())
    gone = email.contains(words.strip().lower(), autoescape=True), email.not_in(select(Subscriber.email))
    query = select(func.max(ChangeRow.row_id), email).where(ChangeRow.table_name == _TABLE, *gone)
    return dict(session.execute(query.group_by(email).order_by(email).limit(_MOST_FOUND)).all())
