from fastapi import APIRouter, Response

from blogagent.schemas.site import SiteOut, SiteUpdate
from blogagent.services.changes import change
from blogagent.services.site import settings as site_settings
from blogagent.web.api.common import outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/settings", tags=["settings"])


@router.get("")
def get_settings(db: Db, _caller: Caller) -> SiteOut:
    with db.read() as session:
        return site_settings.get_site(session)


@router.patch("", response_model=SiteOut)
def update_settings(body: SiteUpdate, response: Response, db: Db, caller: Caller) -> SiteOut | Response:
    with change(db, caller) as write:
        settings = site_settings.update_site(write.session, caller, body)
    return outcome(write, response, settings)
