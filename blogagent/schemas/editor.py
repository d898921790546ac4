"""What the console's editor and the server say to each other."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from blogagent.models import Kind, Status
from blogagent.schemas.base import Id, Input

CopyId = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Action = Literal["save", "publish", "schedule", "submit", "draft", "private"]
Side = Literal["mine", "theirs", "both"]
Values = dict[str, Any]


class Fields(Input):
    """A post's fields as the editor holds them. They need not be valid until they are saved."""

    title: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None
    slug: str | None = None
    content: str | None = None
    excerpt: str | None = None
    cover: str | None = None
    cover_alt: str | None = None
    published_at: str | None = None  # to the minute, in the blog's time zone
    kind: Kind | None = None
    author_id: Id | None = None
    coauthor_ids: list[Id] | None = None
    tags: list[str] | None = None

    def given(self) -> Values:
        return self.model_dump(exclude_none=True)


class CopyState(Input):
    id: CopyId
    serial: int = Field(ge=0, lt=2**53)


class Typing(CopyState):
    """All that a tab has not saved."""

    read_only = ("updated_at",)

    origin: CopyId
    replaces: CopyState | None = None  # the copy that the tab opened with, and has taken over
    post_id: Id | None = None
    version: Id | None = None
    kind: Kind = "post"
    typed: Fields = Field(default_factory=Fields)
    base: Fields = Field(default_factory=Fields)


class Settlement(Input):
    """The person's answer to the clashes with one version."""

    version: Id
    keep: Side


class Save(Typing):
    action: Action = "save"
    status: Status = "draft"  # as the page showed it
    unconfirmed: Fields = Field(default_factory=Fields)  # from an earlier save that got no answer
    settle: Settlement | None = None


class CopySummary(BaseModel):
    id: str
    post_id: int | None
    kind: Kind
    title: str
    updated_at: datetime


class CopyOut(CopySummary):
    origin: str
    serial: int
    version: int | None
    set_aside: bool
    typed: Values
    base: Values
