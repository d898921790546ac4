"""Times and periods as people say them, resolved in the blog's zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser, tz
from dateutil.relativedelta import relativedelta

from blogagent import clock
from blogagent.errors import Ambiguous
from blogagent.text import listed, quoted

_NAMES = parser.parserinfo()
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_CLOCK = re.compile(
    r"\b(\d{1,2})(?:[:.](\d\d))? ?(am|pm)\b"
    r"|\b(\d{1,2}):(\d\d)(?::00)?\b|\bat (\d{1,2})\b(?![:.]\d| ?[ap]m)|\b(\d{1,2}) o'?clock"
)
_PART_OF_DAY = re.compile(r"\b(?:in |this )?(morning|afternoon|evening|night)\b")
_DEFAULT_HOUR = {None: 9, "morning": 9, "afternoon": 14, "evening": 18, "night": 20}


def show_time(instant: datetime, zone: ZoneInfo) -> str:
    local = instant.astimezone(zone)
    return f"{local:%a} {show_day(local)}, {local:%H:%M} ({zone_name(zone)})"


def zone_name(zone: ZoneInfo) -> str:
    """The zone database calls UTC+2 `Etc/GMT-2`, which people read the wrong way round."""
    offset = re.fullmatch(r"Etc/GMT([+-]\d+)", zone.key)
    return f"UTC{-int(offset[1]):+}" if offset else zone.key


def show_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def localise(naive: datetime, zone: ZoneInfo) -> datetime:
    """The instant that a wall-clock time names, unless the clocks skip it or show it twice."""
    local = naive.replace(tzinfo=zone)
    said = f"{local:%H:%M} on {show_day(local)}"
    if not tz.datetime_exists(local):
        raise Ambiguous(
            f"{said} does not exist in {zone_name(zone)}: the clocks go forward. Which time instead?"
        )
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise Ambiguous(f"{said} happens twice in {zone_name(zone)}: the clocks go back. Which time instead?")
    return local.astimezone(UTC)


def parse_time(words: str, zone: ZoneInfo, *, may_be_past: bool = False) -> datetime:
    """A time to publish at. A past, ambiguous or non-existent one is asked about."""
    if tidy(words) in ("now", "right now", "immediately", "right away", "asap"):
        return clock.now()
    try:
        instant = _instant(words, zone)
    except (ValueError, OverflowError):
        raise Ambiguous(f"When is {quoted(words)}? Say it like “Friday 9am” or “3 March 14:30”.") from None
    if instant < clock.now() and not may_be_past:
        raise Ambiguous(f"{show_time(instant, zone)} is in the past. Did you mean now, or a later time?")
    return instant


def _instant(words: str, zone: ZoneInfo) -> datetime:
    if re.fullmatch(r"2[01]\d\d-\d\d-\d\d[T ]\d\d:\S+", words.strip()):
        exact = datetime.fromisoformat(words.strip())
        return exact.astimezone(UTC) if exact.tzinfo else localise(exact, zone)
    text = re.sub(r"^(for|to) ", "", tidy(words))
    if found := re.fullmatch(r"(?:in )?(\d+) (minute|hour)s?(?: from now)?", text):
        return clock.now() + timedelta(**{f"{found[2]}s": int(found[1])})
    if text.endswith((" utc", " gmt")):
        text, zone = text[:-4], ZoneInfo("UTC")
    at_night = re.search(r"night\b", text)
    text, at, unsure = take_clock(text)
    now = clock.now().astimezone(zone).replace(tzinfo=None)
    text = " ".join(re.sub(r"\b(at|on|this|coming)\b", " ", text).split())
    if (weekday := _NAMES.weekday(text.removeprefix("next "))) is not None:
        ahead = (weekday - now.weekday()) % 7
        if not ahead and (text.startswith("next ") or (at <= now.time() and not at_night)):
            ahead = 7
        day = now.date() + timedelta(ahead)
    elif found := re.fullmatch(r"(?:in )?(\d+) (day|week|month)s?(?: from (?:now|today))?", text):
        day = now.date() + _length(int(found[1]), found[2])
    elif not text or text in _DAYS:
        day = now.date() + timedelta(_DAYS.get(text, 0))
    else:
        day, unit, has_year = _calendar(text, now.year)
        if unit != "day":
            raise ValueError(text)
        if not has_year and day < now.date() - timedelta(30):  # a day just gone is more likely a slip
            day = _calendar(text, now.year + 1)[0]
        named = {_NAMES.weekday(word) for word in text.split()} - {None}
        if named - {day.weekday()}:
            raise Ambiguous(f"{show_day(day)} is a {day:%A}. Which day did you mean?")
    if unsure:
        raise Ambiguous(f"Is that {at.hour}:{at:%M} am or pm?")
    # "Friday night at 1" and "Friday at midnight" fall on Saturday.
    return localise(datetime.combine(day + timedelta(bool(at_night) and at.hour < 6), at), zone)


def take_clock(text: str) -> tuple[str, time, bool]:
    """The rest of the text, the time of day in it, and whether that could be am or pm."""
    text = re.sub(r"\b(noon|midday)\b", "12:00", text).replace("midnight", "12:00 night")
    text = text.replace("tonight", "today night")
    parts = set(_PART_OF_DAY.findall(text))
    if len(parts) > 1:
        raise Ambiguous(f"That names {listed(sorted(parts))}. Which one time did you mean?")
    part = parts.pop() if parts else None
    text = _PART_OF_DAY.sub(" ", text)
    if not (found := _CLOCK.search(text)):
        return text, time(_DEFAULT_HOUR[part]), False
    digits = found[1] or found[4] or found[6] or found[7]
    hour, minute = int(digits), int(found[2] or found[5] or 0)
    if hour == 12 and part in ("morning", "evening") and not found[3]:
        raise Ambiguous(f"Is that 12:{minute:02} am or pm?")
    half = found[3] or (part and ("am" if part == "morning" or (part == "night" and hour % 12 < 6) else "pm"))
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    unsure = not half and hour < 12 and not digits.startswith("0") and (not found[4] or hour < 7)
    return _CLOCK.sub(" ", text, count=1), time(hour, minute), unsure


def is_time_or_period(words: str) -> bool:
    """Whether they read as one at all, be it one that would be asked about."""
    utc = ZoneInfo("UTC")
    for read in (lambda: _period(tidy(words), clock.now().date()), lambda: _instant(words, utc)):
        try:
            read()
        except Ambiguous:
            return True
        except (ValueError, OverflowError):
            continue
        return True
    return False


@dataclass(frozen=True)
class Period:
    """Whole days, from `first` up to but not including `end`. Either side may be open."""

    first: date | None = None
    end: date | None = None

    def __str__(self) -> str:
        last = self.end and self.end - timedelta(1)
        if not self.first or not last:
            return f"since {show_day(self.first)}" if self.first else f"until {last and show_day(last)}"
        for unit, form in (("year", "in %Y"), ("month", "in %B %Y")):
            if self == _containing(self.first, unit):
                return self.first.strftime(form)
        return (
            f"on {show_day(last)}"
            if self.first == last
            else f"from {show_day(self.first)} to {show_day(last)}"
        )


def start_of(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def parse_period(words: str, zone: ZoneInfo) -> Period:
    try:
        period = _period(tidy(words), clock.now().astimezone(zone).date())
        if any(day and not 1900 <= day.year <= 2200 for day in (period.first, period.end)):
            raise ValueError(words)
    except (ValueError, OverflowError):
        advice = "Say it like “2025”, “last month” or “March to May 2025”."
        raise Ambiguous(f"Which dates does {quoted(words)} mean? {advice}") from None
    if period.first and period.end and period.first >= period.end:
        raise Ambiguous(f"{quoted(words)} ends before it starts. Which dates did you mean?")
    return period


def _period(text: str, today: date) -> Period:
    text = re.sub(r"^(in|during|for|on|over|within) | so far$", "", text)
    text = re.sub(r"^(\d{4})-(\d{4})$", r"\1 to \2", text)
    if found := re.fullmatch(r"(since|after|before|until|up to) (?:start of |beginning of )?(.+)", text):
        span = _span(found[2], today)
        sides = {"since": Period(span.first), "after": Period(span.end), "before": Period(end=span.first)}
        return sides.get(found[1], Period(end=span.end))
    if found := re.fullmatch(
        r"(?:between (.+) and|(?:from )?(.+?) (?:to|through|until|till|-|–)) (.+)", text
    ):
        last = _span(found[3], today)
        assert last.end
        return Period(_span(found[1] or found[2], today, last.end - timedelta(1)).first, last.end)
    return _span(text.removeprefix("from "), today)


def _span(text: str, today: date, latest: date | None = None) -> Period:
    """One named stretch. Without a year, it is the most recent one that starts by `latest`."""
    latest = latest or today
    if text in _DAYS:
        return _containing(today + timedelta(_DAYS[text]), "day")
    if found := re.fullmatch(r"(this|last|next) (week|month|quarter|year)", text):
        steps = {"last": -1, "this": 0, "next": 1}[found[1]]
        return _containing(today + _length(steps, found[2]), found[2])
    if found := re.fullmatch(r"(?:last|past) (?:(\d+) )?(day|week|month|year)s?", text):
        end = today + timedelta(1)
        return Period(end - _length(int(found[1] or 1), found[2]), end)
    text = text.replace("this year", str(today.year)).replace("last year", str(today.year - 1))
    if found := re.fullmatch(r"(?:q([1-4])|(\w+) (quarter|half))(?: of)?(?: (\d{4}))?", text):
        months = 6 if found[3] == "half" else 3
        number = int(found[1] or _ORDINALS.get(found[2], 0))
        first = date(int(found[4] or latest.year), (number - 1) * months + 1, 1)
        if not found[4] and first > latest:
            first -= _length(1, "year")
        return Period(first, first + _length(months, "month"))
    if text.startswith("last "):  # said in December, "last December" is a year ago
        latest = today.replace(day=1) - timedelta(1)
    text = text.removeprefix("year ").removeprefix("last ")
    day, unit, has_year = _calendar(text, latest.year)
    return _containing(day if has_year or day <= latest else day - _length(1, "year"), unit)


def _calendar(text: str, year: int) -> tuple[date, str, bool]:
    """A calendar date, the finest unit that it names, and whether it names a year."""
    if (
        not re.fullmatch(r"[a-z\d /.-]+", text)
        or re.search(r"\b(and|at|to|ad|z|t|m|h|s)\b|[a-z]{3}s\b", text)
        or re.search(r"\d ?[hms]\b|[ap]m\b", text)
    ):
        raise ValueError(text)
    short = re.fullmatch(r"(\d\d?)[/.-](\d\d?)(?:[/.-]\d+)?", text)
    if short and 12 >= max(numbers := (int(short[1]), int(short[2]))) > min(numbers):
        raise Ambiguous(f"Is {quoted(text)} day first or month first? Write the month as a word.")
    # Whatever differs between two defaults was not said.
    one, other = (
        parser.parse(text, default=datetime(y, m, d, tzinfo=UTC), ignoretz=True)
        for y, m, d in ((2000, 1, 1), (2004, 3, 9))
    )
    has_year, has_month, has_day = one.year == other.year, one.month == other.month, one.day == other.day
    if one.time() != time() or not (has_month or (has_year and not has_day)) or not 1900 <= one.year <= 2200:
        raise ValueError(text)
    if has_year and not (short or str(one.year) in text):  # dateutil reads "1 Aug 9" as a day in 2009
        raise ValueError(text)
    unit = "day" if has_day else "month" if has_month else "year"
    return date(one.year if has_year else year, one.month, one.day), unit, has_year


def _containing(day: date, unit: str) -> Period:
    first = {
        "day": day,
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "quarter": date(day.year, (day.month - 1) // 3 * 3 + 1, 1),
        "year": date(day.year, 1, 1),
    }[unit]
    return Period(first, first + _length(1, unit))


def _length(number: int, unit: str) -> relativedelta:
    days = {"day": 1, "week": 7}.get(unit, 0)
    months = {"month": 1, "quarter": 3, "year": 12}.get(unit, 0)
    return relativedelta(days=number * days, months=number * months)


def tidy(words: str) -> str:
    text = words.lower().replace("a.m.", "am").replace("p.m.", "pm").replace(",", " ").strip(" .?!")
    spelt = {name: str(number) for number, name in enumerate(_NUMBERS, 1)} | {"a": "1", "an": "1"}
    return " ".join(spelt.get(word, word) for word in text.split() if word != "the")
