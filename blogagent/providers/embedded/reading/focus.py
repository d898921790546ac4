"""What the conversation so far makes of "she", "it" and "the second one"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from blogagent.providers.embedded.reading.grammar import Slots

FILTERS = ("author", "status", "tag", "untagged", "text", "period", "kind")
ASIDES = ("chat", "hold", "help", "unsupported", "unsure", "exception")  # intents that ask for nothing doable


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
    is_fresh: bool = False  # the latest result belongs to this very message
    person: str | None = None
    people: list[str] = field(default_factory=list)  # of the latest result, in order
    posts: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)  # the latest list of posts, which outlasts a look at one
    subject: Slots = field(default_factory=dict)  # the filters of the latest count or list
    filters: Slots | None = None  # the same, while they stand for more posts than the latest result named

    def note(self, tool: str, data: dict[str, Any], *, same_step: bool) -> None:
        people, posts = ([f"{noun} {i}" for i in data.get(f"{noun}s", ())] for noun in ("user", "post"))
        if people:
            self.people = self.people + people if same_step else people
            self.person = people[0] if len(self.people) == 1 else self.person
            self.posts, self.filters = [], None
        if posts or tool in ("list_posts", "count_posts"):
            self.posts, self.filters = self.posts + posts if same_step else posts, None
            self.listed = self.posts if len(self.posts) > 1 or tool == "list_posts" else self.listed
        if tool in ("list_posts", "count_posts") and self.last:
            self.subject = {key: values for key, values in self.last.slots.items() if key in FILTERS}
            if data["total"] > len(posts) and not {"limit", "order"} & set(self.last.slots):
                self.filters = self.subject


def focus_of(messages: Sequence[BaseMessage]) -> Focus:
    focus, previous = Focus(), None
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
            focus.note(
                message.name or "",
                message.artifact["data"] or {},
                same_step=isinstance(previous, ToolMessage),
            )
        previous, focus.is_fresh = message, isinstance(message, ToolMessage)
    return focus
