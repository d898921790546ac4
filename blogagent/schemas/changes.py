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
    by_model: bool = Field(False, description="In a preview: what it adds holds a model's words")


class Passage(BaseModel):
    text: str
    by_model: bool = False


class PublicText(BaseModel):
    field: str
    passages: list[Passage] = Field(description="A model's are whole. People's are shortened, with …")


class Returned(BaseModel):
    change_id: int
    by: str
    note: str
    since: list[FieldDiff]


class RowDiff(BaseModel):
    table: str
    id: int
    label: str
    action: Literal["create", "update", "delete"]
    fields: list[FieldDiff]
    page: str | None = Field(None, description="Where the console shows the whole row")
    text: list[PublicText] = Field([], description="In a preview: the text that readers would get")
    returned: Returned | None = Field(None, description="In a resubmission: how the last one came back")


class ChangeOut(BaseModel):
    id: int
    status: ChangeStatus
    summary: str = Field(description="Markdown")
    remark: str = Field(description="What the summary does not say, as Markdown")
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
    partly_undone: bool = Field(description="An undo skipped some of its rows, which can still be undone")
    can_approve: bool
    can_reject: bool
    can_undo: bool


class ChangeDetail(ChangeOut):
    rows: list[RowDiff] = Field(description="Word-level differences of some of its rows")
    more_by_model: int = Field(
        0, description="In a preview: rows with a model's words that are on other pages"
    )


class ChangeFilter(Input):
    status: ChangeStatus | None = None
    by_agent: bool | None = None
    actor_id: Id | None = None
    post_id: Id | None = None
    waiting_for_me: bool = False

    @property
    def row(self) -> tuple[str, int] | None:
        return ("posts", self.post_id) if self.post_id else None


class Approval(Input):
    skip: list[Id] = Field([], max_length=20_000, description="The ids of rows to leave out")


class Rejection(Input):
    note: str | None = Field(None, max_length=2000, description="For the contributor, on a submission")


class ErasureOut(BaseModel):
    parts: list[str] = Field(description="What would go, as Markdown")
    counts: dict[str, int] = Field(description="Rows by table")
    key: str = Field(description="Send it as `confirm`, so that nothing else is erased")
