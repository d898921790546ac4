"""Research plans. One waits as a change, so it is approved in all the ways that a change is."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow, Message, ResearchPlan, Turn
from blogagent.services.people.access import Actor


@dataclass(frozen=True)
class Plan:
    question: str
    queries: list[str]
    draft: bool
    conversation: str
    request: str  # the person's own words, which the writer of a draft sees and the reader does not


def propose(session: Session, actor: Actor, question: str, queries: list[str], *, draft: bool) -> None:
    session.add(ResearchPlan(user_id=actor.id, question=question, queries=queries, draft=draft))


def plan_of(session: Session, actor: Actor, change_id: int) -> Plan | None:
    """The plan in one of the actor's changes, if that is what it holds."""
    query = select(ChangeRow.after, Change.turn_id).join(Change).where(Change.actor_id == actor.id)
    query = query.where(Change.id == change_id, ChangeRow.table_name == ResearchPlan.__tablename__)
    row, turn_id = session.execute(query).first() or (None, None)
    if row is None:
        return None
    # Both are gone if the conversation was forgotten meanwhile.
    conversation = session.scalar(select(Turn.conversation).where(Turn.id == turn_id))
    request = session.scalar(select(Message.content).filter_by(turn_id=turn_id, role="user"))
    return Plan(row["question"], row["queries"], row["draft"], conversation or "default", request or "")
