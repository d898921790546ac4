"""Counting posts, in groups."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import product
from math import prod
from typing import Any

from dateutil.relativedelta import relativedelta
from sqlalchemy import ColumnElement, Label, SQLColumnExpression, case, func, literal_column, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Invalid, NotFound, TooLarge
from blogagent.models import STATUSES, Post, PostTag, Tag, User, shown_status
from blogagent.schemas.posts import Dimension, Group, Stats, StatsPage
from blogagent.schemas.selection import Selection
from blogagent.services.people.access import Actor
from blogagent.services.posts.selection import Chosen, choose
from blogagent.services.posts.visibility import readable_tags
from blogagent.services.rows import chunks, total
from blogagent.services.site.settings import zone
from blogagent.services.times import start_of
from blogagent.text import counted, listed, plain

MOST_GROUPS = 20_000
ROWS, COLUMNS = 40, 13  # of a page
_TIMES = ("month", "year")


@dataclass
class _Axis:
    key: SQLColumnExpression[Any]
    labels: dict[Any, str]  # every value that the key may take, so that zeros are reported too


@dataclass
class _Tally:
    summary: Stats  # without its groups
    labels: list[dict[Any, str]]  # of each dimension, in order
    counts: dict[tuple[Any, ...], int]
    sums: list[Counter[Any]]  # of each dimension, by key

    def groups(self, *keys: Iterable[Any]) -> list[Group]:
        return [
            Group(
                keys=[of[key] for of, key in zip(self.labels, cell, strict=True)],
                count=self.counts.get(cell, 0),
            )
            for cell in product(*keys)
        ]


def count_posts(
    session: Session, actor: Actor, wanted: Selection, group_by: Sequence[Dimension] = ()
) -> Stats:
    """Every group, zeros included. Authors and tags come largest first."""
    tally = _tally(session, actor, wanted, group_by)
    if prod(map(len, tally.labels)) > MOST_GROUPS:
        raise TooLarge(f"That makes more than {MOST_GROUPS:,} groups. Narrow the period, or group by less.")
    return tally.summary.model_copy(update={"groups": tally.groups(*tally.labels) if group_by else []})


def count_page(
    session: Session, actor: Actor, wanted: Selection, group_by: Sequence[Dimension], page: int
) -> StatsPage:
    """One table's worth: the largest groups or the latest dates first, and no author or tag without posts."""
    tally = _tally(session, actor, wanted, group_by)
    parts, notes = [], []
    for dimension, labels, sums, size in zip(
        group_by, tally.labels, tally.sums, (ROWS, COLUMNS), strict=False
    ):
        keys = list(labels) if dimension in _TIMES else sorted(labels, key=lambda key: -sums[key])
        if dimension in ("author", "tag"):
            if none := [plain(labels[key], 40) for key in keys if key is not None and not sums[key]]:
                how = " as main author" if dimension == "author" else ""
                notes.append(f"{counted(len(none), dimension)} with none{how}: {listed(none)}.")
            keys = [key for key in keys if sums[key]]
        if dimension in _TIMES:
            parts.append([part[::-1] for part in chunks(keys[::-1], size)])
            if len(keys) > size and sums:
                most = max(sums.values())
                busiest = listed([labels[key] for key in keys if sums[key] == most])
                notes.append(f"The busiest {dimension} of all: {busiest}.")
        else:
            parts.append(list(chunks(keys, size)))
    pages = prod(map(len, parts))
    if page > max(pages, 1):
        raise NotFound(f"There is no page {page}: those counts fill {counted(pages, 'page')}.")
    shown = StatsPage(**dict(tally.summary))
    if pages:
        across, down = divmod(page - 1, len(parts[0]))
        keys_shown = [parts[0][down], *(columns[across] for columns in parts[1:])]
        shown.groups = tally.groups(*keys_shown)
        if len(parts[-1]) > 1 and group_by[1:] and group_by[1] != "tag":
            shown.row_totals = {tally.labels[0][key]: tally.sums[0][key] for key in keys_shown[0]}
    if pages > 1:
        notes.append(
            f"This is page {page:,} of {pages:,}." + " Ask for the next to see more." * (page < pages)
        )
    shown.note = " ".join(notes)
    return shown


def _tally(session: Session, actor: Actor, wanted: Selection, group_by: Sequence[Dimension]) -> _Tally:
    if len(group_by) > 2 or len(set(group_by)) < len(group_by):
        raise Invalid("Group by one thing, or by two different things.")
    chosen = choose(session, actor, wanted)
    axes = [_axis(session, actor, wanted, chosen, dimension) for dimension in group_by]
    keys: list[Label[Any]] = [axis.key.label(f"key_{number}") for number, axis in enumerate(axes)]
    query = select(*keys, func.count()).select_from(Post).where(*chosen.where)
    if "tag" in group_by:
        query = query.outerjoin(PostTag)
    counts = {
        tuple(row[:-1]): row[-1] for row in session.execute(query.group_by(*(key.name for key in keys)))
    }
    sums: list[Counter[Any]] = [Counter() for _ in axes]
    for cell, count in counts.items():
        for by_key, key in zip(sums, cell, strict=True):
            by_key[key] += count
    labels = [
        dict(sorted(axis.labels.items(), key=lambda item: -by_key[item[0]]))
        if by in ("author", "tag")
        else axis.labels
        for axis, by_key, by in zip(axes, sums, group_by, strict=True)
    ]
    number = total(session, Post, *chosen.where) if "tag" in group_by else sum(counts.values())
    summary = Stats(total=number, summary=chosen.phrase(number), group_by=list(group_by), groups=[])
    return _Tally(summary, labels, counts, sums)


def _axis(session: Session, actor: Actor, wanted: Selection, chosen: Chosen, dimension: Dimension) -> _Axis:
    if dimension == "status":
        shown = [wanted.status] if wanted.status else [s for s in STATUSES if s != "trashed" or wanted.ids]
        return _Axis(shown_status(), {status: status for status in shown})
    if dimension == "tag":
        tags = session.execute(select(Tag.id, Tag.name).where(readable_tags(actor)).order_by(Tag.key)).all()
        return _Axis(PostTag.tag_id, {**dict(tags), None: "(no tag)"})
    if dimension == "author":
        query = select(User.id, User.name).order_by(User.id)
        named = [wanted.author_id] if wanted.author_id else wanted.author_ids
        query = query.where(User.id.in_(named)) if named else query
        people = session.execute(query.where(User.role == wanted.role) if wanted.role else query).all()
        first = {name: user_id for user_id, name in reversed(people)}
        namesakes = {name for user_id, name in people if first[name] != user_id}
        return _Axis(
            Post.author_id, {i: f"{name} (user {i})" if name in namesakes else name for i, name in people}
        )
    return _calendar(session, chosen, dimension)


def _calendar(session: Session, chosen: Chosen, unit: Dimension) -> _Axis:
    """Months or years of the blog's zone. SQLite knows no zones, so the bounds are worked out here."""
    blog_zone = zone(session)
    dates = select(Post.dated_at).where(*chosen.where).limit(1)
    ends = [session.scalar(dates.order_by(order)) for order in (Post.dated_at, Post.dated_at.desc())]
    oldest, newest = ((instant or clock.now()).astimezone(blog_zone).date() for instant in ends)
    first = chosen.period.first or oldest
    last = chosen.period.end - relativedelta(days=1) if chosen.period.end else newest
    day = date(first.year, first.month if unit == "month" else 1, 1)
    days: list[date] = []
    while day <= last or not days:
        days.append(day)
        day += relativedelta(months=1 if unit == "month" else 12)
    labels = {number: f"{day:%Y-%m}" if unit == "month" else str(day.year) for number, day in enumerate(days)}
    return _Axis(_bucket([start_of(day, blog_zone) for day in days], 0, len(days)), labels)


def _bucket(starts: list[datetime], low: int, high: int) -> ColumnElement[int]:
    """The index of the last start that is not after the post's date, as a binary search in SQL."""
    if high - low == 1:
        return literal_column(str(low))
    middle = (low + high) // 2
    return case(
        (Post.dated_at < starts[middle], _bucket(starts, low, middle)), else_=_bucket(starts, middle, high)
    )
