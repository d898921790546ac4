"""Erasing takes two requests: one that says what would go, and one that carries its key."""

from blogagent.schemas.base import Input
from blogagent.services.changes import change
from blogagent.services.readers.subscriber_erasure import plan_subscriber
from blogagent.services.upkeep import erasure
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import Here, Outcome, done

router = screen()


class Confirmed(Input):
    key: str


@router.post("/trash/empty/ask")
def ask_about_trash(here: Here) -> Outcome:
    with here.db.read() as session:
        return _ask(erasure.plan_trash(session, here.actor), "/admin/trash/empty", "Empty the trash")


@router.post("/trash/empty")
def empty_trash(body: Confirmed, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        erasure.carry_out(write, erasure.plan_trash(write.session, write.actor), body.key)
    return done(write.change)


@router.post("/people/{user_id}/erase/ask")
def ask_about_person(user_id: RowId, here: Here) -> Outcome:
    with here.db.read() as session:
        return _ask(
            erasure.plan_user(session, here.actor, user_id), f"/admin/people/{user_id}/erase", "Erase"
        )


@router.post("/people/{user_id}/erase")
def erase_person(user_id: RowId, body: Confirmed, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        erasure.carry_out(write, erasure.plan_user(write.session, write.actor, user_id), body.key)
    return done(write.change)


@router.post("/subscribers/{subscriber_id}/erase/ask")
def ask_about_subscriber(subscriber_id: RowId, here: Here) -> Outcome:
    with here.db.read() as session:
        plan = plan_subscriber(session, here.actor, subscriber_id)
    return _ask(plan, f"/admin/subscribers/{subscriber_id}/erase", "Erase")


@router.post("/subscribers/{subscriber_id}/erase")
def erase_subscriber(subscriber_id: RowId, body: Confirmed, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        erasure.carry_out(write, plan_subscriber(write.session, write.actor, subscriber_id), body.key)
    return done(write.change, "/admin/subscribers")


@router.post("/comments/erase/ask")
def ask_about_deleted(here: Here) -> Outcome:
    with here.db.read() as session:
        return _ask(erasure.plan_comments(session, here.actor), "/admin/comments/erase", "Erase")


@router.post("/comments/erase")
def erase_deleted(body: Confirmed, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        erasure.carry_out(write, erasure.plan_comments(write.session, write.actor), body.key)
    return done(write.change)


def _ask(plan: erasure.Plan, url: str, label: str) -> Outcome:
    return Outcome(dialog=render("parts/erasure.html", plan=plan.shown(), url=url, label=label))
