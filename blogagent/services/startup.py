"""Opening a blog, and founding it on first start."""

import logging
from zoneinfo import available_timezones

from tzlocal import get_localzone_name

from blogagent.db import Database
from blogagent.models import OWNER_ID, Site, User
from blogagent.services.changes import catch_up, declare
from blogagent.services.changes.record import founding
from blogagent.services.chat.tables import Notes, ResearchPlans, Routines
from blogagent.services.mail import setup as mail_setup
from blogagent.services.people.access import Actor
from blogagent.services.people.tables import Users
from blogagent.services.posts import backlog, search
from blogagent.services.posts.passages import indexing
from blogagent.services.posts.passages.attached import attach
from blogagent.services.posts.tables import Posts, Tags
from blogagent.services.readers.comments.tables import Comments
from blogagent.services.readers.mailings.tables import Mailings
from blogagent.services.readers.tables import Subscribers
from blogagent.services.readers.views import spans
from blogagent.services.rows import exists
from blogagent.services.site import tables as site
from blogagent.services.upkeep.job_requests import JobRequests
from blogagent.settings import Settings

_WORTH_TELLING = 2000  # posts, which take some seconds


def open_blog(settings: Settings) -> Database:
    declare(
        Users(),
        Posts(),
        Tags(),
        site.Settings(),
        site.Redirects(),
        site.Images(),
        Subscribers(),
        Comments(),
        Notes(),
        ResearchPlans(),
        Routines(),
        JobRequests(),
        Mailings(),
    )
    db = Database(settings.database_url)
    attach(db.engine, settings)
    mail_setup.attach(db.engine, settings)
    try:
        db.migrate()
        if not _is_founded(db):
            _found(db, settings.timezone or get_localzone_name())
        _begin_counting(db)
        _index(db)
    except BaseException:
        db.close()
        raise
    return db


def resume_indexing(db: Database) -> None:
    with db.read() as session:
        if not indexing.is_behind(session):
            return
    with db.write() as session:
        indexing.resume(session)


def _is_founded(db: Database) -> bool:
    with db.read() as session:
        return exists(session, Site)


def _index(db: Database) -> None:
    """After an upgrade, or a large change that was cut short. An interrupted start keeps its work."""
    with db.read() as session:
        is_current = search.is_current(session)
    if not is_current:
        with db.write() as session:
            backlog.follow(session)
    with db.read() as session:
        if (number := backlog.size(session)) > _WORTH_TELLING:
            logging.getLogger(__name__).warning("indexing %d posts, once", number)
    catch_up(db)


def _begin_counting(db: Database) -> None:
    with db.read() as session:
        if not spans.is_behind(session):
            return
    with db.write() as session:
        spans.follow_setting(session)


def _found(db: Database, timezone: str | None) -> None:
    with db.write() as session:
        if not exists(session, Site):  # another process may have come first
            with founding(session, Actor(OWNER_ID, "Owner", "owner", "command")):
                session.add(User(name="Owner", slug="owner", role="owner"))
                session.add(Site(timezone=timezone if timezone in available_timezones() else "UTC"))
