"""The blog's own settings."""

from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Site
from blogagent.schemas.site import SettingsOut, SiteOut, SiteUpdate
from blogagent.services.people.access import Actor
from blogagent.services.versions import check_version

_ZONE = select(Site.timezone)


def get_site(session: Session) -> SiteOut:
    """Needs no actor, because every reader sees these."""
    return SiteOut.model_validate(session.scalars(select(Site)).one(), from_attributes=True)


def get_settings(session: Session) -> SettingsOut:
    return SettingsOut.model_validate(session.scalars(select(Site)).one(), from_attributes=True)


def zone(session: Session) -> ZoneInfo:
    return ZoneInfo(session.scalars(_ZONE).one())


def update_site(session: Session, actor: Actor, data: SiteUpdate) -> SettingsOut:
    actor.require("admin", "change the blog's settings")
    site = session.scalars(select(Site)).one()
    check_version(site, data.version, "The blog")
    for field, value in data.model_dump(exclude={"version"}, exclude_none=True).items():
        setattr(site, field, value)
    return get_settings(session)
