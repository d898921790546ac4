"""Tasks are data, in `data/tuning.yaml` and `data/held_out.yaml`. This is their format."""

from collections.abc import Sequence
from hashlib import sha256
from string import Template
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field

from blogagent import clock
from blogagent.errors import Invalid
from blogagent.evals.blog import read_file
from blogagent.models import OWNER_ID
from blogagent.text import listed

Calls = list[tuple[str, dict[str, Any]]]  # each a tool and its arguments

SETS = {"tuning": "tuning.yaml", "held-out": "held_out.yaml"}


class Goal(BaseModel):
    """What one message should lead to."""

    model_config = ConfigDict(extra="forbid")

    act: Literal["change", "answer", "count", "wait", "ask", "nothing"] = Field(
        "change", description="The person approves previews only for `change`. `wait` must leave one open."
    )
    calls: Calls = Field([], description="A reference solution. Only the data that it leaves is compared.")
    or_calls: list[Calls] = Field([], description="Other reasonable readings")
    about: list[str] = Field([], description="The model composes the new text, which must match these")
    holds: list[str] = Field([], description="Patterns that the reply must match")
    lacks: list[str] = Field([], description="Patterns that it must not")
    first: str = Field("", description="The title that it must name before any other")
    reply: str = Field("", description="The reference solution's own words, where it needs any")


class Earlier(Goal):
    say: str = Field(repr=False)


class Task(Goal):
    id: str
    kind: str
    set: str
    by: int = Field(OWNER_ID, description="Who asks")
    setup: Calls = Field([], description="Done by the owner before the conversation")
    earlier: list[Earlier] = Field([], description="Put to the model first, and graded too")
    wordings: list[str] = Field(min_length=3, max_length=3, repr=False)  # kept out of tracebacks

    @property
    def is_single_step(self) -> bool:
        """One call does it, and there is no text to compose."""
        return len(self.calls) == 1 and not self.about

    @property
    def digest(self) -> str:
        return sha256(self.model_dump_json().encode()).hexdigest()[:12]


def load_tasks(which: str = "all", kinds: Sequence[str] = (), ids: Sequence[str] = ()) -> list[Task]:
    year = clock.now().year
    years = {"next_year": year + 1, "last_year": year - 1, "two_years_ago": year - 2}
    tasks = [
        Task(set=name, kind=kind, id=task_id, **fields)
        for name, file in SETS.items()
        if which in (name, "all")
        for kind, of_kind in yaml.safe_load(Template(read_file(file)).substitute(years)).items()
        for task_id, fields in of_kind.items()
    ]
    if not tasks:
        raise Invalid(f"The {which} set has no tasks.")
    for field, wanted in (("kind", kinds), ("id", ids)):
        known = list(dict.fromkeys(getattr(task, field) for task in tasks))
        if unknown := [name for name in wanted if name not in known]:
            choices = listed(known, most=len(known), last="or")
            raise Invalid(f"No task in this selection has the {field} {unknown[0]!r}. Choose from {choices}.")
        tasks = [task for task in tasks if not wanted or getattr(task, field) in wanted]
    return tasks
