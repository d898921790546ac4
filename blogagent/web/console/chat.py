import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from secrets import token_hex
from typing import Annotated, Any

from ag_ui import core as ag
from fastapi import Header, Query, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from starlette.background import BackgroundTask

from blogagent.agent.turn import Turn
from blogagent.schemas.base import Input, Paging
from blogagent.schemas.chat import ChatRequest, ConversationName
from blogagent.schemas.selection import Selection
from blogagent.services.chat import conversations
from blogagent.services.posts import stats
from blogagent.web.api.chat import KEEP_ALIVE_SECONDS, read_messages
from blogagent.web.console.answers import Layout
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Visit, done, filled
from blogagent.web.deps import TheAgent
from blogagent.web.idempotency import LONGEST_KEY

router = screen()
_FRAME_SECONDS = 0.08


class Named(Input):
    conversation: ConversationName


@router.get("")
@router.get("/")
def chat_page(
    here: Here, agent: TheAgent, c: Annotated[ConversationName | None, Query()] = None, cursor: str = ""
) -> Response:
    name, layout = c or f"chat-{token_hex(5)}", Layout(here.actor)
    with here.db.read() as session:  # first, or an answer that came between the two would look lost
        answering = conversations.is_answering(session, here.actor, name)
    said = read_messages(here.db, here.actor, name, filled(Paging, limit=40, cursor=cursor))
    with here.db.read() as session:
        return here.page(
            session,
            "chat.html",
            conversation=name,
            messages=said,
            answering=answering or conversations.is_answering(session, here.actor, name),
            blocks=lambda m: layout.blocks(session, m.content, m.steps, m.error),
            is_empty=not said.items and not stats.count_posts(session, here.actor, Selection()).total,
            model=agent.provider.status(),
        )


@router.get("/model")
def model_status(here: Here, agent: TheAgent) -> Response:
    with here.db.read() as session:
        return Response(
            here.part(session, "parts/model.html", model=agent.provider.status()), media_type="text/html"
        )


@router.post("/chat")
async def say(
    body: ChatRequest,
    here: Here,
    agent: TheAgent,
    idempotency_key: Annotated[str | None, Header(max_length=LONGEST_KEY)] = None,
) -> Response:
    """Each event is the whole answer so far, as HTML. The turn goes on if the person leaves the page."""
    turn = await agent.begin(here.actor, body, idempotency_key)
    return EventSourceResponse(
        _frames(here, turn), headers={"X-Accel-Buffering": "no"}, background=BackgroundTask(turn.ended)
    )


@router.post("/chat/stop")
async def stop(body: Named, here: Here, agent: TheAgent) -> Outcome:
    await agent.stop(here.actor, body.conversation)
    return Outcome()


@router.get("/conversations")
def conversations_page(here: Here, cursor: str = "") -> Response:
    with here.db.read() as session:
        found = conversations.list_conversations(session, here.actor, filled(Paging, cursor=cursor))
        return here.page(session, "conversations.html", conversations=found)


@router.post("/conversations/forget")
def forget(body: Named, here: Here) -> Outcome:
    with here.db.write(f"chat {here.actor.id}") as session:
        conversations.forget(session, here.actor, body.conversation)
    return done("The conversation is forgotten. Its changes stay in the log.", "/admin")


@dataclass
class _Activity:
    """What a turn is busy with."""

    words: str = ""

    async def follow(self, turn: Turn) -> None:
        while event := await turn.report.next_event():
            if isinstance(event, ag.ToolCallStartEvent):
                self.words = event.tool_call_name.replace("_", " ").capitalize()
            elif isinstance(event, ag.ToolCallResultEvent):
                self.words = ""


async def _frames(here: Visit, turn: Turn) -> AsyncIterator[bytes]:
    activity, layout, report = _Activity(), Layout(here.actor), turn.report

    def draw(now: dict[str, Any]) -> str:
        with here.db.read() as session:
            blocks = layout.blocks(session, now["reply"], now["steps"], None)
            return here.part(session, "parts/live.html", blocks=blocks, **now)

    following = asyncio.create_task(activity.follow(turn))
    shown, shown_at = None, 0.0
    try:
        while not following.done():
            model = turn.agent.provider.status()
            now = {"reply": report.reply, "steps": [*report.steps], "doing": activity.words, "model": model}
            if now != shown or time.monotonic() > shown_at + KEEP_ALIVE_SECONDS:
                shown, shown_at = now, time.monotonic()
                yield format_sse_event(data_str=await asyncio.to_thread(draw, now))
            await asyncio.wait([following], timeout=_FRAME_SECONDS)
    finally:
        following.cancel()
