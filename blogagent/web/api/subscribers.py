from typing import Annotated

from fastapi import APIRouter, Query, Response

from blogagent.schemas.base import Page
from blogagent.schemas.changes import ChangeOut, ErasureOut
from blogagent.schemas.subscribers import (
    SubscriberCreate,
    SubscriberFilter,
    SubscriberOut,
    SubscriberQuery,
    SubscriberUpdate,
)
from blogagent.services.changes import change
from blogagent.services.readers import subscribers
from blogagent.services.readers.subscriber_erasure import plan_subscriber
from blogagent.transfer.subscribers import spreadsheet
from blogagent.web.api import erasing
from blogagent.web.api.common import RowId, outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/subscribers", tags=["subscribers"])


@router.get("")
def list_subscribers(
    query: Annotated[SubscriberQuery, Query()], db: Db, caller: Caller
) -> Page[SubscriberOut]:
    with db.read() as session:
        return subscribers.list_subscribers(session, caller, query, query)


@router.post("", status_code=201, response_model=SubscriberOut)
def add_subscriber(
    body: SubscriberCreate, response: Response, db: Db, caller: Caller
) -> SubscriberOut | Response:
    """No mail is sent. An address whose owner has unsubscribed is refused."""
    with change(db, caller) as write:
        added = subscribers.add_subscriber(write.session, write.actor, body)
    return outcome(write, response, added)


@router.get("/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_subscribers(wanted: Annotated[SubscriberFilter, Query()], db: Db, caller: Caller) -> Response:
    """As CSV that is safe to open in a spreadsheet, and that `blogagent import` reads back."""
    with db.read() as session:
        text = spreadsheet.write(session, caller, wanted)
    headers = {"Content-Disposition": 'attachment; filename="subscribers.csv"', "Cache-Control": "no-store"}
    return Response(text, media_type="text/csv", headers=headers)


@router.get("/{subscriber_id}")
def get_subscriber(subscriber_id: RowId, db: Db, caller: Caller) -> SubscriberOut:
    with db.read() as session:
        return subscribers.get_subscriber(session, caller, subscriber_id)


@router.patch("/{subscriber_id}", response_model=SubscriberOut)
def update_subscriber(
    subscriber_id: RowId, body: SubscriberUpdate, response: Response, db: Db, caller: Caller
) -> SubscriberOut | Response:
    """Only the reader can take `unsubscribed` back, by signing up again."""
    with change(db, caller) as write:
        edited = subscribers.update_subscriber(write.session, write.actor, subscriber_id, body)
    return outcome(write, response, edited)


@router.delete("/{subscriber_id}", status_code=204)
def delete_subscriber(subscriber_id: RowId, response: Response, db: Db, caller: Caller) -> None:
    with change(db, caller) as write:
        subscribers.delete_subscriber(write.session, write.actor, subscriber_id)
    outcome(write, response, None)


@router.get("/{subscriber_id}/erase")
def plan_erasure(subscriber_id: RowId, db: Db, caller: Caller) -> ErasureOut:
    """What erasing this subscriber, deleted or not, would take."""
    return erasing.preview(db, caller, plan_subscriber, subscriber_id)


@router.post("/{subscriber_id}/erase")
def erase_subscriber(
    subscriber_id: RowId, db: Db, caller: Caller, confirm: str | None = None
) -> ChangeOut | None:
    """Clear a subscriber from the list, the log and conversations. It cannot be undone."""
    return erasing.erase(db, caller, plan_subscriber, subscriber_id, key=confirm)
