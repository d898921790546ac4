"""A filter's fields as plain facts, from which its other forms are made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError

Named = Literal["person", "tag", "post", "link"]


@dataclass(frozen=True)
class Offered:
    """Annotates a field that is not offered everywhere under its own name, or that names something."""

    tool: str | bool = True  # its name among a tool's arguments, or whether it is one
    common: bool = False  # every tool lists it. Only `list_posts` lists the rest, to keep the prompt short.
    console: bool = True
    names: Named | None = None  # tools look such a value up, and the console gives it a menu


@dataclass(frozen=True)
class Described:
    name: str
    annotation: Any
    label: str
    hint: str
    argument: str | None
    is_common: bool
    in_console: bool
    names: Named | None
    many: bool
    type: type  # of the value, or of each
    choices: tuple[str, ...]

    @property
    def takes_zero(self) -> bool:
        """Whether 0 is one of its values, as for a number of words and not for an id."""
        try:
            return self.type is int and TypeAdapter(self.annotation).validate_python(0) == 0
        except ValidationError:
            return False


def described(model: type[BaseModel]) -> dict[str, Described]:
    found = {}
    for name, field in model.model_fields.items():
        offered = next((mark for mark in field.metadata if isinstance(mark, Offered)), Offered())
        parts = list(_parts(field.annotation))
        found[name] = Described(
            name=name,
            annotation=field.annotation,
            label=field.title or name.replace("_", " ").capitalize(),
            hint=field.description or "",
            argument=offered.tool if isinstance(offered.tool, str) else name if offered.tool else None,
            is_common=offered.common,
            in_console=offered.console,
            names=offered.names,
            many=list in parts,
            type=next((part for part in (bool, int) if part in parts), str),
            choices=tuple(part for part in parts if isinstance(part, str)),
        )
    return found


def _parts(annotation: Any) -> Iterator[Any]:
    """The types and literal values inside an annotation."""
    origin, inside = get_origin(annotation), get_args(annotation)
    yield origin or annotation
    for part in inside[:1] if origin is Annotated else inside:
        yield from _parts(part)
