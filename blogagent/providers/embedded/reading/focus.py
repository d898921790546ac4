"""What the conversation so far makes of "she", "it" and "the second one"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from blogagent.providers.embedded.reading.grammar import Slots

FILTERS = ("author", "status", "tag", "untagged", "text", "period", "kind")
ASIDES = ("chat", "hold", "help", "unsupported", "unsure")  # intents that call no tool


@dataclass
class Reading:
    """How a request was understood. It is kept on the model's message, and so is replayed with it."""

    intent: str
    slots: Slots
    clause: int = 0

    @staticmethod
    def of(message: BaseMessage) -> "Reading | None":
        stored: dict[str, Any] | None = message.response_metadata.get("reading")
        return Reading(**stored) if stored else None


@dataclass
class Focus:
    last: Reading | None = None
    problem: str = ""  # the question or the error in which the last reading ended
    person: str | None = None
    people: list[str] = field(default_factory=list)  # of the latest result, in order
    posts: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)  # the latest list of posts, which outlasts a look at one
    filters: Slots | None = None  # set when the latest result stood for more posts than it named


def focus_of(messages: Sequence[BaseMessage]) -> Focus:
    focus = Focus()
    for message in messages:
        if (
            isinstance(message, AIMessage)
            and (reading := Reading.of(message))
            and reading.intent not in ASIDES
        ):
            focus.last, focus.problem = reading, "" if message.tool_calls else message.text
            named = [name for key in ("author", "user", "heir") for name in reading.slots.get(key, ())]
            focus.person = next((name for name in named if name != "me"), focus.person)
        elif isinstance(message, ToolMessage) and message.status == "error":
            focus.problem = message.text
        elif isinstance(message, ToolMessage):
            _note_result(focus, message.name or "", message.artifact["data"] or {})
    return focus


def _note_result(focus: Focus, tool: str, data: dict[str, Any]) -> None:
    if people := [f"user {number}" for number in data.get("users", ())]:
        focus.people = people
        focus.person = people[0] if len(people) == 1 else focus.person
    posts = [f"post {number}" for number in data.get("posts", ())]
    if posts or tool in ("list_posts", "count_posts"):
        focus.posts, focus.filters = posts, None
        focus.listed = posts if len(posts) > 1 or tool == "list_posts" else focus.listed
        slots = focus.last.slots if focus.last else {}
        if tool == "count_posts" or (data.get("total", 0) > len(posts) and "limit" not in slots):
            focus.filters = {key: values for key, values in slots.items() if key in FILTERS}
