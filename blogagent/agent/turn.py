"""One turn, from the person's message to the stored answer.

1. `Agent.begin` waits for the conversation, loads its last ten messages and stores the new one.
2. Code carries out a yes or no, and then any research plan that it approved (`plans.py`). Any other message
   goes to the model and its tools (`loop.py`).
3. The answer is stored with its steps and token counts, however the turn ended.
"""

import asyncio
from collections.abc import Coroutine
from typing import Any

from blogagent.agent import history, outcome, plans, storage
from blogagent.agent.decisions import read_decisions
from blogagent.agent.loop import Loop
from blogagent.agent.report import Report
from blogagent.agent.state import TurnState
from blogagent.db import Database
from blogagent.errors import BlogError
from blogagent.providers.base import Provider
from blogagent.providers.calls import BACKGROUND, INTERACTIVE, ModelCalls
from blogagent.providers.failures import Blocked
from blogagent.schemas.chat import ChatRequest, ChatResponse
from blogagent.services.chat.turns import Answer
from blogagent.services.people.access import Actor
from blogagent.settings import Settings


class Agent:
    """One for the process. It holds nothing that another replica would need."""

    def __init__(self, db: Database, provider: Provider, settings: Settings) -> None:
        self.db, self.provider, self.settings = db, provider, settings
        self.loop = Loop()
        self.running: set[Turn] = set()

    async def chat(self, person: Actor, request: ChatRequest, key: str | None = None) -> ChatResponse:
        return await (await self.begin(person, request, key)).response()

    async def begin(self, person: Actor, request: ChatRequest, key: str | None = None) -> "Turn":
        """Start a turn in the background. Refusals, such as the rate limit, are raised from here."""
        opening = await storage.open_turn(self.db, person, request, key, self.settings)
        return Turn(self, person, request, opening)

    async def stop(self, person: Actor, conversation: str) -> None:
        """At once if the turn runs here, and otherwise when its replica next renews the lease."""
        for turn in self.running:
            if (turn.person.id, turn.request.conversation) == (person.id, conversation):
                turn.stop()
        await asyncio.to_thread(storage.ask_to_stop, self.db, person, conversation)

    async def close(self) -> None:
        """Stop the turns that are running, and wait until their answers are stored."""
        for turn in self.running:
            turn.stop()
        await asyncio.gather(*(turn.response() for turn in self.running), return_exceptions=True)


class Turn:
    def __init__(
        self, agent: Agent, person: Actor, request: ChatRequest, opening: storage.Opening | ChatResponse
    ) -> None:
        self.agent, self.person, self.request = agent, person, request
        self.failure: BlogError | None = None
        self._stopping, self._is_routine = asyncio.Event(), person.channel == "routine"
        if isinstance(opening, ChatResponse):  # this request was answered before
            self.report = Report(request.conversation, "repeat")
            work = self._repeat(opening)
        else:
            self.report = Report(request.conversation, opening.turn_id)
            calls = ModelCalls(agent.provider, retries=BACKGROUND if self._is_routine else INTERACTIVE)
            state = TurnState(agent.db, person, opening, calls, self.report, self._stopping)
            work = outcome.observed(opening.turn_id, person, self._run(state))
        self._task = asyncio.create_task(work)
        agent.running.add(self)
        self._task.add_done_callback(lambda _: agent.running.discard(self))

    async def response(self) -> ChatResponse:
        return await asyncio.shield(self._task)

    async def ended(self) -> None:
        """A request waits for this after its client has left, so that a shutdown waits for the turn too."""
        await asyncio.wait([self._task])

    def stop(self) -> None:
        self._stopping.set()

    async def _repeat(self, response: ChatResponse) -> ChatResponse:
        self.report.paragraph(response.reply)
        self.report.finish(response, response.error)
        return response

    async def _run(self, state: TurnState) -> ChatResponse:
        try:
            answer = await self._answer(state)
            response = await storage.store_answer(state.db, self.person, state.opening.turn_id, answer)
        except BaseException as error:
            self.report.finish(None, str(error) if isinstance(error, BlogError) else outcome.BUG)
            raise
        self.report.finish(response, response.error)
        return response

    async def _answer(self, state: TurnState) -> Answer:
        # Nobody is there to mean a routine's "yes".
        decisions = [] if self._is_routine else read_decisions(self.request.message, state.opening.stored)
        for decision in decisions:
            work = asyncio.to_thread(decision.carry_out, state.db, self.person)
            await state.step(
                "approve" if decision.approved else "reject", {"change": decision.change_id}, work
            )

        failure = None
        if not decisions:
            failure = await self._until_stopped(state, self.agent.loop.run(state, self.request.message))
        elif approved := await asyncio.to_thread(plans.approved_in, state):
            failure = await self._until_stopped(state, plans.carry_out(state, approved, self.agent.settings))

        self.failure, error = failure, str(failure) if failure else None
        state.close_reply(error)
        # Later turns are not shown what code alone answered, nor what would get them blocked too.
        hidden = (decisions and not state.messages) or isinstance(failure, Blocked)
        transcript = None if hidden else history.transcript(state.messages, error or "(Shown above.)")
        return Answer(self.report.reply, self.report.steps, transcript, state.calls.usage, error)

    async def _until_stopped(self, state: TurnState, slow: Coroutine[Any, Any, None]) -> BlogError | None:
        """Hold the conversation's lease until the work ends or is stopped, and say why if it failed."""
        lease = asyncio.create_task(storage.hold_lease(state.db, state.opening.turn_id, self.stop))
        work, stopped = asyncio.create_task(slow), asyncio.create_task(self._stopping.wait())
        await asyncio.wait([work, stopped], return_when=asyncio.FIRST_COMPLETED)
        self.stop()
        work.cancel()
        await asyncio.wait([work])
        async with state.tool_lock:  # a write under way finishes, and is reported
            if not lease.cancel():
                lease.result()  # it ends by itself only on a bug
        return outcome.failure_of(work)
