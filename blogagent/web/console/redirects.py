from fastapi import Response

from blogagent.schemas.redirects import RedirectCreate, RedirectQuery
from blogagent.services.changes import change
from blogagent.services.site import redirects
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done, filled

router = screen()


@router.get("/redirects")
def redirects_page(here: Here, q: str = "", cursor: str = "") -> Response:
    with here.db.read() as session:
        found = redirects.list_redirects(session, here.actor, filled(RedirectQuery, q=q, cursor=cursor))
        return here.page(session, "redirects.html", redirects=found)


@router.post("/redirects")
def add(body: RedirectCreate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        redirects.add_redirect(write.session, write.actor, body.path, body.target)
    return done(write.change)


@router.post("/redirects/remove")
def remove(body: RedirectCreate, here: Here) -> Outcome:
    """It names the target that the page showed, in place of a version."""
    with change(here.db, here.actor) as write:
        redirects.remove_redirect(write.session, write.actor, body.path, body.target)
    return done(write.change)
