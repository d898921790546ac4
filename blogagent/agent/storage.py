"""A turn's transactions: opening it, holding its lease and storing its answer."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from langchain_core.messages import BaseMessage

from blogagent.agent import history
from blogagent.agent.prompt import system_prompt
from blogagent.db import Database
from blogagent.errors import Conflict, Unavailable
from blogagent.models import Message
from blogagent.schemas.chat import ChatRequest, ChatResponse
from blogagent.services.changes.log import changes_of
from blogagent.services.chat import turns
from blogagent.services.people.access import Actor
from blogagent.settings import Settings

QUEUE_SECONDS = 120  # how long a message waits for the turn before it
UNSTORED = "The answer could not be stored. Look at the list of changes before you ask again."


@dataclass(frozen=True)
class Opening:
    """What a turn starts from."""

    turn_id: str
    stored: list[Message]
    replayed: list[BaseMessage]
    prompt: str
    waiting: frozenset[int] = frozenset()  # the previews in `stored` that still do


async def open_turn(
    db: Database, person: Actor, request: ChatRequest, key: str | None, settings: Settings
) -> Opening | ChatResponse:
    """Wait until the conversation is free. A key that was answered before gives that answer."""

    def load() -> Opening | ChatResponse:
        with db.write(f"chat {person.id}") as session:
            begun = turns.begin_turn(session, person, request, key, settings)
            if isinstance(begun, ChatResponse):
                return begun
            named = [step["change_id"] for said in begun.history for step in said.steps if step["change_id"]]
            changes = changes_of(session, person, [], named) if named else []
            replayed = history.replay(begun.history, {change.id: change.status for change in changes})
            waiting = frozenset(change.id for change in changes if change.status == "pending")
            return Opening(begun.turn_id, begun.history, replayed, system_prompt(session, person), waiting)

    deadline = time.monotonic() + QUEUE_SECONDS
    while True:
        try:
            return await asyncio.to_thread(load)
        except turns.Busy:
            if time.monotonic() > deadline:
                raise Conflict("This conversation is still busy with an earlier message.") from None
            await asyncio.sleep(0.2)


async def hold_lease(db: Database, turn_id: str, stop: Callable[[], None]) -> None:
    """Renew it until cancelled. A request to stop that reached another replica is found on the way."""

    def renew() -> bool:
        with db.write(f"turn {turn_id}") as session:
            return turns.renew_lease(session, turn_id)

    while True:
        await asyncio.sleep(turns.LEASE.total_seconds() / 3)
        with suppress(Unavailable):
            if await asyncio.to_thread(renew):
                stop()


def ask_to_stop(db: Database, person: Actor, conversation: str) -> None:
    with db.write(f"chat {person.id}") as session:
        turns.ask_to_stop(session, person, conversation)


async def store_answer(db: Database, person: Actor, turn_id: str, answer: turns.Answer) -> ChatResponse:
    """The answer tells of writes that were made, so it waits for a database that is restarting."""

    def store() -> ChatResponse:
        with db.write(f"chat {person.id}") as session:
            return turns.end_turn(session, person, turn_id, answer)

    deadline = time.monotonic() + turns.LEASE.total_seconds()
    while True:
        try:
            return await asyncio.to_thread(store)
        except Unavailable as error:
            if time.monotonic() > deadline:
                raise Unavailable(f"{error} {UNSTORED}") from error
            await asyncio.sleep(0.5)
