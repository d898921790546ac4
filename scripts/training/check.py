"""Check the examples against the tools: `python -m scripts.training.check [FILE ...]`.

With `--calls`, prints every call and its arguments instead.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from pydantic import ValidationError

from blogagent.providers.embedded.parser.asides import ASIDES
from blogagent.providers.embedded.parser.calls import (
    MODELS,
    NOT_COPIED,
    POINTER,
    SIGNATURES,
    TIMES,
    Call,
    Parameter,
    Value,
    is_reworded,
)
from blogagent.services.times import is_time_or_period
from blogagent.tools import TOOLS
from blogagent.tools.selection import Filters
from scripts.training import examples
from scripts.training.examples import Example, Fault
from scripts.training.filling import LANGUAGES, SLOT, fill


def faults(paths: Sequence[Path]) -> Iterator[str]:
    for path in paths:
        for number, line in examples.lines(path):
            try:
                check(examples.read(line))
            except Fault as fault:
                yield f"{path}:{number}: {fault}"


def check(example: Example) -> None:
    said, earlier = "", list[str]()
    for turn in example.turns:
        said += f"\n{turn.request}"
        if not turn.calls:
            raise Fault("a request needs a call, if only chat()")
        for call in turn.calls:
            if call.name not in SIGNATURES:
                raise Fault(f"there is no call {call.name}")
            if example.language not in LANGUAGES and call.name != "foreign":
                raise Fault(f"the call for a language other than {', '.join(LANGUAGES)} is foreign()")
            for name, values in call.arguments.items():
                _check_argument(call.name, name, values, said, earlier)
            earlier.append(call.name)
    for turn in fill(example, Random(0)).turns:
        for call in turn.calls:
            _check_filled(call)


def _check_argument(call: str, name: str, values: list[Value], said: str, earlier: list[str]) -> None:
    if (parameter := SIGNATURES[call].get(name)) is None:
        raise Fault(f"{call} has no argument `{name}`")
    if len(values) > 1 and not parameter.many:
        raise Fault(f"`{name}` takes one value")
    for value in values:
        text = str(value)
        if pointer := POINTER.fullmatch(text):
            if pointer[1] != "message" and not earlier:
                raise Fault(f"{text} points at nothing: no call comes before it")
            if "_" in text and pointer[1] not in earlier:
                raise Fault(f"{text} names no earlier call")
        elif missing := [slot[0] for slot in SLOT.finditer(text) if slot[0] not in said]:
            raise Fault(f"{missing[0]} is in the call but not in the request")
        elif parameter.choices:
            if value not in parameter.choices:
                raise Fault(f"`{name}` is one of {', '.join(parameter.choices)}, not {value!r}")
        elif type(value) is not parameter.type and not (parameter.type is int and SLOT.fullmatch(text)):
            raise Fault(f"`{name}` takes {parameter.type.__name__}, not {value!r}")
        elif parameter.type is str and not is_reworded(name) and text not in NOT_COPIED:
            if not text or not re.search(rf"(?<!\w){re.escape(text)}(?!\w)", said):
                raise Fault(
                    f"{name}={text!r} is not copied, in whole words and the same case, from the request"
                )
            if re.search(r"\{[TMDW]\d\}", text) and not SLOT.fullmatch(text):
                raise Fault(f"{name}={text!r}: a T, M, D or W slot cannot be part of a longer copied text")


def _check_filled(call: Call) -> None:
    for name, values in call.arguments.items():
        is_time = name.removeprefix("not_").removeprefix("except_") in TIMES
        if is_time and not is_time_or_period(str(values[0])):
            raise Fault(f"the tools cannot read {name}={values[0]!r} as a time or period")
    pointless = {
        name: [1 if POINTER.fullmatch(str(value)) else value for value in values]
        for name, values in call.arguments.items()
    }
    try:
        MODELS[call.name].model_validate(Call(call.name, pointless).for_tool())
    except ValidationError as error:
        for problem in error.errors():
            name = str(problem["loc"][0]) if problem["loc"] else ""
            parameter = SIGNATURES[call.name].get(name)
            if problem["type"] != "missing" or (parameter and parameter.choices):  # code asks for the others
                raise Fault(f"{call.name} refuses `{name}`: {problem['msg']}") from None


def _shown(name: str, parameter: Parameter) -> str:
    kind = "|".join(parameter.choices) or parameter.type.__name__
    return f"{name}: {f'[{kind}]' if parameter.many else kind}"


def reference() -> Iterator[str]:
    conditions = {
        name: each for name, each in SIGNATURES["list_posts"].items() if name in Filters.model_fields
    }
    yield f"CONDITIONS: {', '.join(_shown(*each) for each in conditions.items())}\n"
    for call, signature in SIGNATURES.items():
        selects = issubclass(MODELS[call], Filters)
        fields = MODELS[call].model_fields
        own = [name for name in signature if name in fields and not (selects and name in conditions)]
        shown = [_shown(name, signature[name]) for name in own] + ["CONDITIONS"] * selects
        yield f"{call}({', '.join(shown)})"
        yield f"    {ASIDES[call][1] if call in ASIDES else TOOLS[call].description}"
        yield from (f"    {name}: {fields[name].description}" for name in own if fields[name].description)


if __name__ == "__main__":
    if sys.argv[1:] == ["--calls"]:
        print(*reference(), sep="\n")
    else:
        found = list(faults([Path(name) for name in sys.argv[1:]] or examples.files()))
        print(*found, f"{len(found)} faults.", sep="\n")
        sys.exit(bool(found))
