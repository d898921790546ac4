"""The page for the public site's language and menu. It saves through the general settings' route."""

from fastapi import Response

from blogagent.schemas.site import language_names
from blogagent.services.site.settings import get_settings
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here

router = screen()


@router.get("/site")
def site_page(here: Here) -> Response:
    here.actor.require("admin", "change the blog's settings")
    with here.db.read() as session:
        return here.page(session, "site.html", settings=get_settings(session), languages=language_names())
