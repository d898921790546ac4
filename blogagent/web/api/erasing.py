"""Erasing takes two requests: one that says what would go, and one that carries its key."""

from collections.abc import Callable

from blogagent.db import Database
from blogagent.schemas.changes import ChangeOut, ErasureOut
from blogagent.services.changes import change
from blogagent.services.people.access import Actor
from blogagent.services.upkeep import erasure

Planner = Callable[..., erasure.Plan]  # of a session, an actor, and an id if it is about one row


def preview(db: Database, actor: Actor, plan: Planner, *ids: int) -> ErasureOut:
    with db.read() as session:
        return plan(session, actor, *ids).shown()


def erase(db: Database, actor: Actor, plan: Planner, *ids: int, key: str | None) -> ChangeOut | None:
    with change(db, actor) as write:
        erasure.carry_out(write, plan(write.session, write.actor, *ids), key)
    return write.change
