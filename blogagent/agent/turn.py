"""One turn, from the person's message to the stored answer.

1. `Agent.begin` loads the last ten stored messages and stores the new one.
2. `Turn` lets code answer a yes or no, and otherwise runs the `create_agent` loop. `Guards` wraps each
   model call and each tool call in it. After a yes to a research plan, `research.py` takes over.
3. The answer is stored with its steps and token counts, however the turn ended.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import InitVar, dataclass, replace
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import Runnable
from langchain_core.tools import StructuredTool

from blogagent import limits, logs, traces
from blogagent.agent import history, research
from blogagent.agent.decisions import read_decisions
from blogagent.agent.prompt import system_prompt
from blogagent.agent.report import Report
from blogagent.db import Database
from blogagent.errors import BlogError, Conflict, Unavailable
from blogagent.models import Message
from blogagent.providers import failures
from blogagent.providers.base import Provider
from blogagent.schemas.chat import ChatRequest, ChatResponse, Usage
from blogagent.services import references
from blogagent.services.changes.log import changes_of
from blogagent.services.chat import turns
from blogagent.services.people.access import Actor
from blogagent.settings import Settings
from blogagent.tools import TOOLS, Result

log = logging.getLogger(__name__)

QUEUE_SECONDS = 120  # how long a message waits for the turn before it
STOPPED = "Stopped before the end. What is listed above was done, and nothing else."
UNSTORED = "The answer could not be stored. Look at the list of changes before you ask again."
REPEATED = "The same write was asked for again in this turn, and was not repeated."
LOOPED = f"I stopped after {limits.MODEL_CALLS_PER_TURN} steps without finishing. Ask for less at a time."
BUG = (
    "Something went wrong inside blogagent, and the server's log has the cause. Only what is listed was done."
)


@dataclass(frozen=True)
class Context:
    """What a turn starts from."""

    turn_id: str
    stored: list[Message]
    replayed: list[BaseMessage]
    prompt: str


class Agent:
    """One for the process. It holds nothing that another replica would need."""

    def __init__(self, db: Database, provider: Provider, settings: Settings) -> None:
        self.db, self.provider, self.settings = db, provider, settings
        self.running: set[Turn] = set()
        self._graph: Runnable[Any, Any] | None = None

    async def chat(self, person: Actor, request: ChatRequest, key: str | None = None) -> ChatResponse:
        return await (await self.begin(person, request, key)).response()

    async def begin(self, person: Actor, request: ChatRequest, key: str | None = None) -> "Turn":
        """Start a turn in the background. Refusals, such as the rate limit, are raised from here."""
        deadline = time.monotonic() + QUEUE_SECONDS
        while True:
            try:
                return Turn(self, person, request, await asyncio.to_thread(self._load, person, request, key))
            except turns.Busy:
                if time.monotonic() > deadline:
                    raise Conflict("This conversation is still busy with an earlier message.") from None
                await asyncio.sleep(0.2)

    async def stop(self, person: Actor, conversation: str) -> None:
        """At once if the turn runs here, and otherwise when its replica next renews the lease."""
        for turn in self.running:
            if (turn.person.id, turn.request.conversation) == (person.id, conversation):
                turn.stop()

        def ask() -> None:
            with self.db.write(f"chat {person.id}") as session:
                turns.ask_to_stop(session, person, conversation)

        await asyncio.to_thread(ask)

    async def close(self) -> None:
        """Stop the turns that are running, and wait until their answers are stored."""
        for turn in self.running:
            turn.stop()
        await asyncio.gather(*(turn.response() for turn in self.running), return_exceptions=True)

    def graph(self, model: BaseChatModel) -> Runnable[Any, Any]:
        if self._graph is None:
            # These declare the tools to the model. `Guards` runs them, since only it knows the turn.
            tools = [
                StructuredTool(name=t.name, description=t.description, args_schema=t.schema)
                for t in TOOLS.values()
            ]
            self._graph = create_agent(model, tools, middleware=[Guards()], context_schema=Turn)
        return self._graph

    def _load(self, person: Actor, request: ChatRequest, key: str | None) -> Context | ChatResponse:
        with self.db.write(f"chat {person.id}") as session:
            begun = turns.begin_turn(session, person, request, key, self.settings)
            if isinstance(begun, ChatResponse):
                return begun
            named = [
                step["change_id"] for message in begun.history for step in message.steps if step["change_id"]
            ]
            statuses = (
                {change.id: change.status for change in changes_of(session, person, [], named)}
                if named
                else {}
            )
            replayed = history.replay(begun.history, statuses)
            return Context(begun.turn_id, begun.history, replayed, system_prompt(session, person))


@dataclass(eq=False)
class Turn:
    agent: Agent
    person: Actor
    request: ChatRequest
    start: InitVar[Context | ChatResponse]  # a response, if this request was answered before

    def __post_init__(self, start: Context | ChatResponse) -> None:
        self.report = Report(
            self.request.conversation, start.turn_id if isinstance(start, Context) else "repeat"
        )
        self.usage = Usage()
        self.messages: list[BaseMessage] = []  # the model's and the tools', in this turn
        self._results: list[Result] = []
        self._writes: list[tuple[int, str, dict[str, Any]]] = []
        self._stop = asyncio.Event()
        self._tool_lock = asyncio.Lock()  # fair, so calls run in the order in which the model made them
        self._task = asyncio.create_task(
            self._observed(start) if isinstance(start, Context) else self._repeat(start)
        )
        self.agent.running.add(self)
        self._task.add_done_callback(lambda _: self.agent.running.discard(self))

    async def response(self) -> ChatResponse:
        return await asyncio.shield(self._task)

    async def ended(self) -> None:
        """A request waits for this after its client has left, so that a shutdown waits for the turn too."""
        await asyncio.wait([self._task])

    def stop(self) -> None:
        self._stop.set()

    def vocabulary(self) -> references.Vocabulary:
        """For the embedded model, whose grammar admits only names that exist."""
        with self.agent.db.read() as session:
            return references.vocabulary(session, self.person)

    async def _repeat(self, response: ChatResponse) -> ChatResponse:
        self.report.paragraph(response.reply)
        self.report.finish(response, response.error)
        return response

    async def _observed(self, context: Context) -> ChatResponse:
        with logs.bound(turn_id=context.turn_id), traces.span("invoke_agent", "blogagent") as span:
            span.set_attributes({"turn.id": context.turn_id, "user.id": str(self.person.id)})
            began = time.perf_counter()
            response = await self._run(context)
            outcome = "stopped" if response.error == STOPPED else "failed" if response.error else "answered"
            traces.used(span, self.usage.input_tokens, self.usage.output_tokens)
            if outcome == "failed":
                traces.failed(span, outcome)
            said = logs.fields(
                user=self.person.id,
                ms=round((time.perf_counter() - began) * 1000),
                tools=[step.tool for step in response.steps if step.tool in TOOLS],
                changes=[change.id for change in response.changes],
                **dict(self.usage),
            )
            log.log(logging.WARNING if outcome == "failed" else logging.INFO, f"turn {outcome}", extra=said)
            return response

    async def _run(self, context: Context) -> ChatResponse:
        self.context = context
        decisions = read_decisions(self.request.message, context.stored)
        error, response = None, None
        try:
            for decision in decisions:
                name = "approve" if decision.approved else "reject"
                work = asyncio.to_thread(decision.carry_out, self.agent.db, self.person)
                await self.step(name, {"change": decision.change_id}, work)
            if not decisions:
                error = await self._supervise(asyncio.create_task(self._loop()))
            elif plans := await asyncio.to_thread(
                research.approved_plans, self.agent.db, self.person, self.report.steps
            ):
                error = await self._supervise(asyncio.create_task(research.carry_out(self, plans)))
            self._close_reply(error)
            by_code = decisions and not self.messages
            transcript = None if by_code else history.transcript(self.messages, error or "(Shown above.)")
            answer = turns.Answer(self.report.reply, self.report.steps, transcript, self.usage, error)
            response = await self._store(answer)
            return response
        except BaseException as failure:
            error = str(failure) if isinstance(failure, BlogError) else BUG
            raise
        finally:
            self.report.finish(response, error)

    async def _loop(self) -> None:
        graph = self.agent.graph(await self.model())
        messages = [*self.context.replayed, HumanMessage(self.request.message)]
        async for part in graph.astream(
            {"messages": messages}, context=self, stream_mode=["messages"], version="v2"
        ):
            if isinstance(message := part["data"][0], AIMessage):
                self.report.words(message.text)

    async def model(self) -> BaseChatModel:
        provider = self.agent.provider
        while True:
            if (status := provider.status()).state == "loading":
                self.report.status(status.words, status.progress)
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    return await provider.ready()

    async def _supervise(self, loop: asyncio.Task[None]) -> str | None:
        """Hold the conversation's lease until the loop ends or is stopped, and say why if it failed."""
        stop = asyncio.create_task(self._stop.wait())
        beat = turns.LEASE.total_seconds() / 3
        while not (await asyncio.wait([loop, stop], timeout=beat, return_when=asyncio.FIRST_COMPLETED))[0]:
            with suppress(Unavailable):
                if await asyncio.to_thread(self._renew_lease):
                    self.stop()
        stop.cancel()
        loop.cancel()
        await asyncio.wait([loop])
        self.stop()
        async with self._tool_lock:  # a write under way finishes, and is reported
            pass
        if loop.cancelled():
            return STOPPED
        if (error := loop.exception()) is None:
            return None
        if words := str(error) if isinstance(error, BlogError) else failures.explain(error):
            log.warning("turn cut short", extra=logs.fields(cause=type(error).__name__))
            return words
        log.error("turn cut short", exc_info=error)
        return BUG

    def _renew_lease(self) -> bool:
        with self.agent.db.write(f"turn {self.context.turn_id}") as session:
            return turns.renew_lease(session, self.context.turn_id)

    async def call_tool(self, name: str, arguments: dict[str, Any], call_id: str) -> ToolMessage:
        async with self._tool_lock:
            if self._stop.is_set():
                raise asyncio.CancelledError
            result = await self.step(name, arguments, asyncio.to_thread(self._run_tool, name, arguments))
            message = history.tool_message(name, call_id, result)
            self.messages.append(message)
            return message

    def _run_tool(self, name: str, arguments: dict[str, Any]) -> Result:
        if name not in TOOLS:
            return Result(f"There is no tool {name[:60]!r}.", ok=False)
        if any(made == [name, arguments] and call < self.usage.model_calls for call, *made in self._writes):
            return Result(REPEATED, REPEATED)
        exposed = history.is_exposed([*self.context.replayed, *self.messages])
        actor = replace(
            self.person, channel="chat", by_agent=True, exposed=exposed, turn_id=self.context.turn_id
        )
        result = TOOLS[name].run(self.agent.db, actor, arguments)
        if result.change and TOOLS[name].writes and name != "undo":  # each undo goes a step further
            self._writes.append((self.usage.model_calls, name, arguments))
        return result

    async def step(self, name: str, arguments: dict[str, Any], work: Awaitable[Result]) -> Result:
        self.report.step_started(name, arguments)
        started = time.perf_counter()
        result = await work
        self.report.step_ended(name, arguments, result, time.perf_counter() - started)
        self._results.append(result)
        return result

    def _close_reply(self, error: str | None) -> None:
        """Where the model says nothing at the end, the results themselves are the reply."""
        last = self.messages[-1] if self.messages else None
        spoke = isinstance(last, AIMessage) and last.text.strip()
        unsaid = [r.caption if spoke else r.text for r in self._results if not r.receipt]
        for text in [*dict.fromkeys(unsaid), error or ""]:
            self.report.paragraph(text)

    async def _store(self, answer: turns.Answer) -> ChatResponse:
        """The answer tells of writes that were made, so it waits for a database that is restarting."""

        def store() -> ChatResponse:
            with self.agent.db.write(f"chat {self.person.id}") as session:
                return turns.end_turn(session, self.person, self.context.turn_id, answer)

        deadline = time.monotonic() + turns.LEASE.total_seconds()
        while True:
            try:
                return await asyncio.to_thread(store)
            except Unavailable as error:
                if time.monotonic() > deadline:
                    raise Unavailable(f"{error} {UNSTORED}") from error
                await asyncio.sleep(0.5)


class Guards(AgentMiddleware[Any, Turn]):
    async def awrap_model_call(
        self, request: ModelRequest[Turn], handler: Callable[[ModelRequest[Turn]], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        """Bound the number and time of calls. A call is tried twice at most, and a tool never."""
        turn = request.runtime.context
        request = request.override(system_message=SystemMessage(turn.context.prompt))
        if turn.usage.model_calls >= limits.MODEL_CALLS_PER_TURN:
            raise BlogError(LOOPED)
        turn.usage.model_calls += 1
        turn.report.paragraph("")
        said = turn.report.reply
        try:
            response = await self._ask(turn.agent.provider, handler(request))
        except Exception as error:
            if (delay := failures.retry_delay(error)) is None or turn.report.reply != said:
                raise
            await asyncio.sleep(delay)
            response = await self._ask(turn.agent.provider, handler(request))
        message = response.result[0]
        assert isinstance(message, AIMessage)
        if used := message.usage_metadata:
            turn.usage.input_tokens += used["input_tokens"]
            turn.usage.output_tokens += used["output_tokens"]
        if problem := failures.explain_reply(message, may_be_empty=bool(turn.report.steps)):
            raise BlogError(problem)
        turn.messages.append(message)
        return response

    async def _ask(self, provider: Provider, call: Awaitable[ModelResponse]) -> ModelResponse:
        with traces.span("chat", provider.name) as span:
            response = await asyncio.wait_for(call, provider.timeout)
            if used := getattr(response.result[0], "usage_metadata", None):
                traces.used(span, used["input_tokens"], used["output_tokens"])
            return response

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Any) -> ToolMessage:
        turn: Any = request.runtime.context
        call = request.tool_call
        # Shielded, because a thread cannot be stopped and what it commits must be reported.
        message: ToolMessage = await asyncio.shield(turn.call_tool(call["name"], call["args"], call["id"]))
        return message
