"""A post's date, as people say it."""

from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from blogagent import clock
from blogagent.errors import Ambiguous, Invalid
from blogagent.schemas.posts import PostSummary
from blogagent.services.times import localise, parse_period, parse_time, show_time


def new_date(post: PostSummary, words: str, zone: ZoneInfo) -> datetime:
    """A new date never publishes a post or takes it off the site. A day alone keeps the time of day."""
    if post.status == "scheduled":
        return parse_time(words, zone)
    instant = _on_that_day(post, words, zone) or parse_time(words, zone, may_be_past=True)
    if instant > clock.now():
        raise Invalid(f"{show_time(instant, zone)} is still to come. To publish it then, schedule it.")
    return instant


def _on_that_day(post: PostSummary, words: str, zone: ZoneInfo) -> datetime | None:
    day = None
    with suppress(Ambiguous):  # it may name a time as well
        period = parse_period(words, zone)
        day = period.first if period.first and period.end == period.first + timedelta(1) else None
    if day is None:
        return None
    hour = (post.published_at or post.created_at).astimezone(zone).time()
    instant, now = localise(datetime.combine(day, hour), zone), clock.now()
    return min(instant, now) if day == now.astimezone(zone).date() else instant
