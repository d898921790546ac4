from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from blogagent.schemas.base import Input
from blogagent.schemas.users import Email, Name, UserOut

SHORTEST_PASSWORD = 10


def _long_enough(text: str) -> str:
    if len(text) < SHORTEST_PASSWORD:
        raise ValueError(f"use at least {SHORTEST_PASSWORD} characters")
    return text


Password = Annotated[str, Field(max_length=1000), AfterValidator(_long_enough)]


class Link(BaseModel):
    """What a one-time link would open."""

    user: UserOut
    has_password: bool
    needs_password: bool = Field(description="Only a link made on the server signs in without one")


class Welcome(Input):
    """What a person fills in when they use a one-time link."""

    name: Name | None = None
    email: Email | None = None
    password: Password | None = None


class PasswordChange(Input):
    current: str = Field("", max_length=1000)
    password: Password
