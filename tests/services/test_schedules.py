from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from blogagent.errors import BlogError
from blogagent.services.schedules import next_time, read_cron

LONDON = ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    ("words", "cron"),
    [
        ("every Monday at 9", "0 9 * * 1"),
        ("At 9:30pm on Mondays and Thursdays.", "30 21 * * 1,4"),
        ("every Tues, Thurs at noon", "0 12 * * 2,4"),
        ("weekdays at 17:30", "30 17 * * 1-5"),
        ("every Mon-Fri 8am", "0 8 * * 1-5"),
        ("every Friday to Sunday", "0 9 * * 5-7"),
        ("every Friday to Monday", "0 9 * * 5,6,0,1"),
        ("every weekend", "0 9 * * 6,0"),
        ("every Friday at midnight", "0 0 * * 6"),
        ("every day at midnight", "0 0 * * *"),
        ("every evening at 6", "0 18 * * *"),
        ("nightly", "0 20 * * *"),
        ("@daily", "0 9 * * *"),
        ("weekly", "0 9 * * 1"),
        ("once a week on Friday", "0 9 * * 5"),
        ("every minute", "* * * * *"),
        ("every 15 minutes", "*/15 * * * *"),
        ("every half hour", "*/30 * * * *"),
        ("every six hours", "0 */6 * * *"),
        ("monthly", "0 9 1 * *"),
        ("on the 1st and 15th of every month at 10", "0 10 1,15 * *"),
        ("the last day of each month", "0 9 L * *"),
        ("first Monday of every month at 2pm", "0 14 * * 1#1"),
        ("every last Friday of the month", "0 9 * * 5L"),
        ("every year on March 3rd", "0 9 3 3 *"),
        (" 0  9 * * MON ", "0 9 * * MON"),
        ("Friday 9am", None),
        ("3 March 2027 at 14:30", None),
        ("in 5 minutes", None),
    ],
)
def test_schedules_are_read(words, cron):
    assert read_cron(words) == cron


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("every other Monday", "cannot keep"),
        ("every second Monday", "cannot keep"),
        ("every second month", "cannot keep"),
        ("every 3rd month on the 5th", "cannot keep"),
        ("every morning and evening", "Which one time"),
        ("every 2 weeks", "cannot keep"),
        ("every 3 days", "cannot keep"),
        ("every 7 hours", "cannot keep"),
        ("every 0 minutes", "cannot keep"),
        ("every day except Sunday", "cannot keep"),
        ("every Monday at 9 until March", "cannot keep"),
        ("every day at 9am and 5pm", "cannot keep"),
        ("every day at 25:00", "cannot keep"),
        ("every", "cannot keep"),
        ("fortnightly", "cannot keep"),
        ("every day at 3", "am or pm"),
        ("every month on the 31st", "last day"),
        ("61 9 * * *", "Bad minute"),
        ("0 9 30 2 *", "Bad day"),
        ("* * * * * *", "five fields"),
        ("0 9 * *", "five fields"),
    ],
)
def test_what_cannot_be_kept_to_is_refused_and_never_guessed(words, cause):
    with pytest.raises(BlogError, match=cause):
        read_cron(words)


@pytest.mark.parametrize(
    ("cron", "after", "times"),
    [
        ("0 9 * * *", "2027-03-27 00:00", ["03-27 09:00", "03-28 08:00"]),
        ("30 1 * * *", "2027-03-27 12:00", ["03-28 01:00", "03-29 00:30"]),  # which the clocks skip
        ("30 1 * * *", "2027-10-30 12:00", ["10-31 00:30", "11-01 01:30"]),  # which they show twice
        ("30 1 * * *", "2027-10-31 01:10", ["11-01 01:30"]),
    ],
)
def test_a_time_comes_once_a_day_whatever_the_clocks_do(cron, after, times):
    at = datetime.fromisoformat(after).replace(tzinfo=UTC)
    assert [f"{(at := next_time(cron, LONDON, at)):%m-%d %H:%M}" for _ in times] == times
