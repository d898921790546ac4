"""The rest of a turn in which a research plan was approved.

A plan is approved only by a turn, and a change is approved only once, so the work is done once.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, ToolCall

from blogagent.agent.state import TurnState
from blogagent.errors import BlogError
from blogagent.providers.calls import BACKGROUND, ModelCalls
from blogagent.research import writer
from blogagent.research.citations import Findings, unsourced_figures
from blogagent.research.reader import Reader
from blogagent.services.chat import notes
from blogagent.services.chat.research_plans import Plan, plan_of
from blogagent.services.site.settings import get_site
from blogagent.settings import Settings
from blogagent.text import counted, listed, plain, quoted
from blogagent.tools import Result


def approved_in(state: TurnState) -> list[Plan]:
    ids = [step.change_id for step in state.report.steps if step.tool == "approve" and step.change_id]
    with state.db.read() as session:
        return [plan for change_id in ids if (plan := plan_of(session, state.person, change_id))]


async def carry_out(state: TurnState, plans: Sequence[Plan], settings: Settings) -> None:
    def tell(words: str) -> None:
        state.report.status(words, None)

    def tell_wait(seconds: float) -> None:
        tell(f"Waiting {seconds:.0f} s for the model's per-minute limit")

    def blog_address() -> str | None:
        with state.db.read() as session:
            return get_site(session).address

    await state.model()
    calls = replace(state.calls, retries=BACKGROUND, on_rate_limit=tell_wait)
    contact = settings.contact or await asyncio.to_thread(blog_address)
    settings = settings.model_copy(update={"contact": contact})
    for plan in plans:
        reader = Reader(plan.question, calls, settings, tell)
        arguments = {"question": plan.question, "queries": plan.queries}
        result = await state.step("research", arguments, _read(reader, plan))
        state.add_result(_add_call(state, "research", arguments), result)
        if reader.failure:
            raise reader.failure
        if result.ok and plan.draft:
            await _draft(state, calls, plan, reader.findings)


async def _read(reader: Reader, plan: Plan) -> Result:
    try:
        findings = await reader.read(plan.queries)
    except BlogError as error:  # which may name addresses that a page or a search engine chose
        return Result(str(error), str(error), exposes=True, ok=False)
    sources = f"Sources:\n\n{findings.bibliography()}"
    return Result(
        f"{sources}\n\nFindings:\n\n{findings.answer(quotes=not reader.small)}",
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


async def _draft(state: TurnState, calls: ModelCalls, plan: Plan, findings: Findings) -> None:
    def house_style() -> str:
        with state.db.read() as session:
            return notes.for_prompt(session, state.person)

    report = state.report
    report.status("Writing the draft", None)
    style = await asyncio.to_thread(house_style)
    draft, dropped = await writer.write(calls, plan.question, plan.request, style, findings)
    # The preview clips a long body, and this one should be read before it is kept.
    report.paragraph(f"**Draft: {plain(draft.title, 200)}**\n\n{draft.body}")
    if dropped:
        report.paragraph(f"Left out: {counted(dropped, 'paragraph')} that cited or quoted something else.")
    report.paragraph(_doubts(f"{draft.title}\n{draft.body}", findings))
    arguments = {"title": draft.title, "content": draft.cited(findings)}

    async def create() -> None:
        call = _add_call(state, "create_post", arguments)
        work = asyncio.to_thread(state.run_tool, "create_post", arguments)
        state.add_result(call, await state.step("create_post", arguments, work))

    await state.uninterrupted(create)


def _add_call(state: TurnState, tool: str, arguments: dict[str, Any]) -> ToolCall:
    """Put a step of ours in the transcript as if the model had asked for it, so that follow-ups see it."""
    call = ToolCall(name=tool, args=arguments, id=uuid4().hex)
    state.messages.append(AIMessage("", tool_calls=[call]))
    return call
