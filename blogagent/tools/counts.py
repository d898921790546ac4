"""Counting posts."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from blogagent.models import Role
from blogagent.schemas.posts import Dimension, Stats
from blogagent.services.posts import stats
from blogagent.text import counted, plain
from blogagent.tools.base import Call, Result, Tool
from blogagent.tools.selection import Filters

_MOST_ROWS, _MOST_COLUMNS = 40, 13


class Counting(Filters):
    role: Role | None = Field(None, description="The author's")
    group_by: Annotated[list[Dimension], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = Field(
        default_factory=list, description="One or two"
    )


def count_posts(call: Call, given: Counting) -> Result:
    """Count posts, in total or in groups."""
    wanted = given.selection(call, role=given.role)
    counts = stats.count_posts(call.session, call.actor, wanted, given.group_by or ["status"])
    line = counts.summary if call.actor.is_at_least("editor") else f"{counts.summary} that you can see"
    if given.group_by:
        text = f"{line}, by {' and '.join(given.group_by)}:\n\n{_table(counts)}"
        kept = counts.model_copy(update={"groups": counts.groups[:600]})
        return Result(text, text, kept.model_dump() | {"groups_left_out": len(counts.groups[600:])})
    if counts.total and not given.status:
        line += ": " + ", ".join(f"{group.count:,} {group.keys[0]}" for group in counts.groups if group.count)
    line += "."
    if wanted.author_id:
        either = wanted.model_copy(update={"author_id": None, "byline_id": wanted.author_id})
        if shared := stats.count_posts(call.session, call.actor, either).total - counts.total:
            line += f" Also a co-author of {counted(shared, 'other')}."
    return Result(line, line, {"total": counts.total})


def _table(counts: Stats) -> str:
    rows: dict[str, dict[str, int]] = {}
    for group in counts.groups:
        rows.setdefault(group.keys[0], {})[group.keys[1] if len(group.keys) > 1 else "posts"] = group.count
    columns = list(next(iter(rows.values()), {"posts": 0}))
    # Of a long run of months or years, the latest are the ones that people want.
    is_time = [dimension in ("month", "year") for dimension in counts.group_by]
    names = list(rows)[-_MOST_ROWS:] if is_time[0] else list(rows)[:_MOST_ROWS]
    shown = columns[-_MOST_COLUMNS:] if is_time[-1] else columns[:_MOST_COLUMNS]
    lines = [
        [counts.group_by[0], *(plain(column, 30) for column in shown)],
        ["---", *["--:"] * len(shown)],
        *([plain(name, 50), *(f"{rows[name][column]:,}" for column in shown)] for name in names),
    ]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    if len(names) * len(shown) < len(counts.groups):
        table += (
            f"\n\nThat is {len(names) * len(shown):,} of {len(counts.groups):,} groups; `/api/stats` has all."
        )
    return table


TOOLS = [Tool(count_posts)]
