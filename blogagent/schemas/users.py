from typing import Annotated, Literal

from email_validator import EmailNotValidError, validate_email
from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from blogagent.models import Role
from blogagent.schemas.base import Input, SeenVersion


def normal_email(text: str) -> str:
    try:
        found = validate_email(text.strip(), check_deliverability=False, test_environment=True)
    except EmailNotValidError as error:
        raise ValueError(f"not a valid e-mail address. {error}") from None
    return found.normalized.lower()


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Email = Annotated[str, Field(max_length=320, examples=["ada@example.com"]), AfterValidator(normal_email)]
Bio = Annotated[str, StringConstraints(max_length=5000)]
GrantableRole = Literal["contributor", "author", "editor", "admin"]


class UserCreate(Input):
    name: Name
    email: Email
    bio: Bio | None = None
    role: GrantableRole = "author"


class UserUpdate(Input):
    """Fields that are absent or null stay as they are."""

    read_only = ("id", "slug", "mock")

    name: Name | None = None
    email: Email | None = None
    bio: Bio | None = None
    role: Role | None = None
    suspended: bool | None = None
    version: SeenVersion = None


class UserFilter(Input):
    role: Role | None = None
    q: str | None = Field(None, max_length=200, description="Part of a name")


class UserOut(BaseModel):
    id: int
    name: str
    slug: str
    email: str | None = Field(description="Null unless it is your own or you are an admin")
    bio: str
    role: Role
    suspended: bool
    mock: bool
    version: int
