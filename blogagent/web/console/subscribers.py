from fastapi import Response

from blogagent.schemas.subscribers import (
    SubscriberCreate,
    SubscriberFilter,
    SubscriberQuery,
    SubscriberUpdate,
)
from blogagent.services.changes import change
from blogagent.services.mail.setup import why_off
from blogagent.services.readers import mailboxes, subscribers
from blogagent.services.readers.subscriber_erasure import only_logged
from blogagent.services.site.settings import get_settings
from blogagent.web.api.common import RowId
from blogagent.web.api.subscribers import export_subscribers
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Seen, done, filled

router = screen()


@router.get("/subscribers")
def subscribers_page(here: Here, q: str = "", status: str = "", cursor: str = "") -> Response:
    wanted = filled(SubscriberQuery, q=q, status=status, cursor=cursor)
    with here.db.read() as session:
        return here.page(
            session,
            "subscribers.html",
            found=subscribers.list_subscribers(session, here.actor, wanted, wanted),
            counts=subscribers.counts(session),
            deleted=only_logged(session, here.actor, q) if q.strip() else {},
            settings=get_settings(session),
            no_mail=why_off(session),
        )


@router.get("/subscribers/export")
def export(here: Here, q: str = "", status: str = "") -> Response:
    return export_subscribers(filled(SubscriberFilter, q=q, status=status), here.db, here.actor)


@router.get("/subscribers/{subscriber_id}")
def subscriber_page(subscriber_id: RowId, here: Here) -> Response:
    with here.db.read() as session:
        reader = subscribers.get_subscriber(session, here.actor, subscriber_id)
        mailbox = mailboxes.find(session, [reader.email]).get(reader.email)
        return here.page(session, "subscriber.html", reader=reader, left_at=mailbox and mailbox.left_at)


@router.post("/subscribers")
def add(body: SubscriberCreate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        subscribers.add_subscriber(write.session, write.actor, body)
    return done(write.change)


@router.post("/subscribers/{subscriber_id}")
def update(subscriber_id: RowId, body: SubscriberUpdate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        subscribers.update_subscriber(write.session, write.actor, subscriber_id, body)
    # Words alone come without an Undo button, which would be refused.
    return done("They are unsubscribed." if body.status == "unsubscribed" else write.change)


@router.post("/subscribers/{subscriber_id}/delete")
def delete(subscriber_id: RowId, body: Seen, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        body.check(subscribers.subscriber_row(write.session, write.actor, subscriber_id), "This subscriber")
        subscribers.delete_subscriber(write.session, write.actor, subscriber_id)
    return done(write.change, "/admin/subscribers")
