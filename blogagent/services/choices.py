"""What a menu of people or tags offers for the letters typed so far."""

from collections.abc import Collection
from heapq import nsmallest

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Tag, User
from blogagent.services.people.access import Actor
from blogagent.services.posts.tags import tag_key
from blogagent.services.posts.visibility import readable_tags
from blogagent.services.rows import chunks
from blogagent.text import fold

MOST = 20


def names(session: Session, ids: Collection[int]) -> dict[int, str]:
    query = select(User.id, User.name)
    return {
        i: name for part in chunks(list(ids)) for i, name in session.execute(query.where(User.id.in_(part)))
    }


def people(session: Session, typed: str) -> dict[int, str]:
    """By id or part of a name. Names that begin so come first, and real people before mock ones."""
    wanted, ranked = fold(typed.strip()), []
    for user_id, name, mock in session.execute(select(User.id, User.name, User.mock)):
        by_id, folded = wanted.removeprefix("user ") == str(user_id), fold(name)
        if by_id or wanted in folded:
            ranked.append((not by_id, not folded.startswith(wanted), mock, folded, user_id, name))
    return {user_id: name for *_, user_id, name in nsmallest(MOST, ranked)}


def tags(session: Session, actor: Actor, typed: str) -> list[str]:
    key = tag_key(typed)
    query = select(Tag.name).where(readable_tags(actor), Tag.key.contains(key, autoescape=True))
    return list(
        session.scalars(query.order_by(~Tag.key.startswith(key, autoescape=True), Tag.key).limit(MOST))
    )
