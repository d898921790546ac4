from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from blogagent import limits
from blogagent.models import RoutineAction
from blogagent.schemas.base import Input, SeenVersion
from blogagent.schemas.notes import one_line

RoutineText = Annotated[str, one_line("a routine's message", limits.ROUTINE_CHARACTERS)]
Schedule = Annotated[str, one_line("the schedule", 200)]


class RoutineCreate(Input):
    message: RoutineText = Field(examples=["What is scheduled? Check for broken links."])
    schedule: Schedule = Field(
        description="Words or cron, in the blog's zone. One time makes it run once.",
        examples=["every Monday at 9"],
    )
    paused: bool = False
    reminder: bool = Field(False, description="Only show the message, and give it to no model")


class RoutineUpdate(Input):
    read_only = ("id", "user_id", "action", "when", "next_run", "conversation")

    message: RoutineText | None = None
    schedule: Schedule | None = None
    paused: bool | None = None
    version: SeenVersion = None


class RoutineOut(BaseModel):
    id: int
    version: int
    user_id: int
    action: RoutineAction = Field(
        description="`ask` the agent, `remind`, or the status that posts are to get"
    )
    message: str
    schedule: str = Field(description="As it was given if it repeats, and otherwise the time in ISO 8601")
    paused: bool
    when: str = Field(description="The schedule and the next run, in words")
    next_run: datetime | None
    conversation: str = Field(description="The conversation of its owner's in which its answers arrive")
