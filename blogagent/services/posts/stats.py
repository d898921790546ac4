"""Counting posts, in groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import product
from math import prod
from typing import Any

from dateutil.relativedelta import relativedelta
from sqlalchemy import ColumnElement, Label, SQLColumnExpression, case, func, literal_column, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Invalid, TooLarge
from blogagent.models import STATUSES, Post, PostTag, Tag, User, shown_status
from blogagent.schemas.posts import Dimension, Group, Selection, Stats
from blogagent.services.people.access import Actor
from blogagent.services.posts.selection import Chosen, choose
from blogagent.services.posts.visibility import readable_tags
from blogagent.services.rows import total
from blogagent.services.site.settings import zone
from blogagent.services.times import start_of

MOST_GROUPS = 20_000


@dataclass
class _Axis:
    key: SQLColumnExpression[Any]
    labels: dict[Any, str]  # every value that the key may take, so that zeros are reported too


def count_posts(
    session: Session, actor: Actor, wanted: Selection, group_by: Sequence[Dimension] = ()
) -> Stats:
    if len(group_by) > 2 or len(set(group_by)) < len(group_by):
        raise Invalid("Group by one thing, or by two different things.")
    chosen = choose(session, actor, wanted)
    groups = _groups(session, actor, wanted, chosen, group_by) if group_by else []
    adds_up = group_by and "tag" not in group_by
    number = sum(group.count for group in groups) if adds_up else total(session, Post, *chosen.where)
    return Stats(total=number, summary=chosen.phrase(number), group_by=list(group_by), groups=groups)


def _groups(
    session: Session, actor: Actor, wanted: Selection, chosen: Chosen, group_by: Sequence[Dimension]
) -> list[Group]:
    axes = [_axis(session, actor, wanted, chosen, dimension) for dimension in group_by]
    if prod(len(axis.labels) for axis in axes) > MOST_GROUPS:
        raise TooLarge(f"That makes more than {MOST_GROUPS:,} groups. Narrow the period, or group by less.")
    keys: list[Label[Any]] = [axis.key.label(f"key_{number}") for number, axis in enumerate(axes)]
    query = select(*keys, func.count()).select_from(Post).where(*chosen.where)
    if "tag" in group_by:
        query = query.outerjoin(PostTag)
    counts = {
        tuple(row[:-1]): row[-1] for row in session.execute(query.group_by(*(key.name for key in keys)))
    }
    groups = [
        Group(
            keys=[axis.labels[key] for axis, key in zip(axes, cell, strict=True)], count=counts.get(cell, 0)
        )
        for cell in product(*(axis.labels for axis in axes))
    ]
    if list(group_by) in (["author"], ["tag"]):
        groups.sort(key=lambda group: -group.count)
    return groups


def _axis(session: Session, actor: Actor, wanted: Selection, chosen: Chosen, dimension: Dimension) -> _Axis:
    if dimension == "status":
        shown = [wanted.status] if wanted.status else [s for s in STATUSES if s != "trashed" or wanted.ids]
        return _Axis(shown_status(), {status: status for status in shown})
    if dimension == "tag":
        tags = session.execute(select(Tag.id, Tag.name).where(readable_tags(actor)).order_by(Tag.key)).all()
        return _Axis(PostTag.tag_id, {**dict(tags), None: "(no tag)"})
    if dimension == "author":
        query = select(User.id, User.name).order_by(User.id)
        query = query.where(User.id == wanted.author_id) if wanted.author_id else query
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
