"""Reading and forgetting conversations, each private to the person who had it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Message, Turn, User
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.chat import ConversationOut, DailyUsage, MessageOut, Step, Usage
from blogagent.services.changes.log import changes_of
from blogagent.services.people.access import Actor
from blogagent.services.rows import cursor_number, split_page, total
from blogagent.services.site.settings import zone
from blogagent.services.times import start_of
from blogagent.text import clip


def list_conversations(session: Session, actor: Actor, paging: Paging) -> Page[ConversationOut]:
    """The most recently used first."""
    first, last = func.min(Message.id).label("first"), func.max(Message.id).label("last")
    spans = select(first, last).where(Message.user_id == actor.id).group_by(Message.conversation).subquery()
    query = select(spans).order_by(spans.c.last.desc()).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(spans.c.last < before)
    rows, after = split_page(session.execute(query).all(), paging, lambda row: row.last)
    ends = select(Message.id, Message.conversation, Message.content, Message.created_at)
    found = {m.id: m for m in session.execute(ends.where(Message.id.in_([i for row in rows for i in row])))}
    new = unread(session, actor)
    items = [
        ConversationOut(
            name=found[a].conversation,
            title=clip(found[a].content),
            updated_at=found[b].created_at,
            unread=found[a].conversation in new,
        )
        for a, b in rows
    ]
    return Page(
        items=items, total=session.execute(select(func.count()).select_from(spans)).scalar_one(), next=after
    )


def list_messages(session: Session, actor: Actor, name: str, paging: Paging) -> Page[MessageOut]:
    """The latest page, in the order in which it was said. `next` goes further back."""
    where = [Message.user_id == actor.id, Message.conversation == name]
    query = select(Message).where(*where).order_by(Message.id.desc()).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(Message.id < before)
    messages, after = split_page(session.scalars(query).all(), paging, lambda message: message.id)
    named = {m.id: [step["change_id"] for step in m.steps if step["change_id"]] for m in messages}
    changes = changes_of(
        session, actor, [m.turn_id for m in messages], [i for ids in named.values() for i in ids]
    )
    items = [
        MessageOut(
            id=m.id,
            role=m.role,
            content=m.content,
            created_at=m.created_at,
            error=m.error,
            unread=m.unread,
            steps=[Step(**step) for step in m.steps],
            changes=[
                c
                for c in changes
                if m.role == "assistant" and (c.turn_id == m.turn_id or c.id in named[m.id])
            ],
        )
        for m in reversed(messages)
    ]
    return Page(items=items, total=total(session, Message, *where), next=after)


def unread(session: Session, actor: Actor) -> list[str]:
    """The conversations in which an answer has not been seen yet, the latest first."""
    query = select(Message.conversation).filter_by(user_id=actor.id, unread=True)
    return list(session.scalars(query.group_by(Message.conversation).order_by(func.max(Message.id).desc())))


def mark_read(session: Session, actor: Actor, message_ids: Sequence[int]) -> None:
    session.execute(
        update(Message).filter_by(user_id=actor.id).where(Message.id.in_(message_ids)).values(unread=False)
    )


def is_answering(session: Session, actor: Actor, name: str) -> bool:
    """Whether a turn is running in it now, on any replica."""
    turns = select(Turn.id).filter_by(user_id=actor.id, conversation=name)
    return session.scalar(turns.where(Turn.lease_until > clock.now()).limit(1)) is not None


def forget(session: Session, actor: Actor, name: str) -> None:
    session.execute(delete(Message).filter_by(user_id=actor.id, conversation=name))
    ended = update(Turn).filter_by(user_id=actor.id, conversation=name, lease_until=None)
    session.execute(ended.values(conversation=""))  # so that a later "undo" does not reach into it


def forget_turn(session: Session, turn_id: str) -> None:
    session.execute(delete(Message).filter_by(turn_id=turn_id))


def daily_usage(session: Session, actor: Actor, days: int = 30) -> list[DailyUsage]:
    """By person and day, newest first: one's own, or everyone's for an admin."""
    blog_zone = zone(session)
    since = start_of(clock.now().astimezone(blog_zone).date() - timedelta(days - 1), blog_zone)
    query = select(Turn.user_id, Turn.started_at, *(getattr(Turn, name) for name in Usage.model_fields))
    query = query.where(Turn.started_at >= since)
    sums: dict[tuple[date, int], Counter[str]] = defaultdict(Counter)
    for turn in session.execute(
        query if actor.is_at_least("admin") else query.where(Turn.user_id == actor.id)
    ):
        used = {name: getattr(turn, name) for name in Usage.model_fields}
        sums[turn.started_at.astimezone(blog_zone).date(), turn.user_id].update(used, turns=1)
    names = dict(session.execute(select(User.id, User.name).where(User.id.in_({i for _, i in sums}))).all())
    return [
        DailyUsage(day=day, user_id=user_id, name=names.get(user_id, f"deleted user {user_id}"), **used)
        for (day, user_id), used in sorted(sums.items(), reverse=True)
    ]
