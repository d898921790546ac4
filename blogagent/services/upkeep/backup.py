"""Copying a SQLite blog while it is in use."""

import os
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from blogagent.db import Database
from blogagent.errors import Conflict, Invalid, NotFound


def back_up(db: Database, target: Path) -> None:
    """The copy is of one instant, holds up no writer, and gets its name only when it is whole."""
    if not db.is_sqlite:
        raise Invalid("This blog is on PostgreSQL. Back it up with `pg_dump --format=custom`.")
    if not Path(str(db)).is_file():
        raise NotFound(f"There is no blog at {db}. Run this in its folder, or set BLOGAGENT_DATABASE_URL.")
    if target.exists():
        raise Conflict(f"{target} exists already, and was left untouched. Name a new file.")
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            partial = Path(folder, "blog.db")
            partial.touch(0o600)  # it holds drafts, e-mail addresses and password hashes
            with closing(sqlite3.connect(str(db))) as source, closing(sqlite3.connect(partial)) as copy:
                source.backup(copy)  # unlike VACUUM INTO, this keeps the write-ahead mode
                copy.execute(f"PRAGMA user_version={secrets.randbits(31)}")  # for `origin.database_mark`
                if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise Invalid(f"{db} is damaged, so no backup was made: {verdict}")
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.rename(target)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Invalid(f"No backup was made at {target}: {cause}.") from None
