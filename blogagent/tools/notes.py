"""Tools for long-term memory. The notes themselves are in the system prompt."""

from blogagent.schemas.notes import NoteCreate, NoteText
from blogagent.services.chat import notes
from blogagent.tools.base import Arguments, Call, Result, Tool


class NewNote(Arguments):
    note: NoteText
    for_everyone: bool = False


class OneNote(Arguments):
    note: str


def remember(call: Call, given: NewNote) -> Result:
    """Keep a note, such as a style rule, when asked to remember it."""
    notes.remember(call.session, call.actor, NoteCreate(text=given.note, for_everyone=given.for_everyone))
    return Result()


def forget(call: Call, given: OneNote) -> Result:
    """Drop a note, named by its words."""
    notes.forget(call.session, call.actor, notes.find_note(call.session, call.actor, given.note))
    return Result()


TOOLS = [Tool(remember, writes=True), Tool(forget, writes=True, destructive=True)]
