"""What a running turn knows and has done. Tools and middleware get it as the runtime's context."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from blogagent.agent import history
from blogagent.agent.report import Report
from blogagent.agent.storage import Opening
from blogagent.db import Database
from blogagent.models import Channel
from blogagent.providers.calls import ModelCalls
from blogagent.services.people.access import Actor
from blogagent.tools import TOOLS, Result

T = TypeVar("T")


@dataclass(eq=False)
class TurnState:
    db: Database
    person: Actor
    opening: Opening
    calls: ModelCalls
    report: Report
    stopping: asyncio.Event
    messages: list[BaseMessage] = field(default_factory=list)  # the model's and the tools', in this turn
    results: list[Result] = field(default_factory=list)
    writes: list[tuple[int, str, dict[str, Any]]] = field(default_factory=list)  # model call, tool, arguments
    tool_lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # fair, so calls keep their order

    async def model(self) -> BaseChatModel:
        """Wait for the model, and tell the person how its loading is going."""
        provider = self.calls.provider
        while True:
            if (status := provider.status()).state == "loading":
                self.report.status(status.words, status.progress)
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    return await provider.ready()

    def run_tool(self, name: str, arguments: dict[str, Any]) -> Result:
        exposed = history.is_exposed([*self.opening.replayed, *self.messages])
        channel: Channel = "routine" if self.person.channel == "routine" else "chat"
        actor = replace(
            self.person, channel=channel, by_agent=True, exposed=exposed, turn_id=self.opening.turn_id
        )
        return TOOLS[name].run(self.db, actor, arguments, self.calls.provider.pace)

    async def uninterrupted(self, work: Callable[[], Awaitable[T]]) -> T:
        """Run it after earlier work, and then to its end: a thread cannot be stopped, and may commit."""

        async def in_order() -> T:
            async with self.tool_lock:
                if self.stopping.is_set():
                    raise asyncio.CancelledError
                return await work()

        return await asyncio.shield(in_order())

    async def step(self, name: str, arguments: dict[str, Any], work: Awaitable[Result]) -> Result:
        """Do something that the person sees as a step of the answer."""
        self.report.step_started(name, arguments)
        started = time.perf_counter()
        result = await work
        self.report.step_ended(name, arguments, result, time.perf_counter() - started)
        self.results.append(result)
        return result

    def add_result(self, call: ToolCall, result: Result) -> ToolMessage:
        message = history.tool_message(call["name"], call["id"], result)
        self.messages.append(message)
        return message

    def close_reply(self, error: str | None) -> None:
        """Where the model says nothing at the end, the results themselves are the reply."""
        last = self.messages[-1] if self.messages else None
        spoke = isinstance(last, AIMessage) and last.text.strip()
        said = self.report.reply
        left = [r for r in self.results if not (r.receipt or f"\n{r.text}\n" in f"\n{said}\n")]
        unsaid = [r.caption if spoke else r.text for r in left]
        for text in [*dict.fromkeys(unsaid), error or ""]:
            self.report.paragraph(text)
