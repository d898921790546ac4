"""A selection in a query string: its own fields, and `exclude.FIELD` or `exclude=JSON`."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, create_model, model_validator
from pydantic_core import from_json

from blogagent.schemas.base import Input, as_list
from blogagent.schemas.fields import Described
from blogagent.schemas.selection import FIELDS, Selection

EXCLUDE = "exclude."


def split_commas(values: Any) -> Any:
    return [part for value in values for part in value.split(",")] if isinstance(values, list) else values


def _parameter(field: Described) -> Any:
    kind = field.annotation | None
    if field.many:
        kind = Annotated[kind, BeforeValidator(split_commas)]
    return kind, Field(None, description=field.hint)


if TYPE_CHECKING:

    class _Generated(Input): ...

else:
    _Generated = create_model(
        "_Generated",
        __base__=Input,
        **{prefix + name: _parameter(field) for prefix in ("", EXCLUDE) for name, field in FIELDS.items()},
    )


class SelectionQuery(_Generated):
    exclude: list[str] = Field([], description="A selection to leave out, as JSON. It may be repeated.")

    @model_validator(mode="after")
    def _is_a_selection(self) -> "SelectionQuery":
        self.selection()
        return self

    def selection(self, **instead: Any) -> Selection:
        wanted, dotted = (
            {name: value for name in FIELDS if (value := getattr(self, prefix + name)) is not None}
            for prefix in ("", EXCLUDE)
        )
        exclude = [each for text in self.exclude for each in as_list(_json(text))]
        if dotted:
            exclude.append(dotted)
        return Selection.model_validate({**wanted, "exclude": exclude, **instead})


def _json(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError:
        raise ValueError('`exclude` takes JSON, such as {"tag": "news"}. Or use exclude.tag=news') from None
