"""A set of posts. A new condition is a field here and a function in `services/posts/conditions.py`.

Queries, tool arguments, the prompt, the console's filters and the reference are made from these fields.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from blogagent.models import Kind, Role, Status
from blogagent.schemas.base import Id, Input, as_list
from blogagent.schemas.fields import Offered, described

MOST_EXCLUSIONS = 20

Words = Annotated[str, StringConstraints(max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Address = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Order = Literal["newest", "oldest", "longest", "shortest", "most_read", "relevance"]
Lack = Literal["excerpt", "cover", "alt"]

# An empty list could be read as all or as none, so it is refused.
_SOME = Field(min_length=1, max_length=100)
People = Annotated[list[Id], _SOME, BeforeValidator(as_list)]
Tags = Annotated[list[Text], _SOME, BeforeValidator(as_list)]
Lacks = Annotated[list[Lack], _SOME, BeforeValidator(as_list)]


class Selection(Input):
    """A set of posts: those that meet every condition. The trash is left out unless it is asked for."""

    ids: Annotated[
        Annotated[list[Id], Field(max_length=1000)] | None,
        Offered(tool="posts", common=True, names="post", console=False),
    ] = Field(None, description="particular ones")
    kind: Literal[Kind, "any"] = "post"
    status: Annotated[Status | None, Offered(common=True)] = None
    author_id: Annotated[Id | None, Offered(tool="author", common=True, names="person", console=False)] = None
    author_ids: Annotated[People | None, Offered(tool="authors", names="person")] = Field(
        None, title="Main author", description="any of"
    )
    byline_id: Annotated[Id | None, Offered(tool=False, names="person", console=False)] = Field(
        None, description="as the main author or a co-author"
    )
    byline_ids: Annotated[People | None, Offered(tool=False, names="person")] = Field(
        None, title="Author or co-author", description="any of"
    )
    role: Role | None = Field(None, description="the main author's")
    tag: Annotated[Words | None, Offered(common=True, names="tag", console=False)] = None
    tags: Annotated[Tags | None, Offered(names="tag")] = Field(None, description="any of")
    all_tags: Annotated[Tags | None, Offered(names="tag")] = Field(None, title="All of these tags")
    untagged: bool = False
    q: Annotated[Words | None, Offered(tool="text", common=True)] = Field(
        None, title="Text", description='words, "a phrase", OR, -word'
    )
    title: Text | None = Field(None, description="contains")
    min_words: Count | None = Field(None, title="Fewest words")
    max_words: Count | None = Field(None, title="Most words")
    missing: Lacks | None = Field(None, description="any of")
    links_to: Annotated[Address | None, Offered(names="link")] = Field(
        None, description="a site, address or post"
    )
    period: Annotated[Words | None, Offered(common=True)] = Field(
        None, description='"2025", "last month", "March to May", "before 2020"'
    )
    since: Annotated[Words | None, Offered(tool=False, console=False)] = Field(
        None, description="from the start of this day, month or year"
    )
    until: Annotated[Words | None, Offered(tool=False, console=False)] = Field(
        None, description="to the end of this day, month or year"
    )

    order: Order | None = None
    limit: Annotated[int, Field(ge=1, le=10**9)] | None = Field(None, description="the first so many")
    exclude: list["Exclusion"] = Field(
        default_factory=list, description="A selection to leave out, or a list of them"
    )

    @field_validator("exclude", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return [] if given is None else as_list(given)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.max_words is not None and (self.min_words or 0) > self.max_words:
            raise ValueError("`min_words` is more than `max_words`")
        if len(self.exclusions()) > MOST_EXCLUSIONS or self._depth() > 3:
            raise ValueError(f"a selection takes at most {MOST_EXCLUSIONS} exclusions, three deep")
        return self

    def given(self) -> dict[str, Any]:
        """The fields that say something, but for `exclude`. Zero and an empty list of ids do."""
        values = {name: getattr(self, name) for name in FIELDS}
        return {name: v for name, v in values.items() if v not in (None, "") and v is not False}

    @property
    def is_about_length(self) -> bool:
        return self.order in ("longest", "shortest") or (self.min_words, self.max_words) != (None, None)

    def exclusions(self) -> list["Exclusion"]:
        """At any depth."""
        return [each for excluded in self.exclude for each in (excluded, *excluded.exclusions())]

    def _depth(self) -> int:
        return max((excluded._depth() + 1 for excluded in self.exclude), default=0)


class Exclusion(Selection):
    """What to leave out of a selection. Its `order` and `limit` count among the posts selected."""

    kind: Literal[Kind, "any"] = "any"

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.kind == "any" and not self.exclude and self.given().keys() <= {"kind", "order"}:
            raise ValueError("an exclusion needs a condition, or it would leave out every post")
        return self


Selection.model_rebuild()
FIELDS = {name: field for name, field in described(Selection).items() if name != "exclude"}
