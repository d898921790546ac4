from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from blogagent import limits
from blogagent.schemas.base import Input
from blogagent.schemas.selection import Selection

TaskName = Literal["excerpt", "tags", "title", "proofread", "rewrite", "translate"]
Instruction = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=limits.INSTRUCTION_CHARACTERS)
]


class Wish(Input):
    task: TaskName
    instruction: Instruction = Field("", description="To translate, it names the language")


class Rework(Wish):
    posts: Selection


class Estimate(BaseModel):
    posts: int
    calls: int = Field(description="To the model, if every first answer can be used")
    tokens: int = Field(description="Read and written, without any thinking")
    seconds: int = Field(description="Without waiting for rate limits")
    summary: str = Field(description="Markdown")
