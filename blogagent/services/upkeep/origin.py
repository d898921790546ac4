"""Telling a database from its copies, which must not send the mail that it was about to."""

from pathlib import Path

from sqlalchemy import text
from sqlalchemy.orm import Session

_POSTGRES = "SELECT system_identifier || ':' || 'queued_mails'::regclass::oid FROM pg_control_system()"


def database_mark(session: Session) -> str:
    """The same after a restart and on every replica. Another after `pg_restore`, or in a copied file."""
    engine = session.get_bind().engine
    if engine.dialect.name != "sqlite":
        return str(session.scalar(text(_POSTGRES)))
    # A backup may be restored into the very file that it came from, so it is given a number of its own.
    return f"{Path(str(engine.url.database)).stat().st_ino}:{session.scalar(text('PRAGMA user_version'))}"
