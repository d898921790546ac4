from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Tracked

# Give the message to the agent, only show it, or move some posts to that status.
RoutineAction = Literal["ask", "remind", "draft", "private", "trashed"]


class Routine(Tracked):
    """Something to be done for a person later, once or again and again. Its next run is a queued job."""

    __tablename__ = "routines"

    user_id: Mapped[int]
    action: Mapped[RoutineAction] = mapped_column(Text)
    message: Mapped[str]  # empty if it moves posts
    schedule: Mapped[str]  # as it was said if it repeats, and otherwise the time in ISO 8601
    cron: Mapped[str | None]  # null if it runs once
    paused: Mapped[bool] = mapped_column(default=False)
    post_ids: Mapped[list[Any] | None]
    seen: Mapped[list[Any] | None]  # the status, date and version that each of those posts had

    @property
    def once_at(self) -> datetime | None:
        return None if self.cron else datetime.fromisoformat(self.schedule)
