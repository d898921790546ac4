"""The two acts that cannot be undone. They remove text from the log too, so no model may do them."""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Text, cast, delete, or_, select
from sqlalchemy.orm import Session

from blogagent.db import Database
from blogagent.errors import Conflict, Forbidden, NotFound
from blogagent.models import Change, ChangeRow, Finding, Message, Note, Post, ResearchPlan, User
from blogagent.schemas.changes import ChangeOut
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.log import change_out
from blogagent.services.changes.record import new_record, store, take_effect
from blogagent.services.people.access import Actor, current
from blogagent.services.posts import search
from blogagent.services.rows import chunks, load
from blogagent.text import CJK, counted, plain

_ERASED = "(erased)"


def empty_trash(db: Database, actor: Actor) -> ChangeOut:
    with db.write() as session:
        actor = _admin_in_person(session, actor, "empty the trash")
        ids = session.scalars(select(Post.id).where(Post.status == "trashed")).all()
        if not ids:
            raise NotFound("The trash is empty.")
        for chunk in chunks(ids):
            Recorder(session, keep_bodies=False)  # allows the write; what it records is what must not be kept
            for post in load(session, Post, chunk):
                session.delete(post)
            _forget(session, "posts", chunk)
        search.reindex(session, ids)
        return _record(session, actor, f"Erase {counted(len(ids), 'post')} from the trash")


def erase_user(db: Database, actor: Actor, user_id: int) -> ChangeOut:
    """Clear a deleted person's profile from the log and from conversations, and forget their own."""
    with db.write() as session:
        actor = _admin_in_person(session, actor, "erase a person")
        if session.get(User, user_id):
            raise Conflict(f"User {user_id} still has an account. Delete it first.")
        rows = session.scalars(select(ChangeRow).filter_by(table_name="users", row_id=user_id)).all()
        if not rows:
            raise NotFound(f"The log holds nothing on user {user_id}.")
        states = [state for row in rows for state in (row.before, row.after) if state]
        texts = {state[field] for state in states for field in ("name", "email", "bio") if state.get(field)}
        _forget(session, "users", [user_id])
        session.execute(delete(Message).where(Message.user_id == user_id))
        _erase_notes_and_plans(session, user_id)
        for text in texts | set(map(plain, texts)):
            _redact(session, text)
        return _record(session, actor, f"Erase user {user_id}")


def erasable_users(session: Session, actor: Actor) -> dict[int, str]:
    """The names of deleted people of whom the log still speaks."""
    actor.require("admin", "see deleted people")
    query = select(ChangeRow.row_id, ChangeRow.before).where(ChangeRow.table_name == "users")
    gone = query.where(ChangeRow.after.is_(None), ChangeRow.row_id.not_in(select(User.id)))
    return {
        row_id: before["name"] for row_id, before in session.execute(gone) if before and not before["mock"]
    }


def _admin_in_person(session: Session, actor: Actor, act: str) -> Actor:
    if actor.by_agent:
        raise Forbidden(f"A model can never {act}. An admin does it in the console or over the API.")
    actor = current(session, actor)
    actor.require("admin", act)
    return actor


def _forget(session: Session, table: str, ids: Sequence[int]) -> None:
    rows = (ChangeRow.table_name == table) & ChangeRow.row_id.in_(ids)
    for record in session.scalars(
        select(Change).where(Change.id.in_(select(ChangeRow.change_id).where(rows)))
    ):
        record.clauses, record.final, record.note = ["Change rows, some of which are now erased"], True, ""
        if record.status == "pending":
            record.status = "stale"
    session.execute(delete(ChangeRow).where(rows))


def _erase_notes_and_plans(session: Session, user_id: int) -> None:
    Recorder(session, keep_bodies=False)
    for model in (Note, ResearchPlan):
        for row in session.scalars(select(model).filter_by(user_id=user_id)).all():
            session.delete(row)
        # From the log, which also holds those that were forgotten or never approved.
        logged = select(ChangeRow.row_id).filter_by(table_name=model.__tablename__)
        ids = session.scalars(logged.where(ChangeRow.after["user_id"].as_integer() == user_id)).all()
        _forget(session, model.__tablename__, ids)


def _redact(session: Session, text: str) -> None:
    def holds(*columns: ColumnElement[str]) -> ColumnElement[bool]:
        return or_(*(column.contains(text, autoescape=True) for column in columns))

    whole = re.compile(rf"(?<![^\W{CJK}]){re.escape(text)}(?![^\W{CJK}])")  # Ann, but not Annual
    for record in session.scalars(select(Change).where(holds(cast(Change.clauses, Text)))):
        record.clauses = [whole.sub(_ERASED, clause) for clause in record.clauses]
    mentions = holds(cast(Message.content, Text), cast(Message.steps, Text), cast(Message.transcript, Text))
    for message in session.scalars(select(Message).where(mentions)):
        message.content = whole.sub(_ERASED, message.content)
        if whole.search(f"{message.steps} {message.transcript}".replace("\\n", " ")):
            message.steps, message.transcript = [], None


def _record(session: Session, actor: Actor, clause: str) -> ChangeOut:
    session.execute(delete(Finding).where(~Finding.dismissed))  # they quote names and titles
    record = new_record(actor)
    record.clauses, record.final = [clause], True
    store(session, record, [])
    take_effect(session, record, [])
    return change_out(session, actor, record)
