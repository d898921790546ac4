"""Approving from outside chat. A research plan is approved by a turn, which then carries it out."""

import asyncio
from collections.abc import Sequence

from blogagent.agent.turn import Agent
from blogagent.errors import Conflict
from blogagent.schemas.changes import ChangeOut
from blogagent.schemas.chat import ChatRequest
from blogagent.services import changes
from blogagent.services.chat.research_plans import Plan, plan_of
from blogagent.services.people.access import Actor


async def approve(
    agent: Agent, person: Actor, change_id: int, *, wait: bool = True, skip: Sequence[int] = ()
) -> tuple[ChangeOut, str | None]:
    """Approve any change from outside chat. For a plan, also gives the conversation that goes on.

    Without `wait` it returns once the plan is approved, and the answer is stored later.
    """

    def look() -> tuple[ChangeOut, Plan | None]:
        with agent.db.read() as session:
            return changes.get_change(session, person, change_id, rows=0), plan_of(session, person, change_id)

    change, plan = await asyncio.to_thread(look)
    if skip or not (plan and change.can_approve):
        return await asyncio.to_thread(changes.approve, agent.db, person, change_id, skip), None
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
