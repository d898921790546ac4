from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from blogagent.models import ChangeStatus, Channel
from blogagent.schemas.base import Id, Input


class Span(BaseModel):
    kind: Literal["same", "removed", "added"]
    text: str


class FieldDiff(BaseModel):
    field: str
    spans: list[Span]


class RowDiff(BaseModel):
    table: str
    id: int
    label: str
    action: Literal["create", "update", "delete"]
    fields: list[FieldDiff]


class ChangeOut(BaseModel):
    id: int
    status: ChangeStatus
    summary: str = Field(description="Markdown")
    row_count: int
    actor_id: int
    actor: str
    channel: Channel
    by_agent: bool
    turn_id: str | None
    created_at: datetime
    decided_by: int | None
    decided_at: datetime | None
    submitted: bool = Field(description="A contributor's request to publish, which waits for an editor")
    reasons: list[str] = Field(description="Why it had to wait")
    note: str
    undoes: list[int]
    can_approve: bool
    can_reject: bool
    can_undo: bool


class ChangeDetail(ChangeOut):
    rows: list[RowDiff] = Field(description="Word-level differences of some of its rows")


class ChangeFilter(Input):
    status: ChangeStatus | None = None
    by_agent: bool | None = None
    actor_id: Id | None = None
    post_id: Id | None = None
    waiting_for_me: bool = False


class Rejection(Input):
    note: str = Field("", max_length=2000)
