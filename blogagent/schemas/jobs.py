from datetime import datetime

from pydantic import BaseModel, Field

from blogagent import clock
from blogagent.models import JobStatus
from blogagent.schemas.base import Input
from blogagent.text import duration


class JobOut(BaseModel):
    id: int
    kind: str
    title: str
    status: JobStatus
    done: int
    total: int = Field(description="0 until the job has counted its work")
    seconds_left: int | None = Field(description="An estimate, while it runs")
    doing: str = Field(description="What it is busy with or waits for, if it says")
    run_at: datetime | None = Field(description="When it is to begin, or to go on while it waits out a limit")
    change_id: int | None = Field(description="The change that it ended in")
    report: str = Field(description="What it did, or why it failed, as Markdown")
    owner_id: int | None = Field(description="Null for the blog's own work, such as indexing")
    can_cancel: bool
    created_at: datetime
    finished_at: datetime | None

    def is_for_later(self) -> bool:
        return self.status == "queued" and self.run_at is not None and self.run_at > clock.now()

    def progress(self) -> str:
        """Such as: 40 of 200, about 3 minutes left."""
        parts = [f"{self.done:,} of {self.total:,}"] if self.total else []
        if self.seconds_left is not None:
            parts.append(f"about {duration(self.seconds_left)} left")
        return ": ".join(filter(None, [self.doing.rstrip("."), ", ".join(parts)]))


class CopyImages(Input):
    host: str | None = Field(None, max_length=300, description="Only the images on this site")
