"""Schedules as people say them or as cron, in the blog's zone."""

import re
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from dateutil import parser

from blogagent import clock
from blogagent.errors import Ambiguous, Invalid
from blogagent.services.times import take_clock, tidy, zone_name
from blogagent.text import quoted

_NAMES = parser.parserinfo()
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CRON = re.compile(r"([\d*][\d*,/-]* ){2}[\w*,/-]+( [\w*,/#-]+)*")
_REPEATS = re.compile(
    r"\b(every\w*|each|once an?|(hour|dai|night|week|fortnight|month|quarter|year|annual)ly|week(day|end)s"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)days)\b"
)
_SAME_AS = {
    "hourly": "hour",
    "half hour": "30 minutes",
    "daily|everyday": "day",
    "nightly": "night",
    "weekly": "week",
    "monthly": "month",
    "yearly|annually": "year",
    "week ?days?|working day": "monday to friday",
    "weekends?": "saturday sunday",
    "first": "1st",
    "second": "2nd",
    "third": "3rd",
    "fourth": "4th",
    r"every|each|once 1|on|of|and|from|@": "",
}
_ADVICE = "Say it like “every Monday at 9”, “weekdays at 17:30” or “on the 1st of every month”, or give cron."


def read_cron(words: str) -> str | None:
    """The five fields of cron, or None if the words name no repetition."""
    said = " ".join(words.split())
    if _CRON.fullmatch(said) and ("*" in said or re.fullmatch(r"[\d ,/-]+", said)):
        cron = said
    elif _REPEATS.search(said.lower()):
        try:
            cron = _from_words(tidy(said.removeprefix("@")))
        except ValueError:
            raise Ambiguous(f"I cannot keep to the schedule {quoted(words)}. {_ADVICE}") from None
    else:
        return None
    try:
        if len(cron.split()) != 5:
            raise CronSimError("It needs five fields: minute, hour, day, month and weekday")
        next(CronSim(cron, clock.now()))
    except (CronSimError, StopIteration) as error:
        raise Invalid(f"{quoted(words)} is no schedule. {str(error) or 'That day never comes'}.") from None
    return cron


def next_time(cron: str, zone: ZoneInfo, after: datetime) -> datetime:
    """A time that the clocks skip comes when they have jumped, and one that they repeat comes once."""
    times = (each.astimezone(UTC) for each in CronSim(cron, after.astimezone(zone)))
    return next(each for each in times if each > after)


def in_words(cron: str, zone: ZoneInfo) -> str:
    """Such as: at 09:00 on Monday (Europe/London)."""
    words = CronSim(cron, clock.now()).explain()
    return f"{words[0].lower()}{words[1:]} ({zone_name(zone)})"


def _from_words(text: str) -> str:
    if re.search(r"\b(every|each) (?!1 )(\d\w*|second|third|fourth) month\b", text):
        raise ValueError(text)  # or its number would be taken for a day of the month
    for said, meant in _SAME_AS.items():
        text = re.sub(rf"\b({said})\b", meant, text)
    text = " ".join(text.split())
    if not text:
        raise ValueError(text)
    if found := re.fullmatch(r"(\d+ )?(minute|hour)s?", text):
        step, span = int(found[1] or 1), 60 if found[2] == "minute" else 24
        if not step or span % step:  # cron would make the last gap shorter
            raise ValueError(text)
        field = "*" if step == 1 else f"*/{step}"
        return f"{field} * * * *" if found[2] == "minute" else f"0 {field} * * *"
    rest, at, unsure = take_clock(text)
    if unsure and at.hour < 7:  # a later hour is taken for the morning, and the echo shows that
        raise Ambiguous(f"Is that {at.hour}:{at:%M} am or pm?")
    days = " ".join(word for word in rest.split() if word != "at")
    return f"{at.minute} {at.hour} {_days(days, _is_next_day(text, at))}"


def _is_next_day(text: str, at: time) -> bool:
    """As for a single time, "Friday at midnight" falls on Saturday."""
    return "night" in text and at.hour < 6


def _days(text: str, next_day: bool) -> str:
    """Cron's day, month and weekday."""
    if text in ("", "day"):
        return "* * *"
    if "year" in text.split():
        day, month = sorted(text.replace("year", "").split())
        return f"{int(day.rstrip('stndrh'))} {_known(_NAMES.month(month))} *"
    if "month" not in text.split():
        return f"* * {_weekdays(text.replace('week', '').strip() or 'monday', next_day)}"
    text = " ".join(word for word in text.split() if word not in ("month", "day")) or "1st"
    if found := re.fullmatch(r"(last|[1-4](?=st|nd|rd|th))\w* ([a-z]+)", text):
        return f"* * {_weekdays(found[2], False)}{'L' if found[1] == 'last' else f'#{found[1]}'}"
    days = ["L" if word == "last" else str(int(word.rstrip("stndrh"))) for word in text.split()]
    if {"29", "30", "31"} & {*days}:
        raise Ambiguous("Not every month has that day. Do you mean the last day of every month?")
    return f"{','.join(days)} * *"


def _weekdays(text: str, next_day: bool) -> str:
    def number(name: str) -> int:
        known = (n for n, day in enumerate(_WEEKDAYS, 1) if name[2:] and f"{day}s".startswith(name))
        return (_known(next(known, None)) + next_day) % 7

    spans = []
    for part in re.sub(r" ?(?:\bto\b|\bthrough\b|-) ?", "-", text).split():
        first, _, last = part.partition("-")
        if not last:
            spans.append(str(number(first)))
        elif (start := number(first)) <= (end := number(last) or 7):
            spans.append(f"{start}-{end}")
        else:  # cron's ranges do not go past Sunday
            spans += [str(day % 7) for day in range(start, end + 8)]
    return ",".join(spans)


def _known(number: int | None) -> int:
    if number is None:
        raise ValueError
    return number
