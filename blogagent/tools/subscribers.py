"""Tools for subscribers. In chat their addresses go to the person, and never to the model."""

from typing import Literal

from pydantic import Field

from blogagent.errors import Forbidden, NotFound
from blogagent.models import SubscriberStatus
from blogagent.schemas.base import Paging
from blogagent.schemas.subscribers import SubscriberCreate, SubscriberFilter, SubscriberOut, SubscriberUpdate
from blogagent.services.changes.policy import EXPOSED
from blogagent.services.readers import subscribers
from blogagent.services.site.settings import zone
from blogagent.services.times import parse_period
from blogagent.text import counted, listed, plain, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool

_MOST_LISTED = 30
_SHOWN = "The person has been shown the list. You are not given it."
_AFTERWARDS = {
    "unsubscribe": "That cannot be undone: only they can subscribe again.",
    "delete": "Unless they have unsubscribed, an import could add them again.",
}


class Which(Arguments):
    status: SubscriberStatus | None = None
    q: str | None = None
    joined: str | None = None
    addresses: bool = Field(False, description="Only if asked who")


class Edit(Arguments):
    email: str
    action: Literal["add", "unsubscribe", "delete"]
    name: str | None = None


def list_subscribers(call: Call, given: Which) -> Result:
    """Count or list newsletter subscribers."""
    wanted = SubscriberFilter(status=given.status, q=given.q, period=given.joined)
    by_status = subscribers.counts(call.session, *subscribers.conditions(call.session, call.actor, wanted))
    heading = _heading(call, wanted, by_status)
    # A search can spell an address out as surely as a list gives it.
    withheld = call.actor.exposed and bool(given.addresses or given.q)
    if withheld and call.actor.channel != "chat":  # an MCP client reads the receipt too
        raise Forbidden(f"Subscribers are not named now, because {EXPOSED}. See /admin/subscribers.")
    result = Result(heading, heading, {"total": by_status[wanted.status or "subscribed"]})
    if given.addresses:
        page = subscribers.list_subscribers(call.session, call.actor, wanted, Paging(limit=_MOST_LISTED))
        more = f"These are the latest {_MOST_LISTED}. [See them all](/admin/subscribers)." * bool(page.next)
        result.receipt = "\n\n".join(filter(None, [heading, "\n".join(map(_line, page.items)), more]))
        result.text = f"{heading} {_SHOWN}"
        result.data = {**(result.data or {}), "subscribers": [row.id for row in page.items]}
    if withheld:
        result.text = _SHOWN
    return result


def edit_subscriber(call: Call, given: Edit) -> Result:
    """Add, unsubscribe or delete one."""
    call.actor.require("admin", "change subscribers")
    data = SubscriberCreate(email=given.email, name=given.name)
    row = subscribers.with_address(call.session, data.email)
    if row is None and given.action != "add":
        raise NotFound(f"No subscriber has the address {quoted(data.email, 320)}.")
    if row is None:
        subscribers.add_subscriber(call.session, call.actor, data)
    elif given.action == "delete":
        subscribers.delete_subscriber(call.session, call.actor, row.id)
    else:
        status: SubscriberStatus = "subscribed" if given.action == "add" else "unsubscribed"
        if status == row.status and data.name in (None, row.name):
            return Result(f"Nothing changed: {plain(data.email, 320)} is {status} already.")
        edit = SubscriberUpdate(status=status, name=data.name)
        subscribers.update_subscriber(call.session, call.actor, row.id, edit)
    # The change's own words give only a number, so this repeats what the model gave.
    named = f", {quoted(data.name, 200)}" if data.name and given.action != "delete" else ""
    return Result(f"This is {plain(data.email, 320)}{named}. {_AFTERWARDS.get(given.action, '')}".strip())


def _heading(call: Call, wanted: SubscriberFilter, by_status: dict[SubscriberStatus, int]) -> str:
    main = wanted.status or "subscribed"
    words = counted(by_status[main], "subscriber" if main == "subscribed" else f"{main} reader")
    words += f" matching {quoted(wanted.q, 320)}" if wanted.q else ""
    words += f" who joined {parse_period(wanted.period, zone(call.session))}" if wanted.period else ""
    others = [f"{number:,} {status}" for status, number in by_status.items() if number and status != main]
    return f"{words}, not counting {listed(others)}." if others else f"{words}."


def _line(row: SubscriberOut) -> str:
    parts = [f"{plain(row.email, 320)} (subscriber {row.id})", plain(row.name), row.status]
    return f"- {', '.join(filter(None, parts))}"


TOOLS = [Tool(list_subscribers), Tool(edit_subscriber, writes=True, destructive=True)]
