from datetime import datetime
from typing import Annotated, Literal

from email_validator import EmailNotValidError, validate_email
from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from blogagent.models import Role
from blogagent.schemas.base import Input, SeenVersion
from blogagent.schemas.selection import Count, Words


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

    read_only = ("id", "slug", "mock", "posts", "last_post_at")

    name: Name | None = None
    email: Email | None = None
    bio: Bio | None = None
    role: Role | None = None
    suspended: bool | None = None
    version: SeenVersion = None


class UserFilter(Input):
    """People who meet every condition. Their posts are the published ones, co-authored ones included."""

    role: Role | None = None
    q: Words | None = Field(None, title="Name", description="Part of a name")
    min_posts: Count | None = Field(None, title="Fewest posts")
    max_posts: Count | None = Field(None, title="Most posts")
    period: Words | None = Field(None, title="Count posts in", description="Count only its posts")
    last_post: Words | None = Field(None, description='A period: "before 2023"')
    no_posts_in: Words | None = Field(None, description='A period: "since 2022"')
    order: Literal["most_posts", "fewest_posts", "latest_post", "longest_silent"] | None = None

    @property
    def is_about_posts(self) -> bool:
        others = UserFilter.model_fields.keys() - {"role", "q"}
        return any(getattr(self, name) not in (None, "") for name in others)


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


class ListedUser(UserOut):
    posts: int | None = Field(None, description="Null unless the list is filtered or ordered by posts")
    last_post_at: datetime | None = None
