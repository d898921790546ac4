from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from blogagent import limits
from blogagent.schemas.base import Input
from blogagent.schemas.changes import ChangeOut


def _message(text: str) -> str:
    if len(text) > limits.MESSAGE_CHARACTERS:
        raise ValueError(f"a message can hold at most {limits.MESSAGE_CHARACTERS:,} characters")
    if not text.strip():
        raise ValueError("the message is empty")
    return text


ConversationName = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")]


class ChatRequest(Input):
    message: Annotated[str, AfterValidator(_message)] = Field(examples=["how many users do we have?"])
    conversation: ConversationName = Field("default", description="A name that you pick, private to you")


class Step(BaseModel):
    tool: str
    arguments: dict[str, Any]
    result: str
    ok: bool
    seconds: float = 0
    change_id: int | None = Field(None, description="The change that it made or previewed")
    waiting: bool = Field(False, description="Whether that change was a preview at the time")
    data: dict[str, Any] | None = Field(None, description="The result's figures and ids, for programs")
    receipt: str = Field("", description="The lines of the reply that code rendered for this step")
    remark: str = Field("", description="What those lines say beyond the change itself")


class Usage(BaseModel):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class ChatResponse(BaseModel):
    reply: str = Field(description="Markdown")
    conversation: str
    steps: list[Step]
    changes: list[ChangeOut]
    usage: Usage
    error: str | None = Field(None, description="Why the turn ended early. The reply says so too.")


class MessageOut(BaseModel):
    id: int
    role: Literal["user", "assistant"]
    content: str
    created_at: datetime
    steps: list[Step]
    changes: list[ChangeOut]
    error: str | None


class ConversationOut(BaseModel):
    name: str
    title: str = Field(description="The start of its first message")
    updated_at: datetime


class DailyUsage(Usage):
    day: date
    user_id: int
    name: str
    turns: int
