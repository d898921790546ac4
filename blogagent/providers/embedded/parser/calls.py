"""The calls that the parser may write, made from the tools' own arguments."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from blogagent.providers.embedded.parser.asides import ASIDES
from blogagent.schemas.fields import Described, described
from blogagent.tools import TOOLS
from blogagent.tools.base import Arguments
from blogagent.tools.selection import ARGUMENTS as CONDITIONS
from blogagent.tools.selection import Filters

LEFT_OUT = ("edit_posts",)  # its arguments are prose for many posts, which rework_posts has written instead
# Every other text must be copied from the conversation. These are put in the form that their tool reads.
TIMES = ("period", "when", "date", "last_post", "no_posts_in")
REWORDED = (*TIMES, "expression", "to_unit", "timezone", "language", "schedule", "joined", "instruction")
NOT_COPIED = ("me", "none", "all")
POINTER = re.compile(r"\$(it|them|last|[1-9]|author|message|quantity|[a-z]+_[a-z_]+)")
_PLURALS = {"author": "authors", "tag": "tags"}  # the parser repeats the singular instead
_FILLED_BY_CODE = ("page", "part", "queries")

Value = str | int | bool


@dataclass(frozen=True)
class Parameter:
    type: type
    many: bool = False
    choices: tuple[str, ...] = ()


@dataclass
class Call:
    name: str
    arguments: dict[str, list[Value]] = field(default_factory=dict)

    def for_tool(self) -> dict[str, Any]:
        """Its arguments as the tool takes them."""
        selects = issubclass(MODELS[self.name], Filters)
        given: dict[str, Any] = {}
        excluded: list[dict[str, Any]] = []
        together: dict[str, Any] = {}
        for name, values in self.arguments.items():
            value = values if SIGNATURES[self.name][name].many else values[0]
            if selects and name.startswith("not_"):
                excluded.append(_condition(name.removeprefix("not_"), value))
            elif selects and name.startswith("except_"):
                together |= _condition(name.removeprefix("except_"), value)
            else:
                given |= _condition(name, value) if selects else {name: value}
        excluded += [together] if together else []
        return given | ({"exclude": excluded} if excluded else {})


def _condition(name: str, value: Any) -> dict[str, Any]:
    if name not in _PLURALS:
        return {name: value}
    return {_PLURALS[name]: value} if len(value) > 1 else {name: value[0]}


def _parameter(each: Described) -> Parameter:
    return Parameter(str if each.names else each.type, each.many, each.choices)


def _signature(model: type[Arguments]) -> dict[str, Parameter]:
    """In the order in which they are written: with one order, doubt about a token is doubt about meaning."""
    own = {name: _parameter(each) for name, each in described(model).items() if name not in _FILLED_BY_CODE}
    if not issubclass(model, Filters):
        return own
    conditions = {
        name: replace(_parameter(each), many=each.many or name in _PLURALS)
        for name, each in CONDITIONS.items()
        if name not in _PLURALS.values()
    }
    return {
        **{name: each for name, each in own.items() if name not in Filters.model_fields},
        **conditions,
        **{f"not_{name}": each for name, each in conditions.items() if name not in ("order", "limit")},
        **{f"except_{name}": each for name, each in conditions.items()},
    }


def is_reworded(argument: str) -> bool:
    return argument.removeprefix("not_").removeprefix("except_") in REWORDED


MODELS = {name: tool.arguments for name, tool in TOOLS.items() if name not in LEFT_OUT} | {
    name: model for name, (model, _) in ASIDES.items()
}
SIGNATURES = {name: _signature(model) for name, model in MODELS.items()}
