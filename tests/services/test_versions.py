from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from blogagent.errors import Conflict
from blogagent.schemas.site import SiteUpdate
from blogagent.schemas.users import UserUpdate
from blogagent.services.people import users
from blogagent.services.site import settings as site_settings


def test_an_edit_to_an_old_version_of_a_person_is_refused(blog):
    blog.write(users.update_user, blog.owner, 1, UserUpdate(bio="First", version=1))
    with pytest.raises(Conflict, match="version 2, not 1"):
        blog.write(users.update_user, blog.owner, 1, UserUpdate(bio="Second", version=1))


def test_an_edit_to_an_old_version_of_the_settings_is_refused(blog):
    blog.write(site_settings.update_site, blog.owner, SiteUpdate(title="First", version=1))
    with pytest.raises(Conflict, match="version 2, not 1"):
        blog.write(site_settings.update_site, blog.owner, SiteUpdate(title="Second", version=1))


@pytest.mark.parametrize(
    ("typed", "hours"),
    [("GMT+2", 2), ("utc -5", -5), ("+09:00", 9), ("GMT+0", 0), ("UTC+14", 14), ("Etc/GMT+2", -2)],
)
def test_an_offset_from_utc_counts_eastwards(typed, hours):
    zone = ZoneInfo(SiteUpdate(timezone=typed).timezone)
    assert datetime(2025, 1, 1, tzinfo=UTC).astimezone(zone).utcoffset() == timedelta(hours=hours)


@pytest.mark.parametrize("typed", ["UTC+5:30", "GMT+15", "GMT-13"])
def test_an_offset_that_names_no_zone_is_refused(typed):
    with pytest.raises(ValidationError, match="not a time zone"):
        SiteUpdate(timezone=typed)
