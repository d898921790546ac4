"""What a tool is, and how one call runs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import getdoc, signature
from typing import Any, ClassVar

from pydantic import ConfigDict, ValidationError, model_validator
from sqlalchemy.orm import Session

from blogagent import traces
from blogagent.db import Database
from blogagent.errors import BlogError, Forbidden
from blogagent.schemas.base import Input, problems
from blogagent.schemas.changes import ChangeOut
from blogagent.schemas.pace import HOSTED, Pace
from blogagent.services import changes, references
from blogagent.services.people.access import Actor, current
from blogagent.tools.receipts import for_model, receipt

LONGEST_RESULT = 8000
_FILLER = 3  # so many blank arguments in one call are not meant


class Arguments(Input):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    clearable: ClassVar[tuple[str, ...]] = ()  # text that an empty string removes
    telling: ClassVar[tuple[str, ...]] = ()  # arguments that would select more if 0 or [] were dropped
    unlisted: ClassVar[tuple[str, ...]] = ()  # taken, but left out of the schema

    @model_validator(mode="before")
    @classmethod
    def _as_models_send_them(cls, given: Any) -> Any:
        """Models fill unused options with nulls, empty strings and zeros, and write 3 as 3.0."""
        if not isinstance(given, dict):
            return given
        required = {name for name, field in cls.model_fields.items() if field.is_required()}
        said = {
            k: _whole(v) for k, v in given.items() if v or v is False or (k in required and v is not None)
        }
        if not _has_filler(given):
            said |= {name: _whole(given[name]) for name in cls._telling_blanks(given)}
        if said.keys() <= required:  # beside another edit, an empty string is only filler
            said |= {name: "" for name in cls.clearable if given.get(name) == ""}
        return said

    @classmethod
    def ignored(cls, given: dict[str, Any]) -> list[str]:
        """What was taken for filler, though it might have been meant to narrow the selection."""
        return cls._telling_blanks(given) if _has_filler(given) else []

    @classmethod
    def _telling_blanks(cls, given: dict[str, Any]) -> list[str]:
        return [name for name in cls.telling if given.get(name) in (0, [])]


def _has_filler(given: dict[str, Any]) -> bool:
    return sum(value in ("", 0, []) for value in given.values()) >= _FILLER


def _whole(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_whole, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass
class Result:
    text: str = ""  # what the model reads
    receipt: str = ""  # Markdown that the reply carries, whatever the model goes on to say
    data: dict[str, Any] | None = None
    exposes: bool = False  # `text` holds something that someone else wrote
    change: ChangeOut | None = None
    ok: bool = True
    caption: str = ""  # a list's total, which the reply carries if the model words the list itself
    remark: str = ""  # what the receipt says beyond the change itself
    selected: str = ""  # the posts that a write was asked for, in words
    aside: str = ""  # what only the model is told, after the rest


@dataclass
class Call:
    """What a tool works with. The actor comes from the credential, never from an argument."""

    db: Database
    session: Session
    actor: Actor
    write: changes.Write | None = None
    pace: Pace = HOSTED  # of the model that a job would call

    def user(self, reference: str | None) -> int | None:
        return references.find_user(self.session, self.actor, reference) if reference else None


@dataclass(frozen=True)
class Tool:
    """A function of a `Call` and typed arguments. Its docstring is what the model is told."""

    function: Callable[[Call, Any], Result]
    writes: bool = False
    side_effects: bool = False  # it stores something that is not a change, so it is not read-only either
    destructive: bool = False
    chat_only: bool = False  # it needs a conversation to answer in, so MCP does not serve it

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((getdoc(self.function) or "").split())

    @cached_property
    def arguments(self) -> type[Arguments]:
        annotation: type[Arguments] = list(signature(self.function).parameters.values())[1].annotation
        return annotation

    @cached_property
    def schema(self) -> dict[str, Any]:
        """Only types, choices and descriptions: Gemini drops the rest, and every token is paid for."""
        full = self.arguments.model_json_schema()
        return _object(full, full.get("$defs", {}), self.arguments.unlisted)

    def run(self, db: Database, actor: Actor, given: dict[str, Any], pace: Pace = HOSTED) -> Result:
        """One call, in a transaction of its own. A refusal comes back as a result that names the cause."""
        with traces.span("execute_tool", self.name) as span:
            if not (result := self._run(db, actor, given, pace)).ok:
                traces.failed(span, "refused")
                result.receipt = f"Not done. {result.text}" if self.writes else ""
            return result

    def _run(self, db: Database, actor: Actor, given: dict[str, Any], pace: Pace) -> Result:
        try:
            arguments = self.arguments.model_validate(given)
            if actor.channel == "routine" and self.side_effects and self.destructive:
                raise Forbidden("A routine cannot do that, since it would not wait in Review.")
            if self.writes:
                result = self._write(db, actor, arguments, pace)
            else:
                with db.read() as session:
                    result = self.function(Call(db, session, current(session, actor)), arguments)
        except ValidationError as error:
            return Result(f"{problems(error)}.", ok=False)
        except BlogError as error:
            return Result(str(error), ok=False)
        result.text = result.text[:LONGEST_RESULT]
        if ignored := self.arguments.ignored(given):
            result.aside = (
                f"\n[Ignored as blank: {', '.join(ignored)}. If one is meant, send no other blanks.]"
            )
        return result

    def _write(
        self, db: Database, actor: Actor, arguments: Arguments, pace: Pace, extends: tuple[int, ...] = ()
    ) -> Result:
        try:
            write, result = changes.bulk_change(
                db,
                actor,
                lambda w: self.function(Call(db, w.session, w.actor, w, pace), arguments),
                extends=extends,
            )
        except changes.Overlap as overlap:
            return self._write(db, actor, arguments, pace, (*extends, overlap.change_id))
        remark = " ".join(filter(None, [write.record.remark, result.text]))
        if write.change is None:
            remark = remark or "Nothing changed: it was already so."
        if result.selected:
            remark = f"{remark} Selected: {result.selected}.".strip()
        if write.change is None:
            result.text = result.receipt = remark
            return result
        result.change, result.remark = write.change, remark
        result.text = f"{for_model(write.change)} {remark}".strip()
        result.receipt = receipt(write.preview or write.change, remark, actor.channel)
        result.data = {
            **write.touched,
            **(result.data or {}),
            **({"replaces": list(extends)} if extends else {}),
        }
        return result


def _object(full: dict[str, Any], models: dict[str, Any], unlisted: tuple[str, ...] = ()) -> dict[str, Any]:
    listed = {
        name: _bare(field, models) for name, field in full["properties"].items() if name not in unlisted
    }
    return {"type": "object", "properties": listed, "required": full.get("required", [])}


def _bare(field: dict[str, Any], models: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in field:  # written out, since Gemini takes no references
        return _object(models[field["$ref"].rpartition("/")[2]], models)
    typed = next((option for option in field.get("anyOf", []) if option["type"] != "null"), {}) | field
    bare = {key: typed[key] for key in ("type", "enum", "description") if key in typed}
    return bare | ({"items": _bare(typed["items"], models)} if "items" in typed else {})
