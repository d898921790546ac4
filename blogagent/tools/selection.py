"""The flat arguments with which a tool names a set of posts, and the words that explain them.

Both are made from the fields of `Selection`.
"""

import re
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, create_model, model_validator

from blogagent.errors import Invalid
from blogagent.schemas.base import as_list
from blogagent.schemas.fields import Described
from blogagent.schemas.selection import FIELDS, MOST_EXCLUSIONS, Selection
from blogagent.services import references
from blogagent.services.posts.linking import is_address
from blogagent.text import listed
from blogagent.tools.base import Arguments, Call

Texts = Annotated[list[str], BeforeValidator(as_list)]

ARGUMENTS = {field.argument: field for field in FIELDS.values() if field.argument}
GUIDE = (
    "Tools select posts by: "
    + ", ".join(f"{name} ({field.hint})" if field.hint else name for name, field in ARGUMENTS.items())
    + '. All must hold; none means all posts. Give those that a tool lacks in where: ["tags: a, b", '
    '"limit: 3"]. Each entry of exclude drops posts: ["tag: news", "author: Ada; period: 2020"].'
)
_WITH_COAUTHORS = {"author_id": "byline_id", "author_ids": "byline_ids"}
_NEXT_CONDITION = re.compile(r";\s*(?=\w+\s*(?:[:=;]|$))")


def _argument(field: Described) -> Any:
    """Without its description: `GUIDE` gives that once, which is cheaper than in every tool."""
    if not field.names:
        return field.annotation | None, None
    return (Annotated[Texts, Field(max_length=200)] if field.many else str) | None, None


def _conditions_in(*entries: Any) -> Any:
    """Reads "authors: Ada, Bo; period: 2020"."""
    if len(entries) == 1 and isinstance(entries[0], dict):
        return entries[0]
    found: dict[str, Any] = {}
    for part in (part for entry in entries for part in _NEXT_CONDITION.split(str(entry).strip())):
        name, *rest = (piece.strip() for piece in re.split("[:=]", part, maxsplit=1))
        field = ARGUMENTS.get(name)
        if field is None or not (any(rest) or field.type is bool):
            names = listed(list(ARGUMENTS), most=50, last="or")
            raise ValueError(f'write it like "tag: news", starting with {names}')
        if field.names == "post":  # titles often hold commas, so each takes a "posts:" of its own
            found[name] = [*found.get(name, ()), *rest]
        elif name in found:
            raise ValueError(
                f'{name} stands twice. For several, write "tags: a, b", "all_tags: a, b" or such'
            )
        elif field.many:
            found[name] = [item.strip() for item in rest[0].split(",")]
        else:
            found[name] = rest[0] if rest else True
    return found


if TYPE_CHECKING:

    class _Generated(Arguments): ...

else:
    _Generated = create_model(
        "_Generated", __base__=Arguments, **{name: _argument(field) for name, field in ARGUMENTS.items()}
    )


class _Conditions(_Generated):
    telling = tuple(name for name, field in ARGUMENTS.items() if field.many or field.takes_zero)

    def conditions(self, call: Call, *, coauthors: bool, trashed: bool) -> dict[str, Any]:
        found = {}
        for name, field in ARGUMENTS.items():
            if (value := getattr(self, name)) is None:
                continue
            if value == []:
                raise Invalid(f"`{name}` is empty. Name some, or leave it out.")
            each = [_looked_up(call, field, item, trashed) for item in as_list(value)]
            key = _WITH_COAUTHORS.get(field.name, field.name) if coauthors else field.name
            found[key] = each if field.many else each[0]
        return found


class Filters(_Conditions):
    unlisted: ClassVar[tuple[str, ...]] = ("where",)

    where: Texts | None = None
    exclude: Annotated[
        list[
            Annotated[
                _Conditions, BeforeValidator(lambda entry: _conditions_in(entry), json_schema_input_type=str)
            ]
        ],
        Field(max_length=MOST_EXCLUSIONS),
        BeforeValidator(as_list),
    ] = []  # noqa: RUF012

    @model_validator(mode="before")
    @classmethod
    def _with_where(cls, given: Any) -> Any:
        more = _conditions_in(*as_list(given["where"])) if given.get("where") else {}
        if twice := [name for name in more if given.get(name)]:
            raise ValueError(f"{twice[0]} stands both in `where` and beside it")
        return {**given, **more, "where": None}

    def selection(
        self, call: Call, *, kind: str = "post", coauthors: bool = False, trashed: bool = False
    ) -> Selection:
        """`kind` is the default. To leave out a person's posts always leaves out those that they co-wrote."""
        exclude = [each.conditions(call, coauthors=True, trashed=trashed) for each in self.exclude]
        wanted = self.conditions(call, coauthors=coauthors, trashed=trashed)
        return Selection.model_validate({"kind": kind, **wanted, "exclude": exclude})


class BriefFilters(Filters):
    """Lists only the common conditions. It takes the others by name too, and in `where`."""

    unlisted = tuple(name for name, field in ARGUMENTS.items() if not field.is_common)


class Targets(BriefFilters):
    """For a tool that changes posts."""

    telling = (*(name for name in Filters.telling if name != "posts"), "limit")  # `posts` has the rule below

    @model_validator(mode="before")
    @classmethod
    def _none_is_not_all(cls, given: Any) -> Any:
        """With no other condition, even filler may be a list that came out empty."""
        narrowing = sorted({*ARGUMENTS, "where"} - {"order", "limit", "kind"})
        empty = [name for name in narrowing if given.get(name) == []] + ["posts"] * (given.get("posts") == "")
        if empty and not any(given.get(name) for name in narrowing):
            raise ValueError(f"`{empty[0]}` is empty. Name some posts, or leave it out to mean all")
        return given


def _looked_up(call: Call, field: Described, value: Any, trashed: bool) -> Any:
    """An unknown name is an error: it would give a wrong zero, or an exclusion that spares nothing."""
    if field.names and not value.strip():
        raise Invalid(f"`{field.argument}` holds an empty name.")
    match field.names:
        case "person":
            return call.user(value)
        case "tag":
            return references.find_tag_name(call.session, call.actor, value)
        case "post":
            return references.find_post(call.session, call.actor, value, trashed=trashed)
        case "link" if not is_address(value.strip()):
            return str(references.find_post(call.session, call.actor, value))
    return value
