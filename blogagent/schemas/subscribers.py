import unicodedata
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from blogagent.models import SubscriberSource, SubscriberStatus
from blogagent.schemas.base import Input, Paging, SeenVersion
from blogagent.schemas.users import Email
from blogagent.text import clip

_NAME_CHARACTERS = 200


def tidy_name(name: str) -> str:
    return clip(unicodedata.normalize("NFC", name), _NAME_CHARACTERS)


Name = Annotated[str, Field(max_length=_NAME_CHARACTERS), AfterValidator(tidy_name)]


class SubscriberCreate(Input):
    email: Email
    name: Name | None = None
    status: SubscriberStatus = "subscribed"


class SubscriberUpdate(Input):
    """Fields that are absent or null stay as they are."""

    read_only = ("id", "source", "created_at")

    email: Email | None = None
    name: Name | None = None
    status: SubscriberStatus | None = None
    version: SeenVersion = None


class SubscriberFilter(Input):
    status: SubscriberStatus | None = None
    q: str | None = Field(None, max_length=320, description="Part of an address or a name")
    period: str | None = Field(None, max_length=200, description='When they joined: "last month"')


class SubscriberQuery(SubscriberFilter, Paging):
    pass


class SubscriberOut(BaseModel):
    id: int
    email: str
    name: str
    status: SubscriberStatus
    source: SubscriberSource
    created_at: datetime
    version: int
