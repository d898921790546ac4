from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from blogagent.errors import Ambiguous
from blogagent.services.times import parse_period, parse_time, show_time

LONDON = ZoneInfo("Europe/London")


@pytest.fixture(autouse=True)
def a_wednesday_in_summer(travel):
    travel(datetime(2026, 7, 15, 11, 0, tzinfo=UTC))


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Friday 9am", "Fri 17 Jul 2026, 09:00"),
        ("next Wednesday at noon", "Wed 22 Jul 2026, 12:00"),
        ("wednesday 9am", "Wed 22 Jul 2026, 09:00"),
        ("tomorrow", "Thu 16 Jul 2026, 09:00"),
        ("tomorrow at 3 in the afternoon", "Thu 16 Jul 2026, 15:00"),
        ("tonight at 8", "Wed 15 Jul 2026, 20:00"),
        ("9.30 p.m. on Friday", "Fri 17 Jul 2026, 21:30"),
        ("tonight at midnight", "Thu 16 Jul 2026, 00:00"),
        ("Friday night at 1", "Sat 18 Jul 2026, 01:00"),
        ("in two hours", "Wed 15 Jul 2026, 14:00"),
        ("in a week", "Wed 22 Jul 2026, 09:00"),
        ("3rd of March at 14:30", "Wed 3 Mar 2027, 14:30"),
        ("August 1, 2026 10am", "Sat 1 Aug 2026, 10:00"),
        ("25/12/2026 8am", "Fri 25 Dec 2026, 08:00"),
        ("2026-08-01 09:00", "Sat 1 Aug 2026, 09:00"),
        ("2026-08-01T09:00:00Z", "Sat 1 Aug 2026, 10:00"),
        ("Friday 9am UTC", "Fri 17 Jul 2026, 10:00"),
    ],
)
def test_a_time_is_read_in_the_blogs_zone(words, meant):
    assert show_time(parse_time(words, LONDON), LONDON) == f"{meant} (Europe/London)"


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("yesterday 9am", "in the past"),
        ("10 July", "in the past"),
        ("today 8am", "in the past"),
        ("Friday at 9", "am or pm"),
        ("Friday evening at 12", "am or pm"),
        ("Friday evening at midnight", "Which one time"),
        ("1 Aug 9.30", "When is"),
        ("01/02/2027", "day first or month first"),
        ("28 March 2027 01:30", "does not exist"),
        ("25 October 2026 01:30", "happens twice"),
        ("Friday 20 July", "is a Monday"),
        ("30 February", "When is"),
        ("sometime in March", "When is"),
        ("Friday 9am PST", "When is"),
        ("in 99999999999 days", "When is"),
    ],
)
def test_a_doubtful_time_is_asked_about(words, question):
    with pytest.raises(Ambiguous, match=question):
        parse_time(words, LONDON)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("2025", "in 2025"),
        ("last year", "in 2025"),
        ("this month", "in July 2026"),
        ("December", "in December 2025"),
        ("last July", "in July 2025"),
        ("March last year", "in March 2025"),
        ("2025-03", "in March 2025"),
        ("2025-03-04", "on 4 Mar 2025"),
        ("last week", "from 6 Jul 2026 to 12 Jul 2026"),
        ("the last 30 days", "from 16 Jun 2026 to 15 Jul 2026"),
        ("Q2 2024", "from 1 Apr 2024 to 30 Jun 2024"),
        ("Q4", "from 1 Oct 2025 to 31 Dec 2025"),
        ("Q3 to Q1 2026", "from 1 Jul 2025 to 31 Mar 2026"),
        ("25/12/24", "on 25 Dec 2024"),
        ("first half of last year", "from 1 Jan 2025 to 30 Jun 2025"),
        ("between March and May 2025", "from 1 Mar 2025 to 31 May 2025"),
        ("November to February 2025", "from 1 Nov 2024 to 28 Feb 2025"),
        ("2023-2024", "from 1 Jan 2023 to 31 Dec 2024"),
        ("since March 2024", "since 1 Mar 2024"),
        ("before 2020", "until 31 Dec 2019"),
    ],
)
def test_a_period_is_whole_days(words, meant):
    assert str(parse_period(words, LONDON)) == meant


@pytest.mark.parametrize(
    "words", ["lately", "2025 to 2020", "5", "May 5th 6th", "0001", "last 99999 years", ""]
)
def test_an_unreadable_period_is_asked_about(words):
    with pytest.raises(Ambiguous):
        parse_period(words, LONDON)
