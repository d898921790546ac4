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
