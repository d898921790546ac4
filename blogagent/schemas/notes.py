from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from blogagent import limits
from blogagent.schemas.base import Input
from blogagent.text import clip


def one_line(what: str, most: int) -> AfterValidator:
    """Text that a preview shows whole, so that nobody approves more than they saw."""

    def check(text: str) -> str:
        line = clip(text, len(text) + 1)
        if not line:
            raise ValueError(f"{what} cannot be empty")
        if len(line) > most:
            raise ValueError(f"{what} can hold at most {most} characters")
        return line

    return AfterValidator(check)


NoteText = Annotated[str, one_line("a note", limits.NOTE_CHARACTERS)]


class NoteCreate(Input):
    text: NoteText = Field(examples=["We write British English."])
    for_everyone: bool = Field(False, description="Blog-wide, which needs an editor")


class NoteOut(BaseModel):
    id: int
    text: str
    for_everyone: bool
    can_forget: bool
