"""Letting tables know of submissions."""

from sqlalchemy.orm import Session

from blogagent.models import Change
from blogagent.services.changes.declaration import by_table
from blogagent.services.changes.delta import stored_deltas


def announce(session: Session, record: Change) -> None:
    for table, group in by_table(stored_deltas(session, record.id)) if record.submitted else ():
        table.after_review(session, record, [delta.id for delta in group])
