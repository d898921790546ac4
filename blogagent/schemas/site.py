import re
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, Field, HttpUrl, StringConstraints, ValidationError

from blogagent.schemas.base import Input, SeenVersion

_OFFSET = re.compile(r"(?:gmt|utc)?_?([+-])_?(\d\d?)(?::?00)?")


def _zone(text: str) -> str:
    wanted = text.strip().replace(" ", "_").replace("\N{MINUS SIGN}", "-").lower()
    if offset := _OFFSET.fullmatch(wanted):
        hours = int(offset[1] + offset[2])
        wanted = f"etc/gmt{-hours:+}" if hours else "utc"  # these names count westwards
    for name in sorted(available_timezones(), key=len):
        if wanted in (name.lower(), name.lower().rpartition("/")[2]):
            return name
    raise ValueError("not a time zone; use a name such as Europe/London, or whole hours such as UTC+2")


def _address(text: str) -> str:
    if not text:
        return text
    try:
        url = HttpUrl(text)
    except ValidationError:
        url = None
    if url is None or url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("an address looks like https://blog.example.com, with no path")
    return str(url).rstrip("/")


class SiteUpdate(Input):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)] | None = (
        None
    )
    description: Annotated[str, Field(max_length=500)] | None = None
    address: Annotated[str, Field(max_length=300), AfterValidator(_address)] | None = None
    timezone: Annotated[str, Field(max_length=80), AfterValidator(_zone)] | None = None
    version: SeenVersion = None


class SiteOut(BaseModel):
    title: str
    description: str
    address: str
    timezone: str


class SettingsOut(SiteOut):
    """For those who may edit them. Themes and exports have no use for the version."""

    version: int
