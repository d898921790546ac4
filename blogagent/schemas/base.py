import re
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from blogagent import limits

T = TypeVar("T")
Id = Annotated[int, Field(ge=1, le=2**53 - 1)]
SeenVersion = Annotated[Id | None, Field(description="The version that you read; an old one is a conflict")]
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Input(BaseModel):
    """Refuses unknown fields, and text that a database cannot hold."""

    model_config = ConfigDict(extra="forbid")
    read_only: ClassVar[tuple[str, ...]] = ()  # ignored, so that what was read can be sent back

    @model_validator(mode="before")
    @classmethod
    def _without_read_only(cls, given: Any) -> Any:
        ignoring = cls.read_only and isinstance(given, dict)
        return (
            {name: value for name, value in given.items() if name not in cls.read_only} if ignoring else given
        )

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and (found := _UNSTORABLE.search(item)):
                what = "a NUL byte" if found[0] == "\x00" else "half of a surrogate pair"
                raise ValueError(f"contains {what}, which cannot be stored")
        return value


class Paging(Input):
    limit: int = Field(50, ge=1, le=limits.PAGE_SIZE)
    cursor: str | None = Field(None, max_length=80, description="`next` of the page before")


class Page(BaseModel, Generic[T]):
    items: list[T]
    total: int
    next: str | None


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def problems(error: ValidationError | Any) -> str:
    """Validation errors as one sentence that names each field and cause, and repeats no input."""
    found = []
    for item in error.errors()[:5]:
        place = ".".join(str(part) for part in item["loc"] if part not in ("body", "query"))
        cause = item["msg"].removeprefix("Value error, ")
        found.append(f"{place[:80]}: {cause}" if place else cause)
    return "; ".join(found)
