"""Stored messages as a model reads them."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    ToolCall,
    ToolMessage,
    messages_from_dict,
    messages_to_dict,
)

from blogagent.models import Message
from blogagent.tools import Result


def replay(stored: Sequence[Message], statuses: Mapping[int, str]) -> list[BaseMessage]:
    """Whole exchanges only, so it starts with a person's message and no call lacks its result.

    Exchanges that code answered, such as "yes", are left out: each change's status tells their outcome.
    """
    asked = {message.turn_id: message.content for message in stored if message.role == "user"}
    messages: list[BaseMessage] = []
    for answer in stored:
        if answer.transcript == []:
            messages += _as_exchange(answer)
        elif answer.transcript and answer.turn_id in asked:
            messages += [HumanMessage(asked[answer.turn_id]), *messages_from_dict(answer.transcript)]
    for message in messages:
        if isinstance(message, AIMessage):
            message.content = _text_only(message)
        if isinstance(message, ToolMessage) and (status := statuses.get(message.artifact["change_id"])):
            message.content = f"{message.content}\n[Change {message.artifact['change_id']} is now {status}.]"
    return messages


def _as_exchange(answer: Message) -> list[BaseMessage]:
    """A job's steps, as if the model had asked for them. They count as someone else's text."""
    messages: list[BaseMessage] = [HumanMessage("(A job that I approved has ended.)")]
    for number, step in enumerate(answer.steps):
        call = ToolCall(name=step["tool"], args=step["arguments"], id=f"job_{answer.id}_{number}")
        result = Result(step["result"], data=step["data"], exposes=True, ok=step["ok"])
        messages += [AIMessage("", tool_calls=[call]), told := tool_message(step["tool"], call["id"], result)]
        told.artifact["change_id"] = step["change_id"]
    return [*messages, AIMessage("(Shown above.)")]


def _text_only(reply: AIMessage) -> str | list[str | dict[Any, Any]]:
    """Without its thinking: Claude refuses thinking that was signed under another prompt, as each turn's is.

    Blocks that repeat `tool_calls` go too, since only the provider that wrote them can read them.
    """
    if isinstance(reply.content, str):
        return reply.content
    return [block for block in reply.content if isinstance(block, str) or block.get("type") == "text"]


def tool_message(name: str, call_id: str | None, result: Result) -> ToolMessage:
    return ToolMessage(
        result.text + result.aside if result.ok else f"Error: {result.text}",
        tool_call_id=call_id,
        name=name,
        status="success" if result.ok else "error",
        artifact={
            "change_id": result.change and result.change.id,
            "exposes": result.exposes,
            "data": result.data,
        },
    )


def is_exposed(messages: Sequence[BaseMessage]) -> bool:
    """Whether they hold text that someone else wrote, which may be steering the model."""
    return any(isinstance(message, ToolMessage) and message.artifact["exposes"] for message in messages)


def transcript(messages: Sequence[BaseMessage], last_words: str) -> list[dict[str, Any]]:
    """A turn's messages, made whole for replay however the turn ended."""
    answered = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    whole = [m for m in messages if not isinstance(m, AIMessage) or m.tool_calls or m.text.strip()]
    last = next((message for message in reversed(whole) if isinstance(message, AIMessage)), None)
    for call in last.tool_calls if last else ():
        if call["id"] not in answered:
            unrun = Result("not run, because the turn ended.", ok=False)
            whole.append(tool_message(call["name"], call["id"], unrun))
    if not whole or isinstance(whole[-1], ToolMessage):
        whole.append(AIMessage(last_words))
    return messages_to_dict(whole)
