"""Filling in the patterns by which other blogs made their addresses."""

import re
from collections.abc import Mapping
from datetime import datetime

from blogagent.errors import Invalid


class Unfilled(Invalid):
    """A pattern has a part that is unknown, or that this post has no value for."""


def fill(pattern: str, values: Mapping[str, object]) -> str:
    """Each :name is replaced. A name may run on into other text, as in :year_:title."""

    def value(found: re.Match[str]) -> str:
        name = max(
            (name for name in values if re.match(rf"{re.escape(name)}(_|$)", found[1])), key=len, default=""
        )
        if not name:
            raise Unfilled(f"{found[0]} in {pattern}")
        return f"{values[name]}{found[1][len(name) :]}"

    return re.sub(r":(\w+)", value, pattern)


def date_parts(date: datetime | None) -> dict[str, str]:
    """Under the names that Jekyll, Hexo, Hugo and Ghost share."""
    if date is None:
        return {}
    codes = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S"}
    parts = {name: date.strftime(code) for name, code in codes.items()}
    return parts | {"i_month": str(date.month), "i_day": str(date.day)}


def joined(*parts: str) -> str:
    """One path, in which a folder's index.html is the folder."""
    return re.sub(r"(?<=/)index\.html?$", "", re.sub("/+", "/", "/".join(["", *parts])))
