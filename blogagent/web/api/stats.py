from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BeforeValidator

from blogagent.schemas.posts import Dimension, Stats
from blogagent.services.posts import stats
from blogagent.web.api.counts_csv import as_asked
from blogagent.web.api.selection import SelectionQuery, split_commas
from blogagent.web.deps import Caller, Db

router = APIRouter(tags=["stats"])


class StatsQuery(SelectionQuery):
    group_by: Annotated[list[Dimension], BeforeValidator(split_commas)] = []  # noqa: RUF012
    format: Literal["json", "csv"] = "json"


@router.get("/stats", response_model=Stats, responses={200: {"content": {"text/csv": {}}}})
def count_posts(
    query: Annotated[StatsQuery, Query()], request: Request, db: Db, caller: Caller
) -> Stats | Response:
    """Count posts, grouped by up to two things, with zeros included. As CSV with `format=csv`."""
    with db.read() as session:
        counts = stats.count_posts(session, caller, query.selection(), query.group_by)
    return as_asked(counts, query.format, request, "stats.csv")
