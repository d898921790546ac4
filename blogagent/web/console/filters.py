"""A list's filters, read from its address and drawn from the fields that it can be filtered by."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from starlette.datastructures import QueryParams

from blogagent.schemas.fields import Described


@dataclass(frozen=True)
class Control:
    name: str
    field: Described
    values: list[str]


def typed(query: QueryParams, fields: Mapping[str, Described], prefix: str = "") -> dict[str, Any]:
    """What was filled in, by field."""
    found = {name: _values(query, prefix + name) for name in fields}
    return {name: values if fields[name].many else values[-1] for name, values in found.items() if values}


def controls(
    query: QueryParams, fields: Mapping[str, Described], prefix: str = "", apart_from: Collection[str] = ()
) -> Iterator[Control]:
    """A field that usually has no control gets one if the address uses it, so that it can be cleared."""
    for name, field in fields.items():
        values = _values(query, prefix + name)
        if name not in apart_from and (field.in_console or values):
            yield Control(prefix + name, field, values)


def _values(query: QueryParams, name: str) -> list[str]:
    return list(dict.fromkeys(value.strip() for value in query.getlist(name) if value.strip()))
