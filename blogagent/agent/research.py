"""The rest of a turn in which a research plan was approved.

A plan is approved only by a turn, and a change is approved only once, so the work is done once.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from langchain_core.callbacks import AsyncCallbackHandler
from langchain_core.messages import AIMessage
from langchain_core.outputs import LLMResult
from langchain_core.runnables import RunnableLambda

from blogagent import traces
from blogagent.agent import history
from blogagent.db import Database
from blogagent.errors import BlogError, Conflict
from blogagent.providers import failures
from blogagent.research import writer
from blogagent.research.asking import Asker
from blogagent.research.citations import Findings, unsourced_figures
from blogagent.research.reader import Reader
from blogagent.schemas.changes import ChangeOut
from blogagent.schemas.chat import ChatRequest, Step, Usage
from blogagent.services import changes
from blogagent.services.chat import notes
from blogagent.services.chat.research_plans import Plan, plan_of
from blogagent.services.people.access import Actor
from blogagent.text import counted, listed, plain, quoted
from blogagent.tools import Result

if TYPE_CHECKING:
    from blogagent.agent.turn import Agent, Turn


async def approve(
    agent: "Agent", person: Actor, change_id: int, *, wait: bool = True
) -> tuple[ChangeOut, str | None]:
    """Approve any change from outside chat. For a plan, also gives the conversation that goes on.

    Without `wait` it returns once the plan is approved, and the answer is stored later.
    """

    def look() -> tuple[ChangeOut, Plan | None]:
        with agent.db.read() as session:
            return changes.get_change(session, person, change_id, rows=0), plan_of(session, person, change_id)

    change, plan = await asyncio.to_thread(look)
    if not (plan and change.can_approve):
        return await asyncio.to_thread(changes.approve, agent.db, person, change_id), None
    turn = await agent.begin(
        person, ChatRequest(message=f"approve {change_id}", conversation=plan.conversation)
    )
    while not turn.report.steps and await turn.report.next_event():
        pass
    if wait or not turn.report.steps:
        await turn.response()
    if not turn.report.steps[0].ok:  # another request got there first
        raise Conflict(turn.report.steps[0].result)
    return (await asyncio.to_thread(look))[0], plan.conversation


def approved_plans(db: Database, person: Actor, steps: Sequence[Step]) -> list[Plan]:
    ids = [step.change_id for step in steps if step.tool == "approve" and step.change_id]
    with db.read() as session:
        return [plan for change_id in ids if (plan := plan_of(session, person, change_id))]


async def carry_out(turn: "Turn", plans: Sequence[Plan]) -> None:
    asker = Asker(await turn.model(), turn.agent.provider.small, lambda call: _patiently(turn, call))
    for plan in plans:
        reader = Reader(
            plan.question, asker, turn.agent.settings, lambda words: turn.report.status(words, None)
        )
        arguments = {"question": plan.question, "queries": plan.queries}
        result = await turn.step("research", arguments, _read(reader, plan))
        call_id = _called(turn, "research", arguments)
        turn.messages.append(history.tool_message("research", call_id, result))
        if result.ok and plan.draft:
            await _draft(turn, asker, plan, reader.findings)


async def _read(reader: Reader, plan: Plan) -> Result:
    try:
        findings = await reader.read(plan.queries)
    except BlogError as error:  # which may name addresses that a page or a search engine chose
        return Result(str(error), str(error), exposes=True, ok=False)
    sources = f"Sources:\n\n{findings.bibliography()}"
    return Result(
        f"{sources}\n\nFindings:\n\n{findings.answer(quotes=not reader.asker.small)}",
        "\n\n".join([findings.answer(), sources, _remarks(reader, plan, findings)]).strip(),
        {"sources": [page.url for page in findings.sources]},
        exposes=True,
    )


def _remarks(reader: Reader, plan: Plan, findings: Findings) -> str:
    remarks = []
    if further := [quoted(query) for query in dict.fromkeys(reader.searches) if query not in plan.queries]:
        remarks.append(f"I also searched for {listed(further)}.")
    if findings.dropped:
        remarks.append(f"Left out: {counted(findings.dropped, 'point')} that I could not find in the pages.")
    if reader.problems:
        remarks.append(f"Along the way, {listed(list(dict.fromkeys(reader.problems)), most=3)}.")
    return " ".join([*remarks, _doubts(findings.answer(), findings)])


def _doubts(text: str, findings: Findings) -> str:
    figures = unsourced_figures(text, findings.sources)
    return f"**Check these figures, which no source gives:** {listed(figures, most=10)}." if figures else ""


async def _draft(turn: "Turn", asker: Asker, plan: Plan, findings: Findings) -> None:
    def house_style() -> str:
        with turn.agent.db.read() as session:
            return notes.for_prompt(session, turn.person)

    turn.report.status("Writing the draft", None)
    style = await asyncio.to_thread(house_style)
    draft, dropped = await writer.write(asker, plan.question, plan.request, style, findings)
    # The preview clips a long body, and this one should be read before it is kept.
    turn.report.paragraph(f"**Draft: {plain(draft.title, 200)}**\n\n{draft.body}")
    if dropped:
        turn.report.paragraph(
            f"Left out: {counted(dropped, 'paragraph')} that cited or quoted something else."
        )
    turn.report.paragraph(_doubts(f"{draft.title}\n{draft.body}", findings))
    arguments = {"title": draft.title, "content": draft.cited(findings)}
    await asyncio.shield(turn.call_tool("create_post", arguments, _called(turn, "create_post", arguments)))


def _called(turn: "Turn", tool: str, arguments: dict[str, Any]) -> str:
    """Put a step of ours in the transcript as if the model had asked for it, so that follow-ups see it."""
    call_id = uuid4().hex
    turn.messages.append(AIMessage("", tool_calls=[{"name": tool, "args": arguments, "id": call_id}]))
    return call_id


async def _patiently(turn: "Turn", call: Callable[[], Awaitable[Any]]) -> Any:
    async def attempt(_: None) -> Any:
        with traces.span("chat", turn.agent.provider.name):
            return await asyncio.wait_for(call(), turn.agent.provider.timeout)

    # A typed answer comes without its message, so tokens are counted by a callback.
    metered = RunnableLambda(attempt).with_config(callbacks=[_Meter(turn.usage)])
    turn.usage.model_calls += 1
    try:
        return await metered.ainvoke(None)
    except Exception as error:
        if (delay := failures.retry_delay(error)) is None:
            raise
    await asyncio.sleep(delay)
    return await metered.ainvoke(None)


class _Meter(AsyncCallbackHandler):
    def __init__(self, usage: Usage) -> None:
        self.usage = usage

    async def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        message = getattr(response.generations[0][0], "message", None)
        if isinstance(message, AIMessage) and (used := message.usage_metadata):
            self.usage.input_tokens += used["input_tokens"]
            self.usage.output_tokens += used["output_tokens"]
