"""When counting has run. Every answer says so, since a zero would otherwise read as no readers."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import CountingSpan
from blogagent.services.site.settings import get_site, zone
from blogagent.services.times import Period, show_day
from blogagent.text import listed

ALL_TIME = Period()


def today(session: Session) -> date:
    return clock.now().astimezone(zone(session)).date()


def all_spans(session: Session) -> Sequence[CountingSpan]:
    return session.scalars(select(CountingSpan).order_by(CountingSpan.first)).all()


def is_behind(session: Session) -> bool:
    return get_site(session).count_views != any(span.last is None for span in all_spans(session))


def follow_setting(session: Session) -> None:
    if not is_behind(session):
        return
    day, latest = today(session), next(reversed(all_spans(session)), None)
    if latest is None or (latest.last and latest.last < day):
        session.add(CountingSpan(first=day))
    else:  # turned off, or on again on the same day
        latest.last = None if latest.last else max(day, latest.first)


def add_earlier(session: Session, spans: Iterable[tuple[date, date]]) -> None:
    """Those of another blog, as far as they are from before this one's own."""
    for first, last in sorted(spans, reverse=True):
        if first < (own := since(session) or today(session)):
            session.add(CountingSpan(first=first, last=max(first, min(last, own))))


def since(session: Session) -> date | None:
    return next((span.first for span in all_spans(session)), None)


def covers(session: Session, period: Period) -> bool:
    """Whether anything was counted, or could have been, on any of its days."""
    first, end = period.first or date.min, period.end or date.max
    return any(span.first < end and first <= (span.last or today(session)) for span in all_spans(session))


def in_words(session: Session, period: Period = ALL_TIME) -> str:
    if not (spans := all_spans(session)):
        return "Counting views is turned off."
    gaps = [
        str(Period(before.last + timedelta(1), after.first))
        for before, after in pairwise(spans)
        if before.last
        and max(before.last + timedelta(1), period.first or date.min)
        < min(after.first, period.end or date.max)
    ]
    words = f"Counting began on {show_day(spans[0].first)}."
    words += f" It was off {listed(gaps)}." if gaps else ""
    return words + (f" It has been off since {show_day(spans[-1].last)}." if spans[-1].last else "")
