from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet")]) -> None:
    """Copy a SQLite blog, images included, into one file. The server can keep running."""
    from contextlib import closing

    from blogagent.db import Database
    from blogagent.limits import MB
    from blogagent.services.upkeep.backup import back_up
    from blogagent.settings import load_settings

    # Not opened as a blog, which would found a missing one, and migrate one that is about to be upgraded.
    with closing(Database(load_settings().database_url)) as db:
        back_up(db, file)
    print(f"Copied {db} to {file} ({file.stat().st_size / MB:,.1f} MB).")
    print("To restore it, stop the server and point BLOGAGENT_DATABASE_URL at a copy of that file.")


def copy(
    target: Annotated[
        str, typer.Argument(help="An empty database: postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE")
    ],
) -> None:
    """Copy the whole blog to another database, as from SQLite to PostgreSQL. Stop the server first."""
    from contextlib import closing

    from blogagent.db import Database
    from blogagent.services.upkeep.copying import copy_database
    from blogagent.settings import load_settings
    from blogagent.text import counted

    with closing(Database(load_settings().database_url)) as old, closing(Database(target, "TARGET")) as new:
        copied = copy_database(old, new)
    rows = counted(sum(copied.rows.values()), "row")
    print(f"Copied {rows} in {counted(len(copied.rows), 'table')} from {old} to {new}, and verified them.")
    if copied.is_behind:
        raise SystemExit(
            "blogagent: The blog was changed meanwhile, and the copy lacks that. "
            "To move it, stop the server and copy it again into an empty database."
        )
    print("To use the copy, point BLOGAGENT_DATABASE_URL at it and start the server.")
