from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from blogagent.models import FindingKind


class Fix(BaseModel):
    action: Literal[
        "relink",
        "merge person",
        "split person",
        "merge tag",
        "trash post",
        "add person",
        "edit person",
        "edit post",
    ]
    target: int = 0
    values: dict[str, Any] = {}
    versions: dict[int, int] = Field({}, description="Of the rows that it was proposed for")


class Flag(BaseModel):
    """What a check or a comparison has found, before it is stored."""

    kind: FindingKind
    subject: str = Field(description="The same whenever the same thing is found", exclude=True)
    message: str
    about_people: bool = Field(False, exclude=True)
    post_id: int | None = None
    proposal: str | None = None
    fix: Fix | None = Field(None, exclude=True)


class FindingOut(BaseModel):
    id: int
    kind: FindingKind
    message: str = Field(description="Plain text")
    post_id: int | None
    proposal: str | None = Field(description="What applying its fix would do; null if it has none")
    created_at: datetime
