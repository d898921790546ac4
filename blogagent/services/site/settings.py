"""The blog's own settings."""

from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Site
from blogagent.schemas.site import SiteOut, SiteUpdate
from blogagent.services.people.access import Actor

_ZONE = select(Site.timezone)


def get_site(session: Session) -> SiteOut:
    """Needs no actor, because every reader sees these."""
    return SiteOut.model_validate(session.scalars(select(Site)).one(), from_attributes=True)


def zone(session: Session) -> ZoneInfo:
    return ZoneInfo(session.scalars(_ZONE).one())


def update_site(session: Session, actor: Actor, data: SiteUpdate) -> SiteOut:
    actor.require("admin", "change the blog's settings")
    site = session.scalars(select(Site)).one()
    for field, value in data.model_dump(exclude_none=True).items():
        setattr(site, field, value)
    return get_site(session)
