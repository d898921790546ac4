import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from ag_ui.core import RunFinishedEvent, RunStartedEvent
from fastapi import APIRouter, Header, Path, Query, Request, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from starlette.background import BackgroundTask

from blogagent.agent.turn import Turn
from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.chat import ChatBody, ChatResponse, ConversationOut, DailyUsage, MessageOut
from blogagent.services.chat import conversations
from blogagent.services.people.access import Actor
from blogagent.web.deps import Caller, Db, TheAgent
from blogagent.web.idempotency import LONGEST_KEY

router = APIRouter(tags=["chat"])
Name = Annotated[str, Path(max_length=100, pattern=r"^[^\x00-\x1f]+$")]
KEEP_ALIVE_SECONDS = 15


@router.post("/chat", response_model=ChatResponse, responses={200: {"content": {"text/event-stream": {}}}})
async def chat(
    body: ChatBody,
    request: Request,
    agent: TheAgent,
    caller: Caller,
    key: Annotated[str | None, Header(alias="idempotency-key", min_length=1, max_length=LONGEST_KEY)] = None,
) -> ChatResponse | Response:
    """Say something to the agent. With `Accept: text/event-stream` the answer comes as AG-UI events.

    The body may also be AG-UI's `RunAgentInput`, of which only the last message is read.

    Hanging up stops the turn, unless it has an `Idempotency-Key`, with which a retry collects its answer.
    A yes to a research plan returns with the findings, and the research goes on after a hang-up.
    """
    turn = await agent.begin(caller, body.request, key, with_research=True)
    if "text/event-stream" in request.headers.get("accept", ""):
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return EventSourceResponse(
            _events(turn, body.run_id), headers=headers, background=BackgroundTask(_left, turn, key)
        )
    hang_up = asyncio.ensure_future(request.receive())  # the body has been read, so only that can come
    if not key:
        hang_up.add_done_callback(lambda _: turn.stop())
    try:
        return await turn.response()
    finally:
        hang_up.cancel()


async def _events(turn: Turn, run_id: str | None) -> AsyncIterator[bytes]:
    while True:
        event = None
        with suppress(TimeoutError):
            if (event := await asyncio.wait_for(turn.report.next_event(), KEEP_ALIVE_SECONDS)) is None:
                return
        if run_id and isinstance(event, RunStartedEvent | RunFinishedEvent):
            event.run_id = run_id
        data = event and event.model_dump_json(by_alias=True, exclude_none=True)
        yield format_sse_event(data_str=data) if data else format_sse_event(comment="working")


async def _left(turn: Turn, key: str | None) -> None:
    """The stream is over, perhaps because the client hung up."""
    if not key:
        turn.stop()
    await turn.ended()


@router.get("/conversations")
def list_conversations(paging: Annotated[Paging, Query()], db: Db, caller: Caller) -> Page[ConversationOut]:
    with db.read() as session:
        return conversations.list_conversations(session, caller, paging)


@router.get("/conversations/{name:path}")
def get_conversation(
    name: Name, paging: Annotated[Paging, Query()], db: Db, caller: Caller
) -> Page[MessageOut]:
    """Its latest messages, in the order in which they were said. `next` goes further back."""
    return read_messages(db, caller, name, paging)


def read_messages(db: Database, reader: Actor, name: str, paging: Paging) -> Page[MessageOut]:
    with db.read() as session:
        said = conversations.list_messages(session, reader, name, paging)
    if new := [message.id for message in said.items if message.unread]:
        with suppress(Unavailable), db.write(f"chat {reader.id}", wait=0.25) as session:  # or else next time
            conversations.mark_read(session, reader, new)
    return said


@router.delete("/conversations/{name:path}", status_code=204)
def forget_conversation(name: Name, db: Db, caller: Caller) -> None:
    with db.write(f"chat {caller.id}") as session:
        conversations.forget(session, caller, name)


@router.get("/usage")
def daily_usage(db: Db, caller: Caller) -> list[DailyUsage]:
    """Turns and tokens by person and day, for 30 days: your own, or everyone's for an admin."""
    with db.read() as session:
        return conversations.daily_usage(session, caller)
