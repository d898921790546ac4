import csv
import io
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Query, Request, Response
from pydantic import field_validator

from blogagent.schemas.posts import Dimension, Stats
from blogagent.schemas.views import Views
from blogagent.services.posts import stats
from blogagent.web.api.selection import SelectionQuery
from blogagent.web.deps import Caller, Db

router = APIRouter(tags=["stats"])
Counts = TypeVar("Counts", bound=Stats | Views)


class StatsQuery(SelectionQuery):
    group_by: list[Dimension] = []  # noqa: RUF012
    format: Literal["json", "csv"] = "json"

    @field_validator("group_by", mode="before")
    @classmethod
    def _commas(cls, values: Any) -> Any:
        return [part for value in values for part in value.split(",")]


@router.get("/stats", response_model=Stats, responses={200: {"content": {"text/csv": {}}}})
def count_posts(
    query: Annotated[StatsQuery, Query()], request: Request, db: Db, caller: Caller
) -> Stats | Response:
    """Count posts, grouped by up to two things, with zeros included. As CSV with `format=csv`."""
    with db.read() as session:
        counts = stats.count_posts(session, caller, query.selection(), query.group_by)
    return as_asked(counts, query.format, request, "stats.csv")


def as_asked(counts: Counts, form: str, request: Request, file: str) -> Counts | Response:
    if form != "csv" and "text/csv" not in request.headers.get("accept", ""):
        return counts
    rows = [[*map(_as_text, group.keys), group.count] for group in counts.groups] or [[counts.total]]
    csv.writer(out := io.StringIO()).writerows([[*counts.group_by, "count"], *rows])
    return Response(
        out.getvalue(),
        headers={"Content-Disposition": f'attachment; filename="{file}"'},
        media_type="text/csv",
    )


def _as_text(cell: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
