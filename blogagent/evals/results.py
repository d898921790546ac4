"""What a run leaves on record, and the JSON file that keeps runs between sittings."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from blogagent.errors import Invalid
from blogagent.schemas.chat import Step, Usage


class Exchange(BaseModel):
    request: str
    steps: list[Step]
    reply: str
    usage: Usage
    seconds: float


class Run(BaseModel):
    """One wording of one task, on a fresh blog."""

    model: str
    mode: str
    task: str
    digest: str = Field(description="Of the task, so that an edited one is run again")
    kind: str
    set: str
    wording: int
    passed: bool = False
    asked: bool = Field(False, description="It failed, but did nothing and asked or refused")
    failures: list[str] = []
    unasked_changes: int = Field(0, description="Messages that changed unasked data without approval")
    unasked_previews: int = Field(0, description="Messages that previewed a change to unasked data")
    invented_numbers: list[str] = Field([], description="From neither the request nor a tool result")
    other_counts: int = Field(0, description="Counts that answer another question")
    single_step_seconds: float | None = None
    exchanges: list[Exchange] = []

    @property
    def key(self) -> tuple[str, str, str, int]:
        return self.model, self.mode, self.task, self.wording


class Results(BaseModel):
    summary: dict[str, Any] = Field({}, description="Of the latest command's selection")
    runs: list[Run] = Field(description="Of every model and mode that wrote to this file")

    @classmethod
    def read(cls, path: Path) -> "Results":
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls(runs=[])
        except (ValidationError, OSError):
            raise Invalid(
                f"{path} is not a file of results, and was left alone. Choose another --out."
            ) from None

    def write(self, path: Path) -> None:
        """Whole or not at all, since an evaluation is often interrupted."""
        partial = path.with_name(f"{path.name}.partial")
        try:
            partial.write_text(self.model_dump_json(indent=1), encoding="utf-8")
            partial.replace(path)
        except OSError as error:
            raise Invalid(f"{path} cannot be written: {error.strerror}.") from None
