from typing import Annotated

from fastapi import APIRouter, Query, Response

from blogagent.schemas.base import Page
from blogagent.schemas.redirects import RedirectCreate, RedirectOut, RedirectPath, RedirectQuery
from blogagent.services.changes import change
from blogagent.services.site import redirects
from blogagent.web.api.common import outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/redirects", tags=["redirects"])


@router.get("")
def list_redirects(query: Annotated[RedirectQuery, Query()], db: Db, caller: Caller) -> Page[RedirectOut]:
    """Those that were added, then posts' earlier addresses."""
    with db.read() as session:
        return redirects.list_redirects(session, caller, query)


@router.post("", status_code=201, response_model=RedirectOut)
def add_redirect(body: RedirectCreate, response: Response, db: Db, caller: Caller) -> RedirectOut | Response:
    with change(db, caller) as write:
        added = redirects.add_redirect(write.session, write.actor, body.path, body.target)
    return outcome(write, response, added)


@router.delete("", status_code=204)
def remove_redirect(
    query: Annotated[RedirectPath, Query()], response: Response, db: Db, caller: Caller
) -> None:
    with change(db, caller) as write:
        redirects.remove_redirect(write.session, write.actor, query.path)
    outcome(write, response, None)
