"""Unsaved typing, kept for each person and browser tab. Write it in `db.write`; it makes no change."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, delete, func, or_, select, update
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import TooLarge
from blogagent.models import Kind, Post, WorkingCopy
from blogagent.schemas.editor import CopyOut, CopyState, CopySummary, Typing
from blogagent.services.people.access import Actor, current
from blogagent.services.posts.posts import editable_row
from blogagent.services.posts.visibility import editable
from blogagent.services.rows import chunks, total

MOST = 200  # for each person
_CLOSED_FOR = timedelta(days=30)
_OPEN = WorkingCopy.typed.is_not(None)


def keep(session: Session, actor: Actor, typing: Typing) -> None:
    """With nothing typed, this drops the copy."""
    actor, post_id = current(session, actor), post_id_of(session, actor, typing)
    if typed := typing.typed.given():
        if post_id:
            editable_row(session, actor, post_id)
        if total(session, WorkingCopy, *_usable(actor), _OPEN, WorkingCopy.id != typing.id) >= MOST:
            raise TooLarge(f"You have {MOST} pieces of unsaved typing. Save or drop some under Posts.")
    if typing.replaces:
        _advance(session, actor, typing, typing.replaces, post_id)
    if (copy := _advance(session, actor, typing, typing, post_id)) and typed:
        copy.typed, copy.base = typed, typing.base.given()


def close(session: Session, actor: Actor, typing: Typing, post_id: int) -> None:
    """The typing is now saved in that post, to which other copies of the same new post also belong."""
    for state in filter(None, [typing.replaces, typing]):
        _advance(session, actor, typing, state, post_id)
    mine = WorkingCopy.user_id == actor.id
    siblings = update(WorkingCopy).where(mine, WorkingCopy.origin == typing.origin)
    session.execute(siblings.values(post_id=post_id))
    old = WorkingCopy.updated_at < clock.now() - _CLOSED_FOR
    session.execute(delete(WorkingCopy).where(mine, ~_OPEN, old))


def drop(session: Session, actor: Actor, copy_id: str) -> None:
    session.execute(update(WorkingCopy).filter_by(user_id=actor.id, id=copy_id).values(typed=None, base=None))


def set_aside(session: Session, actor: Actor, post_id: int) -> None:
    session.execute(update(WorkingCopy).filter_by(user_id=actor.id, post_id=post_id).values(set_aside=True))


def post_id_of(session: Session, actor: Actor, typing: Typing) -> int | None:
    """A tab may not know that its new post was created: by another tab, or with a reply that was lost."""
    created = select(func.max(WorkingCopy.post_id)).filter_by(user_id=actor.id, origin=typing.origin)
    return typing.post_id or session.scalar(created)


def get_copy(session: Session, actor: Actor, copy_id: str) -> CopyOut | None:
    """One that was saved or dropped has nothing typed."""
    return next(iter(_whole(session, actor, WorkingCopy.id == copy_id)), None)


def copies_of_post(session: Session, actor: Actor, post_id: int) -> list[CopyOut]:
    return _whole(session, actor, _OPEN, WorkingCopy.post_id == post_id)


def list_copies(session: Session, actor: Actor, kind: Kind) -> list[CopySummary]:
    columns = WorkingCopy.id, WorkingCopy.post_id, WorkingCopy.kind, WorkingCopy.updated_at
    rows = session.execute(_query(actor, _OPEN, WorkingCopy.kind == kind).add_columns(*columns))
    return [CopySummary.model_validate(row, from_attributes=True) for row in rows]


def erase_for_posts(session: Session, post_ids: Sequence[int]) -> None:
    for chunk in chunks(post_ids):
        session.execute(delete(WorkingCopy).where(WorkingCopy.post_id.in_(chunk)))


def erase_for_user(session: Session, user_id: int) -> None:
    session.execute(delete(WorkingCopy).filter_by(user_id=user_id))


def _advance(
    session: Session, actor: Actor, typing: Typing, state: CopyState, post_id: int | None
) -> WorkingCopy | None:
    """Bring a copy to that serial, without text. None if it is beyond it, or was closed there."""
    copy = session.get(WorkingCopy, (actor.id, state.id))
    if copy is None:
        copy = WorkingCopy(user_id=actor.id, id=state.id, origin=typing.origin, serial=-1)
    if copy.serial > state.serial or (copy.serial == state.serial and copy.typed is None):
        return None
    copy.serial, copy.post_id, copy.version, copy.kind = state.serial, post_id, typing.version, typing.kind
    copy.typed, copy.base, copy.set_aside, copy.updated_at = None, None, False, clock.now()
    session.add(copy)
    return copy


def _usable(actor: Actor) -> list[ColumnElement[bool]]:
    allowed = select(1).where(Post.id == WorkingCopy.post_id, editable(actor)).correlate(WorkingCopy).exists()
    return [WorkingCopy.user_id == actor.id, or_(WorkingCopy.post_id.is_(None), allowed)]


def _query(actor: Actor, *where: ColumnElement[bool]) -> Select[str]:
    """The titles of the copies, newest first."""
    stored = select(Post.title).where(Post.id == WorkingCopy.post_id).scalar_subquery()
    title = func.coalesce(func.nullif(WorkingCopy.typed["title"].as_string(), ""), stored, "Untitled")
    query = select(title.label("title")).select_from(WorkingCopy).where(*_usable(actor), *where)
    return query.order_by(WorkingCopy.updated_at.desc())


def _whole(session: Session, actor: Actor, *where: ColumnElement[bool]) -> list[CopyOut]:
    rows = session.execute(_query(actor, *where).add_columns(*WorkingCopy.__table__.columns)).mappings()
    return [CopyOut.model_validate({**r, "typed": r["typed"] or {}, "base": r["base"] or {}}) for r in rows]
