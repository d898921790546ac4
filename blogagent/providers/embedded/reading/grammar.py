"""Having the model fill in a form, through a grammar that admits only the values on offer."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import permutations

from blogagent.providers.embedded.engine import Completion, defuse
from blogagent.providers.embedded.reading import examples
from blogagent.providers.embedded.reading.scene import Scene
from blogagent.providers.embedded.reading.words import unquoted

Slots = dict[str, list[str]]
# A hinted filter is usually meant, so the model must be about fifty times surer to end the form without it.
_RELUCTANT = {"logit_bias": [[">", -4]]}


@dataclass(frozen=True)
class Span:
    """Any run of the request's words at these places."""

    places: Collection[int]


@dataclass(frozen=True)
class Pattern:
    gbnf: str


Value = str | Span | Pattern
Option = Sequence[tuple[str, Value]]  # arguments that are taken together or not at all


@dataclass(frozen=True)
class Choice:
    options: Sequence[Option]
    required: bool = True
    most: int = 1

    @property
    def keys(self) -> set[str]:
        return {key for option in self.options for key, _ in option}

    @property
    def is_settled(self) -> bool:
        return (
            self.required
            and self.most == len(self.options) == 1
            and all(isinstance(v, str) for _, v in self.options[0])
        )


def one_of(key: str, values: Sequence[Value], *, required: bool = True, most: int = 1) -> list[Choice]:
    usable = [value for value in values if not isinstance(value, Span) or value.places]
    return [Choice([[(key, value)] for value in usable], required, most)] if usable else []


def each(key: str, values: Sequence[Value]) -> list[Choice]:
    return [Choice([[(key, value)]]) for value in values]


def flag(key: str, condition: object) -> list[Choice]:
    return each(key, ["yes"] if condition else [])


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def fill(
    scene: Scene, prompt: str, form: Sequence[Choice], complete: Callable[..., Completion], note: str = ""
) -> Slots:
    """What only one reading allows is written for the model. It writes the rest."""
    pairs = [(key, str(value)) for choice in form if choice.is_settled for key, value in choice.options[0]]
    if open_choices := [choice for choice in form if not choice.is_settled]:
        prefix = examples.prompts()[prompt]
        builder = _Builder(scene)
        request = "".join(builder.pieces).strip()
        given = "".join(f"{key}: {_shown(value)}\n" for key, value in pairs if f"\n{key}: " in prefix)
        grammar = builder.grammar(open_choices)
        hints = all(not c.required and isinstance(c.options[0][0][1], str) for c in open_choices)
        done = complete(
            f"> {request}{note}\n{given}",
            prefix=prefix,
            grammar=grammar,
            max_tokens=300,
            sampling=_RELUCTANT if hints else None,
        )
        lines = (line.partition(": ") for line in done.text.split("\n")[:-1])
        pairs += [(key, builder.original(value)) for key, _, value in lines]
    slots: Slots = {}
    for key, value in pairs:
        values = slots.setdefault(key, [])
        # In a list of people, each detail stands at the place of the name that it follows.
        values += [""] * (len(slots.get("name", ())) - 1 - len(values)) + [value]
    return slots


class _Builder:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        ends = [0, *(word.end for word in scene.words)]
        self.pieces = [
            " " * (word.start > end) + _shown(word.text) for word, end in zip(scene.words, ends, strict=False)
        ]
        self.rules: dict[str, str] = {}
        self.literals: dict[str, str] = {}

    def grammar(self, choices: Sequence[Choice]) -> str:
        parts = [
            f"({' | '.join(map(self._option, c.options))}){{{int(c.required)},{c.most}}}" for c in choices
        ]
        # Hints may come in any order, lest one be passed over.
        orders = [parts] if any(choice.required for choice in choices) else permutations(parts[:4])
        rules = {"root": f'({" | ".join(map(" ".join, orders))}) ">"', **self.rules}
        return "\n".join(f"{name} ::= {body}" for name, body in rules.items())

    def original(self, written: str) -> str:
        """The person's own text, of which the model saw and wrote a shortened form."""
        if written in self.literals:
            return self.literals[written]
        for first in range(len(self.pieces)):
            for end in range(first + 1, len(self.pieces) + 1):
                if "".join(self.pieces[first:end]).strip() == written:
                    return unquoted(self.scene.text(first, end))
        return written

    def _option(self, option: Option) -> str:
        return " ".join(f'"{key}: " {self._value(value)} "\\n"' for key, value in option)

    def _value(self, value: Value) -> str:
        if isinstance(value, Pattern):
            return f"({value.gbnf})"
        if isinstance(value, str):
            self.literals[_shown(value)] = value
            return literal(_shown(value))
        name = f"span{len(self.rules)}"
        for at in value.places:  # each rule is what may follow a word
            goes_on = at + 1 in value.places
            self.rules[f"{name}-{at}"] = (
                f"({literal(self.pieces[at + 1])} {name}-{at + 1})?" if goes_on else '""'
            )
        return f"({' | '.join(f'{literal(self.pieces[at].strip())} {name}-{at}' for at in value.places)})"


def _shown(text: str) -> str:
    """On one line, and a long quotation by its start alone, since every token costs time."""
    words = defuse("".join(c if c.isprintable() else " " for c in text[:400])).split()
    line = " ".join(words)
    return line if len(words) <= 12 and len(line) <= 100 else f"{' '.join(words[:8])[:80]}…{text[-1].strip()}"
