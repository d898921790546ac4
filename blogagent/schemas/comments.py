import re
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from blogagent import limits
from blogagent.models import CommentStatus
from blogagent.schemas.base import Id, Input, Paging, SeenVersion
from blogagent.schemas.notes import one_line
from blogagent.schemas.users import Email

# Controls, and marks that would show a moderator other text than a model or a reader gets.
_UNSEEN = re.compile("[\x01-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    return _UNSEEN.sub("", re.sub(r"\r\n?", "\n", text)).strip()


def _content(typed: str) -> str:
    if not (text := tidy(typed)):
        raise ValueError("a comment cannot be empty")
    if len(text) > limits.COMMENT_CHARACTERS:
        raise ValueError(
            f"a comment can hold {limits.COMMENT_CHARACTERS:,} characters, and this has {len(text):,}"
        )
    return text


Content = Annotated[str, AfterValidator(_content), Field(examples=["Thank you!"])]
Name = Annotated[str, one_line("a name", limits.COMMENTER_CHARACTERS)]


class CommentCreate(Input):
    post_id: Id | None = Field(None, description="A reply needs none")
    parent_id: Id | None = None
    content: Content
    name: Name | None = Field(None, description="A reader's. Without one it is yours, marked as staff.")
    email: Email | None = None
    status: CommentStatus | None = Field(None, description="Your own is approved, and a reader's pending")


class CommentUpdate(Input):
    """Fields that are absent or null stay as they are."""

    read_only = ("id", "post_id", "post_title", "parent_id", "user_id", "email", "created_at", "url")

    name: Name | None = None
    content: Content | None = None
    status: CommentStatus | None = None
    version: SeenVersion = None


class Submission(Input):
    """What a reader sends."""

    name: Name
    email: Email | None = None
    content: Content


class CommentFilter(Input):
    status: CommentStatus | None = None
    post_id: Id | None = None
    id: Id | None = None
    q: str | None = Field(None, max_length=320, description="Part of a name or text; for admins, an address")


class CommentQuery(CommentFilter, Paging):
    pass


class CommentOut(BaseModel):
    id: int
    post_id: int
    post_title: str
    parent_id: int | None = Field(description="Null also while that comment is deleted")
    user_id: int | None = Field(description="Set if the staff wrote it")
    name: str
    email: str | None = Field(description="Null unless you are an admin")
    content: str
    status: CommentStatus
    created_at: datetime
    url: str
    version: int


class Moderation(Input):
    ids: list[Id] = Field(min_length=1, max_length=limits.HELD_COMMENTS)
    status: CommentStatus
