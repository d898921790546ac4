"""Changes that nobody with an account made, such as a reader's leaving."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.effects import store, take_effect
from blogagent.services.people.access import Actor
from blogagent.services.rows import chunks

VISITOR = Actor(0, "A reader", "contributor", "rest")  # no account has this id


@contextmanager
def by_visitor(session: Session) -> Iterator[None]:
    """Records the block's writes as a change that is in nobody's log, and that nobody can undo.

    It checks no rights, so the caller must. The session must come from `db.write` with the blog's scope.
    """
    recorder = Recorder(session, keep_bodies=False)
    yield
    if deltas := recorder.deltas():
        record = Change(
            status="pending",
            actor_id=VISITOR.id,
            channel=VISITOR.channel,
            by_agent=False,
            undoes=[],
            partial=False,
        )
        store(session, record, deltas)
        record.audience, record.final = "nobody", True
        take_effect(session, VISITOR, record, deltas)
    del session.info["recorder"]


def forget_visits(session: Session, table: str, ids: list[int]) -> None:
    """Take rows that came and went out of visitors' changes, so that junk leaves nothing behind.

    The latest change stays, even if it is left empty, because the generation must never fall.
    """
    theirs = select(Change.id).filter_by(actor_id=VISITOR.id)
    latest = session.scalar(theirs.order_by(Change.sequence.desc()).limit(1))
    for chunk in chunks(ids):
        logged = ChangeRow.table_name == table, ChangeRow.row_id.in_(chunk), ChangeRow.change_id.in_(theirs)
        session.execute(delete(ChangeRow).where(*logged))
    empty = ~select(1).where(ChangeRow.change_id == Change.id).exists()
    session.execute(
        delete(Change).where(Change.actor_id == VISITOR.id, Change.id != latest, ~Change.public, empty)
    )
