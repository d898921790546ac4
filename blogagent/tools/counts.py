"""Counting posts."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from blogagent.schemas.base import as_list
from blogagent.schemas.posts import Dimension, Stats, StatsPage
from blogagent.schemas.selection import Selection
from blogagent.services.posts import stats
from blogagent.text import counted, plain
from blogagent.tools.base import Call, Result, Tool
from blogagent.tools.selection import BriefFilters

_MOST_CHARTED = 600


class Counting(BriefFilters):
    group_by: Annotated[list[Dimension], BeforeValidator(as_list)] = Field(
        default_factory=list, description="One or two"
    )
    page: int = Field(1, ge=1, le=1_000_000)


def count_posts(call: Call, given: Counting) -> Result:
    """Count posts, in total or in groups, largest first."""
    wanted = given.selection(call)
    if given.group_by:
        return _grouped(call, wanted, given)
    counts = stats.count_posts(call.session, call.actor, wanted, ["status"])
    line = _summary(call, counts)
    if counts.total and not wanted.status:
        line += ": " + ", ".join(f"{group.count:,} {group.keys[0]}" for group in counts.groups if group.count)
    line += "."
    if (wanted.author_id or wanted.author_ids) and not wanted.limit:
        either = stats.count_posts(call.session, call.actor, given.selection(call, coauthors=True))
        if shared := either.total - counts.total:
            line += f" Also a co-author of {counted(shared, 'other')}."
    return Result(line, line, {"total": counts.total})


def _grouped(call: Call, wanted: Selection, given: Counting) -> Result:
    counts = stats.count_page(call.session, call.actor, wanted, given.group_by, given.page)
    heading = f"{_summary(call, counts)}, by {' and '.join(given.group_by)}"
    blocks = [f"{heading}:", _table(counts), counts.note] if counts.groups else [f"{_summary(call, counts)}."]
    text = "\n\n".join(filter(None, blocks))
    if given.group_by in (["month"], ["year"]) and counts.note and given.page == 1:
        series = stats.count_posts(call.session, call.actor, wanted, given.group_by)
        if len(series.groups) <= _MOST_CHARTED:  # a chart has room for what a table has not
            counts = StatsPage(**dict(series))
    return Result(text, text, counts.model_dump())


def _summary(call: Call, counts: Stats) -> str:
    return counts.summary if call.actor.is_at_least("editor") else f"{counts.summary} that you can see"


def _table(counts: StatsPage) -> str:
    rows = counts.rows("posts")
    for name, number in counts.row_totals.items():
        rows[name][f"every {counts.group_by[1]}"] = number
    columns = list(next(iter(rows.values())))
    lines = [
        [counts.group_by[0], *(plain(column, 30) for column in columns)],
        ["---", *["--:"] * len(columns)],
        *([plain(name, 50), *(f"{number:,}" for number in row.values())] for name, row in rows.items()),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


TOOLS = [Tool(count_posts)]
