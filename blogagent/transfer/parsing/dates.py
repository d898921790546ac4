"""Dates as exports write them."""

import re
import warnings
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

BAD_DATE = "Dates that are impossible or ambiguous are not used; write them as 2024-01-31"

# Ruby reads past anything between the time and the offset, so Jekyll sites hold such dates.
_STRAY_YEAR = re.compile(r"^(\d{4})(-.*:\d\d) \1\b")
# JavaScript and Go write a zone's name beside its offset, and dateutil would take GMT+2 for two hours west.
_NAMED_OFFSET = re.compile(r"(:\d\d) ?(?:GMT|UTC)?([+-]\d[\d:]*)(?: [A-Z]{3,5}| \(.*\))?$")
_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/_](\d\d?)[-/_](\d\d?)(?!\d)")
_NAMED_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_NAMED_HOURS |= {"CET": 1, "CEST": 2, "JST": 9, "UTC": 0, "GMT": 0}
_NAMED = {name: timezone(timedelta(hours=hours)) for name, hours in _NAMED_HOURS.items()}
_zone_names = cache(available_timezones)  # which opens hundreds of files


def parse_date(value: object, zone: tzinfo) -> datetime | None:
    """None for a date that is absent, zero, impossible or ambiguous. `zone` serves where none is written."""
    text = _STRAY_YEAR.sub(r"\1\2", str(value or "").strip())
    try:
        if re.fullmatch(r"\d{9,10}(\d{3})?", text):
            return datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), UTC)
        moment = _read(text)
        if moment is None or not 1000 < moment.year < 9999:
            return None
        return moment if moment.utcoffset() is not None else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError):
        return None


def _read(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    text = _NAMED_OFFSET.sub(r"\1 \2", text)
    year_first = bool(re.match(r"\d{4}", text))
    # Two readings that disagree show a guess: a missing year, or 01/02/2024.
    with warnings.catch_warnings(action="ignore"):
        one, other = (
            parser.parse(text, default=datetime(year, 1, 1), dayfirst=day_first, tzinfos=_NAMED)  # noqa: DTZ001
            for year, day_first in ((2000, False), (2004, not year_first))
        )
    return one if one == other else None


def named_zone(name: object, default: tzinfo) -> tzinfo:
    return ZoneInfo(str(name)) if name and str(name) in _zone_names() else default


def date_in_path(path: str, zone: tzinfo) -> datetime | None:
    found = _IN_PATH.search(path)
    return parse_date("-".join(found.groups()), zone) if found else None
