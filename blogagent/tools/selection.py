"""The arguments with which a tool names a set of posts."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from blogagent.models import Kind, Status
from blogagent.schemas.posts import Selection
from blogagent.services import references
from blogagent.tools.base import Arguments, Call

Texts = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Filters(Arguments):
    """The system prompt explains these once, which is cheaper than in every tool that has them."""

    author: str | None = None
    status: Status | None = None
    tag: str | None = None
    untagged: bool = False
    text: str | None = None
    period: str | None = None
    kind: Kind | None = None

    def selection(self, call: Call, **more: Any) -> Selection:
        return Selection(
            author_id=call.user(self.author),
            status=self.status,
            tag=references.find_tag_name(call.session, call.actor, self.tag) if self.tag else None,
            untagged=self.untagged,
            q=self.text,
            period=self.period,
            **{"kind": self.kind or "post", **more},
        )


class Targets(Filters):
    posts: Texts | None = Field(None, max_length=200)

    @model_validator(mode="before")
    @classmethod
    def _none_is_not_all(cls, given: Any) -> Any:
        if given.get("posts") in ([], "") and not any(given.get(name) for name in Filters.model_fields):
            raise ValueError("`posts` is empty. Name some posts, or leave it out to mean all")
        return given

    def selection(self, call: Call, *, trashed: bool = False, **more: Any) -> Selection:
        if self.posts:
            more["ids"] = [
                references.find_post(call.session, call.actor, p, trashed=trashed) for p in self.posts
            ]
        return super().selection(call, **more)
