"""What a form offers to choose from. A menu is of no use past a few hundred entries."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Tag, User
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import readable_tags
from blogagent.services.rows import chunks
from blogagent.text import fold

_MOST = 500


def names(session: Session, ids: Collection[int]) -> dict[int, str]:
    query = select(User.id, User.name)
    return {
        i: name for part in chunks(list(ids)) for i, name in session.execute(query.where(User.id.in_(part)))
    }


def people(session: Session, including: Collection[int] = ()) -> dict[int, str]:
    """Names by id, in order of name. Real people get the places before mock ones do."""
    first = session.scalars(select(User.id).order_by(User.mock, User.id).limit(_MOST))
    return dict(sorted(names(session, {*first, *including}).items(), key=lambda item: fold(item[1])))


def tags(session: Session, actor: Actor) -> list[str]:
    return list(session.scalars(select(Tag.name).where(readable_tags(actor)).order_by(Tag.key).limit(_MOST)))
