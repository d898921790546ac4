"""Refusing an edit that was made to an older version of a row."""

from blogagent.errors import Conflict
from blogagent.models import Tracked


def check_version(row: Tracked, seen: int | None, name: str) -> None:
    if seen not in (None, row.version):
        raise Conflict(f"{name} is now at version {row.version}, not {seen}. Read it again.")
