from fastapi import APIRouter, Response

from blogagent.schemas.site import SettingsOut, SiteUpdate
from blogagent.services.changes import change
from blogagent.services.site import settings as site_settings
from blogagent.web.api.common import outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/settings", tags=["settings"])


@router.get("")
def get_settings(db: Db, _caller: Caller) -> SettingsOut:
    with db.read() as session:
        return site_settings.get_settings(session)


@router.patch("", response_model=SettingsOut)
def update_settings(body: SiteUpdate, response: Response, db: Db, caller: Caller) -> SettingsOut | Response:
    with change(db, caller) as write:
        settings = site_settings.update_site(write.session, caller, body)
    return outcome(write, response, settings)
