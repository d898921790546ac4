"""Counting views, in groups."""

from collections import Counter
from datetime import date, timedelta
from typing import Any, Literal

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from blogagent.models import Post, ViewCount
from blogagent.schemas.selection import Selection
from blogagent.schemas.views import Grouping, ViewGroup, Views
from blogagent.services.people.access import Actor
from blogagent.services.posts.posts import post_row
from blogagent.services.posts.selection import Chosen, choose, period_of
from blogagent.services.posts.stats import MOST_GROUPS
from blogagent.services.readers.views import spans
from blogagent.services.rows import chunks
from blogagent.services.site.settings import zone
from blogagent.services.times import Period
from blogagent.text import counted, quoted

_MOST_DAYS = 92  # that "time" shows one by one
_VIEWS = func.sum(ViewCount.count)


def count_views(
    session: Session,
    actor: Actor,
    wanted: Selection,
    group_by: Grouping | Literal["time"] | None = None,
    most: int = MOST_GROUPS,
) -> Views:
    """The selection's period is when the posts were read, not when they were published.

    Its limit is the number of posts or sites to list, unless it has an order by which to choose posts.
    "time" groups by day, or by month where there are many days.
    """
    period = period_of(session, wanted)
    wanted = wanted.model_copy(update=dict.fromkeys(["period", "since", "until"]))
    if wanted.limit and wanted.order in (None, "most_read") and group_by in ("post", "referrer"):
        most, wanted = min(wanted.limit, MOST_GROUPS), wanted.model_copy(update={"limit": None})
    chosen = choose(session, actor, wanted)
    rows = select(ViewCount).where(
        ViewCount.post_id.in_(select(Post.id).where(*chosen.where)),
        ViewCount.day >= (period.first or date.min),
        ViewCount.day < (period.end or date.max),
    )
    notes = [spans.in_words(session, period)]
    if group_by == "post" or group_by == "referrer":
        sums = _sums(session, rows, ViewCount.post_id if group_by == "post" else ViewCount.referrer)
        if group_by == "post" and (
            wanted.ids or wanted.limit
        ):  # posts that were picked are listed even if unread
            sums.update(dict.fromkeys(session.scalars(select(Post.id).where(*chosen.where)), 0))
        top = sorted(sums.items(), key=lambda item: (-item[1], item[0]))[:most]
        groups = (
            _posts(session, top) if group_by == "post" else [ViewGroup(keys=[k], count=n) for k, n in top]
        )
        if rest := len(sums) - len(top):
            others = counted(sums.total() - sum(count for _, count in top), "view")
            notes.insert(0, f"Not listed: {counted(rest, group_by)} with {others}.")
    else:
        sums = _sums(session, rows, ViewCount.day)
        days = _days(session, chosen, period, sums) if group_by else []
        if group_by == "time":
            group_by = "month" if len(days) > _MOST_DAYS else "day"
        series = Counter[str]()
        for day in days:
            series[f"{day:%Y-%m}" if group_by == "month" else day.isoformat()] += sums[day]
        groups = [ViewGroup(keys=[key], count=count) for key, count in series.items()]
    total, when = sums.total(), "" if period == Period() else f" {period}"
    subject = _subject(session, actor, wanted, chosen)
    if total or spans.covers(session, period):
        summary = f"{counted(total, 'view')}{when}{subject}"
    else:
        summary = f"Views were not counted{when}"
    return Views(
        total=total,
        summary=summary,
        group_by=[group_by] if group_by else [],
        groups=groups,
        since=spans.since(session),
        note=" ".join(notes),
    )


def _sums(session: Session, rows: Select[ViewCount], key: Any) -> Counter[Any]:
    found = session.execute(rows.with_only_columns(key, _VIEWS).group_by(key))
    return Counter({value: int(views) for value, views in found})


def _posts(session: Session, top: list[tuple[int, int]]) -> list[ViewGroup]:
    titles: dict[int, str] = {}
    for chunk in chunks([post_id for post_id, _ in top]):
        titles.update(session.execute(select(Post.id, Post.title).where(Post.id.in_(chunk))).all())
    return [ViewGroup(keys=[titles[post_id]], count=count, post_id=post_id) for post_id, count in top]


def _days(session: Session, chosen: Chosen, period: Period, sums: Counter[date]) -> list[date]:
    """Those on which the posts could have been counted, so that a zero is a day without readers."""
    oldest = session.scalar(select(func.min(Post.published_at)).where(*chosen.where))
    days, today = set(sums), spans.today(session)
    if oldest:
        for span in spans.all_spans(session):
            first = max(span.first, oldest.astimezone(zone(session)).date(), period.first or date.min)
            end = min((span.last or today) + timedelta(1), period.end or date.max)
            days.update(first + timedelta(number) for number in range((end - first).days))
    return sorted(days)


def _subject(session: Session, actor: Actor, wanted: Selection, chosen: Chosen) -> str:
    """Every filter, so that a misread question shows in its answer."""
    given = wanted.given().keys() - {"kind", "order"}
    if given == {"ids"} and wanted.ids and len(wanted.ids) == 1 and not wanted.exclude:
        post = post_row(session, actor, wanted.ids[0])
        return f" of {post.kind} {post.id} {quoted(post.title)}"
    seen = "" if actor.is_at_least("editor") else " that you can see"
    if given or wanted.exclude or wanted.kind != "any" or seen:
        return f" of {chosen.noun}s{seen}{chosen.conditions}"
    return ""
