"""Tools that give many posts each an edit of its own, in one preview."""

from typing import Any, Self

from pydantic import Field, ModelWrapValidatorHandler, ValidationError, model_validator

from blogagent import limits
from blogagent.errors import BlogError, Invalid
from blogagent.schemas.base import problems
from blogagent.schemas.posts import PostUpdate, Replace
from blogagent.schemas.rework import Rework, TaskName
from blogagent.schemas.selection import Selection
from blogagent.services.posts import bulk, posts
from blogagent.services.posts.rework import planning
from blogagent.tools.base import Arguments, Call, Result, Tool
from blogagent.tools.posts import OnePost
from blogagent.tools.selection import Targets, Texts


class Reworking(Targets):
    task: TaskName
    instruction: str = Field("", description="To translate: the language")


class Edit(OnePost):
    clearable = ("excerpt",)

    title: str | None = Field(None, description="New title")
    excerpt: str | None = None
    cover_alt: str | None = None
    tags: Texts | None = Field(None, description="All its tags")
    find: str | None = None
    replace: str | None = None
    content: str | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _replaced_by_nothing(cls, given: Any, read: ModelWrapValidatorHandler[Self]) -> Self:
        """Elsewhere an empty string is filler."""
        edit = read(given)
        if edit.find and isinstance(given, dict) and given.get("replace") == "":
            edit.replace = ""
        return edit


class Edits(Arguments):
    edits: list[Edit] = Field(min_length=1, max_length=limits.EDITS)


def rework_posts(call: Call, given: Reworking) -> Result:
    """Start a job in which a model reads each selected post and does the task. Don't read them yourself."""
    assert call.write
    data = Rework(task=given.task, instruction=given.instruction, posts=given.selection(call))
    return Result(planning.ask(call.write, data, call.pace))


def edit_posts(call: Call, given: Edits) -> Result:
    """Make many different edits that you have written, as one preview."""
    assert call.write
    call.write.wait_because("it is a batch of a model's edits")
    call.write.record.divisible = True
    for number, edit in enumerate(given.edits, 1):
        try:
            _make(call, edit)
        except (BlogError, ValidationError) as error:
            cause = f"{problems(error)}." if isinstance(error, ValidationError) else error
            raise Invalid(f"Edit {number}: {cause} None of the edits was made.") from None
    return Result()


def _make(call: Call, edit: Edit) -> None:
    post_id = edit.id(call)
    fields = edit.model_dump(exclude={"post", "find", "replace"}, exclude_none=True)
    if (edit.find is None) != (edit.replace is None):
        raise Invalid("`find` and `replace` go together.")
    if not (fields or edit.find):
        raise Invalid("It names nothing to change.")
    posts.update_post(call.session, call.actor, post_id, PostUpdate(**fields))
    if edit.find:
        data = Replace(posts=Selection(ids=[post_id]), find=edit.find, replace=edit.replace or "")
        bulk.replace_text(call.session, call.actor, data)


TOOLS = [Tool(f, writes=True, destructive=True) for f in (rework_posts, edit_posts)]
