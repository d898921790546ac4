"""An intent is a form to fill in from the request, and a plan that turns the filled form into calls."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from langchain_core.messages import ToolMessage

from blogagent.providers.embedded.reading.focus import FILTERS, Focus
from blogagent.providers.embedded.reading.grammar import Choice, Slots
from blogagent.providers.embedded.reading.scene import Scene

Call = tuple[str, dict[str, Any]]
# A plan yields one step's calls at a time and is sent their results. It is run again from its start for
# each step, so a step that needs writing is yielded as a function, and only the newest is called.
Step = Sequence[Call] | Callable[[], Sequence[Call]]
Plan = Generator[Step, list[ToolMessage], None]
Form = Callable[[Scene, Focus], list[Choice]]


class Question(Exception):
    """The request lacks something that only the person can give."""


class Writer(Protocol):
    def post(self, topic: str | None, title: str | None, number: int) -> tuple[str, str]: ...
    def paragraph(self, topic: str) -> str: ...
    def fill(self, prompt: str, form: Sequence[Choice], note: str) -> Slots: ...


@dataclass
class Given:
    """A filled form."""

    slots: Slots
    writer: Writer

    def __contains__(self, key: str) -> bool:
        return key in self.slots

    def get(self, key: str) -> str | None:
        return self.slots[key][-1] if key in self.slots else None

    def need(self, key: str, question: str) -> str:
        if (value := self.get(key)) is None:
            raise Question(question)
        return value

    def short(self, key: str, question: str) -> str:
        """A name or a title, without the punctuation of the sentence round it."""
        return self.need(key, question).strip(" ,.:;")

    def number(self, key: str) -> int | None:
        return int(float(value)) if (value := self.get(key)) else None

    def filters(self) -> dict[str, Any]:
        return {key: key == "untagged" or self.get(key) for key in FILTERS if key in self}

    def people(self) -> list[str]:
        self.need("user", "Who do you mean? Give a name, an e-mail address or a user number.")
        return self.slots["user"]

    def listing(self, limit: int | None) -> dict[str, Any]:
        """The arguments of `list_posts`. "The latest" is not one that is still to come."""
        past = self.get("order") == "newest" and "status" not in self
        return {
            "period": "until today" if past else None,
            **self.filters(),
            "order": self.get("order"),
            "limit": limit,
        }

    def targets(self, *, named: bool = False) -> Generator[Step, list[ToolMessage], dict[str, Any]]:
        """Looks first where the request says "the latest", or speaks of one post only by its filters."""
        if "post" in self:
            return {"posts": self.slots["post"], **self.filters()}
        if "order" in self or "one" in self:
            limit = self.number("limit") or (1 if "order" in self else None)
            found = (yield [("list_posts", self.listing(limit))])[0].artifact["data"]
            if found["posts"] and ("order" in self or found["total"] == 1):
                return {"posts": [f"post {number}" for number in found["posts"]]}
            raise Question("Which one do you mean?" if found["posts"] else "Which post do you mean?")
        if named or "all" not in self:
            raise Question("Which post do you mean? Give its title or number.")
        return self.filters()

    def post(self) -> Generator[Step, list[ToolMessage], str]:
        return str((yield from self.targets(named=True))["posts"][0])


@dataclass(frozen=True)
class Intent:
    plan: Callable[[Given], Plan]
    form: Form = lambda _scene, _focus: []
    examples: str = "filters"  # the section of arguments.txt that shows the model how to fill the form


def always(*calls: Call) -> Intent:
    def plan(_given: Given) -> Plan:
        yield calls

    return Intent(plan)
