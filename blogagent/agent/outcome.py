"""How a turn ended, for the person and for the log."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from typing import Any

from blogagent import logs, traces
from blogagent.errors import BlogError
from blogagent.schemas.chat import ChatResponse
from blogagent.services.people.access import Actor
from blogagent.tools import TOOLS

log = logging.getLogger("blogagent.agent.turn")  # the name that operators filter by

STOPPED = "Stopped before the end. What is listed above was done, and nothing else."
BUG = (
    "Something went wrong inside blogagent, and the server's log has the cause. Only what is listed was done."
)


def failure_of(work: asyncio.Task[None]) -> BlogError | None:
    """Why work that is over ended early, if it did."""
    if work.cancelled():
        return BlogError(STOPPED)
    if (error := work.exception()) is None:
        return None
    if isinstance(error, BlogError):
        log.warning("turn cut short", extra=logs.fields(cause=type(error.__cause__ or error).__name__))
        return error
    log.error("turn cut short", exc_info=error)
    return BlogError(BUG)


async def observed(turn_id: str, person: Actor, turn: Coroutine[Any, Any, ChatResponse]) -> ChatResponse:
    """Run a turn inside its span, and log one line about it."""
    with logs.bound(turn_id=turn_id), traces.span("invoke_agent", "blogagent") as span:
        span.set_attributes({"turn.id": turn_id, "user.id": str(person.id)})
        began = time.perf_counter()
        response = await turn
        outcome = "stopped" if response.error == STOPPED else "failed" if response.error else "answered"
        traces.used(response.usage.input_tokens, response.usage.output_tokens)
        if outcome == "failed":
            traces.failed(span, outcome)
        said = logs.fields(
            user=person.id,
            ms=round((time.perf_counter() - began) * 1000),
            tools=[step.tool for step in response.steps if step.tool in TOOLS],
            changes=[change.id for change in response.changes],
            **dict(response.usage),
        )
        log.log(logging.WARNING if outcome == "failed" else logging.INFO, f"turn {outcome}", extra=said)
        return response
