"""Each `/ask` gives a dialog, whose button posts the key to the same address without `/ask`."""

from blogagent.schemas.base import Input
from blogagent.services.readers.subscriber_erasure import plan_subscriber
from blogagent.services.upkeep import erasure
from blogagent.web.api.common import RowId
from blogagent.web.api.erasing import Planner, erase, preview
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import Here, Outcome, Visit, done

router = screen()


class Confirmed(Input):
    key: str


@router.post("/trash/empty/ask")
def ask_about_trash(here: Here) -> Outcome:
    return _ask(here, erasure.plan_trash, label="Empty the trash")


@router.post("/trash/empty")
def empty_trash(body: Confirmed, here: Here) -> Outcome:
    return done(erase(here.db, here.actor, erasure.plan_trash, key=body.key))


@router.post("/people/{user_id}/erase/ask")
def ask_about_person(user_id: RowId, here: Here) -> Outcome:
    return _ask(here, erasure.plan_user, user_id)


@router.post("/people/{user_id}/erase")
def erase_person(user_id: RowId, body: Confirmed, here: Here) -> Outcome:
    return done(erase(here.db, here.actor, erasure.plan_user, user_id, key=body.key))


@router.post("/subscribers/{subscriber_id}/erase/ask")
def ask_about_subscriber(subscriber_id: RowId, here: Here) -> Outcome:
    return _ask(here, plan_subscriber, subscriber_id)


@router.post("/subscribers/{subscriber_id}/erase")
def erase_subscriber(subscriber_id: RowId, body: Confirmed, here: Here) -> Outcome:
    erased = erase(here.db, here.actor, plan_subscriber, subscriber_id, key=body.key)
    return done(erased, "/admin/subscribers")


@router.post("/comments/erase/ask")
def ask_about_deleted(here: Here) -> Outcome:
    return _ask(here, erasure.plan_comments)


@router.post("/comments/erase")
def erase_deleted(body: Confirmed, here: Here) -> Outcome:
    return done(erase(here.db, here.actor, erasure.plan_comments, key=body.key))


def _ask(here: Visit, plan: Planner, *ids: int, label: str = "Erase") -> Outcome:
    shown, url = preview(here.db, here.actor, plan, *ids), here.request.url.path.removesuffix("/ask")
    return Outcome(dialog=render("parts/erasure.html", plan=shown, url=url, label=label))
