from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, PlainValidator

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


class RunAgentInput(BaseModel):
    """AG-UI's request. Only the last message is read: history, tools and state are never the client's."""

    thread_id: ConversationName = Field(alias="threadId", description="The conversation")
    run_id: str = Field(alias="runId", max_length=200)
    messages: list[dict[str, Any]] = Field(min_length=1)

    def chat_request(self) -> ChatRequest:
        match self.messages[-1]:
            case {"role": "user", "content": str(text)}:
                pass
            case {"role": "user", "content": [*parts]} if all(map(_is_text_part, parts)):
                text = "\n".join(part["text"] for part in parts)
            case _:
                raise ValueError("the last message must be the user's, and hold only text")
        return ChatRequest(message=text, conversation=self.thread_id)


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") == "text" and isinstance(part.get("text"), str)


@dataclass(frozen=True)
class Said:
    request: ChatRequest
    run_id: str | None = None  # an AG-UI client's own name for the run


def _said(body: Any) -> Said:
    """Not a union, whose errors would list what is wrong with the body as both kinds."""
    if isinstance(body, dict) and "messages" in body:
        run = RunAgentInput.model_validate(body)
        return Said(run.chat_request(), run.run_id)
    return Said(ChatRequest.model_validate(body))


ChatBody = Annotated[Said, PlainValidator(_said, json_schema_input_type=ChatRequest | RunAgentInput)]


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
    unread: bool


class ConversationOut(BaseModel):
    name: str
    title: str = Field(description="The start of its first message")
    updated_at: datetime
    unread: bool = Field(description="A routine or a job has answered in it since you last read it")


class DailyUsage(Usage):
    day: date
    user_id: int
    name: str
    turns: int
