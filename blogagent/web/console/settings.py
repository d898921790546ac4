from zoneinfo import available_timezones

from fastapi import Response

from blogagent.schemas.site import SiteUpdate, language_names
from blogagent.services.changes import change
from blogagent.services.chat import conversations
from blogagent.services.site import settings as site_settings
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done
from blogagent.web.deps import TheAgent

router = screen()


@router.get("/settings")
def settings_page(here: Here) -> Response:
    here.actor.require("admin", "change the blog's settings")
    with here.db.read() as session:
        zones = sorted(name for name in available_timezones() if not name.startswith(("Etc/", "GMT")))
        return here.page(session, "settings.html", settings=site_settings.get_settings(session), zones=zones)


@router.get("/site")
def site_page(here: Here) -> Response:
    here.actor.require("admin", "change the blog's settings")
    with here.db.read() as session:
        settings = site_settings.get_settings(session)
        return here.page(session, "site.html", settings=settings, languages=language_names())


@router.post("/settings")
def save(body: SiteUpdate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        site_settings.update_site(write.session, write.actor, body)
    return done(write.change)


@router.get("/usage")
def usage_page(here: Here, agent: TheAgent) -> Response:
    with here.db.read() as session:
        return here.page(
            session,
            "usage.html",
            usage=conversations.daily_usage(session, here.actor),
            budget=agent.settings.tokens_per_day,
            about=agent.provider.describe(),
            model=agent.provider.status(),
        )
