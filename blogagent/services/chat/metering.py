"""A person's tokens for the day. Chat and jobs spend from one budget, which is kept in `turns`."""

import math
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import RateLimited
from blogagent.models import Turn
from blogagent.schemas.chat import Usage
from blogagent.services.people.access import Actor
from blogagent.services.site.settings import zone
from blogagent.services.times import start_of
from blogagent.settings import Settings


def check_budget(session: Session, actor: Actor, settings: Settings) -> None:
    if not settings.tokens_per_day:
        return
    now, blog_zone = clock.now(), zone(session)
    today = now.astimezone(blog_zone).date()
    spent = select(func.sum(Turn.input_tokens + Turn.output_tokens)).where(Turn.user_id == actor.id)
    spent = spent.where(Turn.started_at >= start_of(today, blog_zone))
    if (session.scalar(spent) or 0) >= settings.tokens_per_day:
        wait = math.ceil((start_of(today + timedelta(1), blog_zone) - now).total_seconds())
        budget = f"{settings.tokens_per_day:,} tokens"
        raise RateLimited(f"You have used today's budget of {budget}. It starts again at midnight.", wait)


def add(session: Session, actor: Actor, work_id: str, used: Usage) -> None:
    """Work outside chat counts as one turn for each day on which it calls the model."""
    turn_id = f"{work_id} {clock.now().astimezone(zone(session)).date()}"
    if turn := session.get(Turn, turn_id):
        for name, value in used:
            setattr(turn, name, getattr(turn, name) + value)
    else:
        session.add(Turn(id=turn_id, user_id=actor.id, conversation="", fingerprint="", **dict(used)))


def used_by(session: Session, actor: Actor, work_id: str) -> Usage:
    days = session.scalars(select(Turn).where(Turn.user_id == actor.id, Turn.id.startswith(work_id))).all()
    return Usage(**{name: sum(getattr(day, name) for day in days) for name in Usage.model_fields})
