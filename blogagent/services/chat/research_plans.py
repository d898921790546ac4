"""Research plans. One waits as a change, and approving that starts a job."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow, Job, Message, ResearchPlan, Turn
from blogagent.services.people.access import Actor, actor_for
from blogagent.services.upkeep import jobs

RESEARCH = jobs.JobKind("research", "Research on the web")


@dataclass(frozen=True)
class Plan:
    question: str
    queries: list[str]
    draft: bool
    request: str  # the person's own words, which the writer of a draft sees and the reader does not


def propose(session: Session, actor: Actor, question: str, queries: list[str], *, draft: bool) -> None:
    session.add(ResearchPlan(user_id=actor.id, question=question, queries=queries, draft=draft))


def start(session: Session, plan_id: int) -> None:
    holding = select(Change).join(ChangeRow).filter_by(table_name=ResearchPlan.__tablename__, row_id=plan_id)
    change = session.scalars(holding.order_by(Change.id.desc()).limit(1)).one()
    owner = replace(actor_for(session, change.actor_id, change.channel), turn_id=change.turn_id)
    is_forgotten = not session.scalar(select(Turn.conversation).filter_by(id=change.turn_id))
    arguments = {"plan": plan_id, "change": change.id}
    jobs.start(session, RESEARCH, owner, arguments, conversation="default" if is_forgotten else None)


def get_plan(session: Session, plan_id: int, change_id: int) -> Plan:
    plan, turn_id = session.get_one(ResearchPlan, plan_id), session.get_one(Change, change_id).turn_id
    request = session.scalar(select(Message.content).filter_by(turn_id=turn_id, role="user"))
    return Plan(plan.question, plan.queries, plan.draft, request or "")


def jobs_of(session: Session, change_ids: Sequence[int]) -> list[int]:
    """The research that approving these changes has started."""
    started = Job.kind == RESEARCH.name, Job.arguments["change"].as_integer().in_(change_ids)
    return list(session.scalars(select(Job.id).where(*started).order_by(Job.id)))
