"""Tools for routines and reminders. `set_status` with a time makes one too."""

from typing import Literal

from pydantic import Field

from blogagent.schemas.routines import RoutineCreate, RoutineText, RoutineUpdate, Schedule
from blogagent.services.chat import routines
from blogagent.text import counted, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool


class NewRoutine(Arguments):
    message: RoutineText
    schedule: Schedule = Field(description="In their words, or cron")
    reminder: bool = Field(False, description="Only show the message")


class Nothing(Arguments):
    pass


class RoutineChange(Arguments):
    routine: str = Field("", max_length=300)
    action: Literal["pause", "resume", "remove"]


def create_routine(call: Call, given: NewRoutine) -> Result:
    """Have a message sent to you later, once or repeatedly."""
    routines.create_routine(call.session, call.actor, RoutineCreate(**dict(given)))
    return Result()


def list_routines(call: Call, _given: Nothing) -> Result:
    """Reminders too."""
    found = routines.list_routines(call.session, call.actor)
    lines = [f"- routine {r.id} {quoted(r.message, 200)}: {'paused, ' * r.paused}{r.when}" for r in found]
    text = "\n".join([counted(len(found), "routine") + (":\n" if found else "."), *lines])
    return Result(text, text, {"routines": [routine.id for routine in found], "total": len(found)})


def change_routine(call: Call, given: RoutineChange) -> Result:
    """By its id or words."""
    routine_id = routines.find_routine(call.session, call.actor, given.routine)
    if given.action == "remove":
        routines.remove_routine(call.session, call.actor, routine_id)
    else:
        routines.update_routine(
            call.session, call.actor, routine_id, RoutineUpdate(paused=given.action == "pause")
        )
    return Result()


TOOLS = [
    Tool(create_routine, writes=True),
    Tool(list_routines),
    Tool(change_routine, writes=True, destructive=True),
]
