"""The acts that cannot be undone: emptying the trash, and erasing a deleted person or deleted comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, NotFound
from blogagent.models import ChangeRow, Comment, Finding, Image, Post, User
from blogagent.schemas.changes import ErasureOut
from blogagent.services.changes import Write
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.erasing import Erasure, erase, only_in_log, plan_erasure
from blogagent.services.chat.redaction import redact
from blogagent.services.idempotency import forget_answers
from blogagent.services.people.access import Actor
from blogagent.services.upkeep import imports, jobs, tombstones
from blogagent.text import counted, listed, quoted

_POSTS, _IMAGES, _USERS = Post.__tablename__, Image.__tablename__, User.__tablename__
_COMMENTS = Comment.__tablename__


@dataclass(frozen=True)
class Plan:
    erasure: Erasure
    headline: str
    parts: list[str]  # what will go, as Markdown

    def shown(self) -> ErasureOut:
        key = sha256(repr(sorted(self.erasure)).encode()).hexdigest()[:16]
        counts = {table: len(rows) for table, rows in self.erasure.states.items()}
        return ErasureOut(parts=self.parts, counts=counts, key=key)


def plan_trash(session: Session, actor: Actor) -> Plan:
    """The trash, and the posts and images that only the log still holds."""
    actor.require("admin", "empty the trash")
    trashed = session.scalars(select(Post.id).where(Post.status == "trashed").order_by(Post.id)).all()
    undone = only_in_log(session, _POSTS)
    rows = [(_POSTS, i) for i in (*trashed, *undone)] + [(_IMAGES, i) for i in only_in_log(session, _IMAGES)]
    if not rows:
        raise NotFound("The trash is empty.")
    erasure = plan_erasure(session, rows)
    parts = [
        *_named(erasure, _POSTS, trashed, " in the trash"),
        *_named(erasure, _POSTS, undone, " undone or never approved, which only the log holds"),
        *_others(erasure, _POSTS),
        "their revisions, and their text in the log and in conversations",
    ]
    sizes = [counted(len(ids), TABLES[table].noun) for table, ids in erasure.states.items()]
    return Plan(erasure, f"Erase {listed(sizes, most=len(sizes))} from the trash", parts)


def plan_user(session: Session, actor: Actor, user_id: int) -> Plan:
    actor.require("admin", "erase a person")
    if session.get(User, user_id):
        raise Conflict(f"User {user_id} still has an account. Delete it first.")
    erasure = plan_erasure(session, [(_USERS, user_id)])
    if not erasure.states[_USERS][user_id]:
        raise NotFound(f"The log holds nothing on user {user_id}.")
    name = _label(erasure, _USERS, user_id)
    parts = [
        f"the name, e-mail address and bio of {name}, in the log and in conversations",
        "their own conversations",
        *_others(erasure, _USERS),
    ]
    return Plan(erasure, f"Erase user {user_id}", parts)


def plan_comments(session: Session, actor: Actor) -> Plan:
    actor.require("admin", "erase comments")
    if not (deleted := only_in_log(session, _COMMENTS)):
        raise NotFound("No deleted comment is left to erase.")
    size = counted(len(deleted), "deleted comment")
    parts = [size, "their text, names and e-mail addresses, in the log and in conversations"]
    return Plan(plan_erasure(session, [(_COMMENTS, i) for i in deleted]), f"Erase {size}", parts)


def carry_out(write: Write, plan: Plan, confirmed: str | None = None) -> None:
    """`confirmed` is the key of the plan that the person was shown."""
    if confirmed not in (None, plan.shown().key):
        raise Conflict("What would be erased has changed since you were asked, so nothing was. Look again.")
    tombstones.leave(write.session, plan.erasure)
    reworded = erase(write, plan.erasure, plan.headline)
    redact(write.session, plan.erasure, reworded)
    forget_answers(write.session)
    write.session.execute(delete(Finding).where(~Finding.dismissed))  # they quote names and titles
    jobs.forget_reports(write.session)
    imports.forget_uploads(write.session)


def erasable_users(session: Session, actor: Actor) -> dict[int, str]:
    """The names of deleted people of whom the log still speaks."""
    actor.require("admin", "see deleted people")
    query = select(ChangeRow.row_id, ChangeRow.before).where(ChangeRow.table_name == _USERS)
    gone = query.where(ChangeRow.after.is_(None), ChangeRow.row_id.not_in(select(User.id)))
    return {
        row_id: before["name"] for row_id, before in session.execute(gone) if before and not before["mock"]
    }


def _others(erasure: Erasure, main: str) -> list[str]:
    tables = [table for table in erasure.states if table != main]
    return [part for table in tables for part in _named(erasure, table, list(erasure.states[table]))]


def _named(erasure: Erasure, table: str, ids: Sequence[int], where: str = "") -> list[str]:
    """Rows with no name are only counted, since they may be private."""
    if not ids:
        return []
    names = [_label(erasure, table, row_id) for row_id in ids[:5]] if TABLES[table].name_field else []
    return [
        f"{counted(len(ids), TABLES[table].noun)}{where}" + (f": {listed(names, len(ids))}" if names else "")
    ]


def _label(erasure: Erasure, table: str, row_id: int) -> str:
    field = TABLES[table].name_field
    return quoted(next((state[field] for state in erasure.states[table][row_id] if field in state), ""))
