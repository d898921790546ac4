from datetime import datetime

from pydantic import BaseModel, Field

from blogagent.models import JobStatus


class JobOut(BaseModel):
    id: int
    kind: str
    title: str
    status: JobStatus
    done: int
    total: int = Field(description="0 until the job has counted its work")
    seconds_left: int | None = Field(description="An estimate, while it runs")
    change_id: int | None = Field(description="The change that it ended in")
    report: str = Field(description="What it did, or why it failed, as Markdown")
    owner_id: int | None = Field(description="Null for the blog's own work, such as indexing")
    created_at: datetime
    finished_at: datetime | None
