"""One turn, from the person's message to the stored answer.

1. `Agent.begin` waits for the conversation, loads its last ten messages and stores the new one.
2. Code carries out a yes or no. Any other message goes to the model and its tools (`loop.py`).
3. The answer is stored with its steps and token counts, however the turn ended.
4. If asked to, it waits for any research that it approved, and adds that job's answer (`following.py`).
"""

import asyncio
from collections.abc import Coroutine
from typing import Any

from blogagent.agent import following, history, outcome, storage
from blogagent.agent.decisions import read_decisions
from blogagent.agent.loop import Loop
from blogagent.agent.report import Report
from blogagent.agent.state import TurnState
from blogagent.db import Database
from blogagent.errors import BlogError
from blogagent.providers.base import Provider
from blogagent.providers.calls import BACKGROUND, INTERACTIVE, ModelCalls
from blogagent.providers.failures import Blocked
from blogagent.schemas.chat import ChatRequest, ChatResponse, Usage
from blogagent.schemas.jobs import JobOut
from blogagent.services.chat.turns import Answer
from blogagent.services.people.access import Actor
from blogagent.settings import Settings

_PASSES_BETWEEN_STARTS = 50


class Agent:
    """One for the process. It holds nothing that another replica would need."""

    def __init__(self, db: Database, provider: Provider, settings: Settings) -> None:
        self.db, self.provider, self.settings = db, provider, settings
        self.loop = Loop()
        self.running: set[Turn] = set()
        self._starting = asyncio.Lock()

    async def chat(self, person: Actor, request: ChatRequest, key: str | None = None) -> ChatResponse:
        return await (await self.begin(person, request, key)).response()

    async def begin(
        self, person: Actor, request: ChatRequest, key: str | None = None, *, with_research: bool = False
    ) -> "Turn":
        """Start a turn in the background. Refusals, such as the rate limit, are raised from here."""
        await self._let_others_run()
        opening = await storage.open_turn(self.db, person, request, key, self.settings)
        return Turn(self, person, request, opening, with_research)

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

    async def _let_others_run(self) -> None:
        """Turns that began together would fill each pass of the event loop, and hold up readers."""
        async with self._starting:
            for _ in range(_PASSES_BETWEEN_STARTS):
                await asyncio.sleep(0)


class Turn:
    def __init__(
        self,
        agent: Agent,
        person: Actor,
        request: ChatRequest,
        opening: storage.Opening | ChatResponse,
        with_research: bool,
    ) -> None:
        self.agent, self.person, self.request, self._with_research = agent, person, request, with_research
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
        await self._add_research(response)
        self.report.finish(response, response.error)
        return response

    async def _run(self, state: TurnState) -> ChatResponse:
        try:
            answer = await self._answer(state)
            response = await storage.store_answer(state.db, self.person, state.opening.turn_id, answer)
            await self._add_research(response)
        except BaseException as error:
            self.report.finish(None, str(error) if isinstance(error, BlogError) else outcome.BUG)
            raise
        self.report.finish(response, response.error)
        return response

    async def _answer(self, state: TurnState) -> Answer:
        # Nobody is there to mean a routine's "yes".
        said, opening = self.request.message, state.opening
        decisions = [] if self._is_routine else read_decisions(said, opening.stored, opening.waiting)
        for decision in decisions:
            work = asyncio.to_thread(decision.carry_out, state.db, self.person)
            await state.step(
                "approve" if decision.approved else "reject", {"change": decision.change_id}, work
            )

        failure = None
        if not decisions:
            failure = await self._until_stopped(state, self.agent.loop.run(state, self.request.message))

        self.failure, error = failure, str(failure) if failure else None
        state.close_reply(error)
        # Later turns are not shown what code alone answered, nor what would get them blocked too.
        hidden = decisions or isinstance(failure, Blocked)
        transcript = None if hidden else history.transcript(state.messages, error or "(Shown above.)")
        return Answer(self.report.reply, self.report.steps, transcript, state.calls.usage, error)

    async def _add_research(self, response: ChatResponse) -> None:
        """Only to the response, since the job stores its own answer. A stop ends the wait, not the job."""
        if not self._with_research:
            return
        shown = ""

        def show(job: JobOut) -> bool:
            nonlocal shown
            if job.doing != shown:
                self.report.status(shown := job.doing, None)
            return not self._stopping.is_set()

        approved = [step.change_id for step in response.steps if step.tool == "approve" and step.change_id]
        for answer in await following.research_answers(self.agent.db, self.person, approved, show):
            if isinstance(answer, JobOut):
                response.error = following.goes_on(answer)
                self.report.paragraph(response.error)
            else:
                self.report.relay(answer)
                response.steps += answer.steps
                response.changes += answer.changes
                response.error = response.error or answer.error
                response.usage = Usage(
                    **{name: n + getattr(answer.usage, name) for name, n in response.usage}
                )
            response.reply = self.report.reply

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
