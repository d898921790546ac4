from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from blogagent.schemas.posts import Group

Grouping = Literal["post", "day", "month", "referrer"]


class ViewGroup(Group):
    post_id: int | None = None


class Views(BaseModel):
    total: int
    summary: str = Field(description="The total with every filter applied, in words")
    group_by: list[Grouping]
    groups: list[ViewGroup] = Field(description="Dates in order, and others largest first")
    since: date | None = Field(description="The day on which counting began")
    note: str = Field(description="When counting has run, and what is left out")
