from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base, Tracked
from blogagent.models.changes import Channel

JobStatus = Literal["queued", "running", "done", "failed", "cancelled"]


class Job(Base):
    """Work that takes longer than a request. It is not blog data, so writing it is not a change."""

    __tablename__ = "jobs"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    title: Mapped[str]
    status: Mapped[JobStatus] = mapped_column(Text, default="queued", index=True)
    # A name that it holds for as long as it is queued, if no second one may be.
    slot: Mapped[str | None] = mapped_column(unique=True)
    arguments: Mapped[dict[str, Any]]
    owner_id: Mapped[int | None]  # null for the blog's own work
    channel: Mapped[Channel] = mapped_column(Text)
    asked_in: Mapped[str | None]  # the chat turn whose conversation is told how it ended
    conversation: Mapped[str | None]  # the one that is told instead
    run_at: Mapped[datetime | None]  # when it is to begin, or to go on while it waits out a limit
    cron: Mapped[str | None]  # if it repeats: the next is queued when this one leaves the queue
    turn_id: Mapped[str]  # what its change, and its report in the conversation, are filed under
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    finished_at: Mapped[datetime | None]
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    seconds_left: Mapped[int | None]
    doing: Mapped[str] = mapped_column(server_default="")  # in words, while it runs
    report: Mapped[str] = mapped_column(default="")
    result: Mapped[dict[str, Any] | None]  # what its own screen shows beyond the report
    # Raised whenever a process takes it up, so that one that was given up for dead can write no more.
    attempt: Mapped[int] = mapped_column(default=0)
    lease_until: Mapped[datetime | None]  # null once a process has handed it back
    crashes: Mapped[int] = mapped_column(default=0)  # since it last got further


class JobRequest(Tracked):
    """A job that a model asked for. Creating one always waits, and the job starts when it is approved."""

    __tablename__ = "job_requests"

    user_id: Mapped[int]
    channel: Mapped[Channel] = mapped_column(Text)
    asked_in: Mapped[str | None]
    kind: Mapped[str]
    title: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    does: Mapped[str]  # in words, for the preview


class StagedImage(Base):
    """A blob that an unfinished job has fetched. It goes with the job unless an image has come to use it."""

    __tablename__ = "staged_images"

    job_id: Mapped[int] = mapped_column(primary_key=True)
    source: Mapped[str] = mapped_column(primary_key=True)  # a hash of the address that it came from
    file: Mapped[str]
    width: Mapped[int]
    height: Mapped[int]
    size: Mapped[int]


class ReworkAnswer(Base):
    """What the model made of one piece of a post, in a job that has not ended."""

    __tablename__ = "rework_answers"

    job_id: Mapped[int] = mapped_column(primary_key=True)
    post_id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)  # a hash of the piece
    failed: Mapped[bool]
    text: Mapped[str]  # the checked answer, or why there is none
