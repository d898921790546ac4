from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from blogagent.errors import Invalid
from blogagent.schemas.base import Id
from blogagent.schemas.views import Grouping, Views
from blogagent.services.readers.views import figures
from blogagent.web.api.counts_csv import as_asked
from blogagent.web.api.selection import SelectionQuery
from blogagent.web.deps import Caller, Db

router = APIRouter(tags=["stats"])


class ViewsQuery(SelectionQuery):
    post_id: Id | None = None
    period: str | None = Field(None, description='When they were read: "last month", "2025"')
    group_by: Grouping | None = None
    format: Literal["json", "csv"] = "json"


@router.get("/views", response_model=Views, responses={200: {"content": {"text/csv": {}}}})
def count_views(
    query: Annotated[ViewsQuery, Query()], request: Request, db: Db, caller: Caller
) -> Views | Response:
    """Count the views of the posts and pages that you can see. As CSV with `format=csv`."""
    wanted = query.selection()
    if "kind" not in wanted.model_fields_set:
        wanted.kind = "any"
    if query.post_id:
        if wanted.ids is not None:
            raise Invalid("Give either `post_id` or `ids`.")
        wanted.ids = [query.post_id]
    with db.read() as session:
        views = figures.count_views(session, caller, wanted, query.group_by)
    return as_asked(views, query.format, request, "views.csv")
