from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import HTMLResponse

from blogagent.schemas.base import Paging
from blogagent.schemas.mailings import MailingQuery, TestMail
from blogagent.services import changes
from blogagent.services.mail import outbox, setup, trials
from blogagent.services.people import users
from blogagent.services.readers.mailings import asking, letter, listing
from blogagent.services.site.settings import get_site
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done

router = screen()
# Mail has inline styles, which the console forbids. As in every preview, nothing loads from other sites.
_LETTER_POLICY = (
    "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src 'self'; frame-ancestors 'self'"
)


@router.get("/mail")
def mail_page(here: Here) -> Response:
    here.actor.require("admin", "see the settings for mail")
    with here.db.read() as session:
        return here.page(
            session,
            "mail.html",
            setup=setup.current(session) if setup.has_server(session) else None,
            off=setup.why_off(session),
            email=users.user_row(session, here.actor.id).email,
            waiting=outbox.size(session),
        )


@router.post("/mail/test")
def send_test(body: TestMail, here: Here) -> Outcome:
    with here.db.read() as session:
        trial = trials.of_server(session, here.actor, body.to)
    return done(trial.send())


@router.get("/mailings")
def mailings_page(query: Annotated[MailingQuery, Query()], here: Here) -> Response:
    with here.db.read() as session:
        found = listing.list_mailings(session, here.actor, query)
        return here.page(session, "mailings.html", mailings=found, off=setup.why_off(session))


@router.post("/posts/{post_id}/send")
def propose(post_id: RowId, here: Here) -> Outcome:
    with changes.change(here.db, here.actor) as write:
        asking.propose(write, post_id)
    assert write.preview
    return Outcome(location=f"/admin/mailings/{write.preview.rows[0].id}")


@router.get("/mailings/{mailing_id}")
def mailing_page(mailing_id: RowId, paging: Annotated[Paging, Query()], here: Here) -> Response:
    actor = here.actor
    with here.db.read() as session:
        mail = listing.get_letter(session, actor, mailing_id)
        change = changes.get_change(session, actor, listing.change_of(session, actor, mailing_id))
        mailing = listing.get_mailing(session, actor, mailing_id) if change.status == "applied" else None
        sees_readers = mailing and actor.is_at_least("admin")
        return here.page(
            session,
            "mailing.html",
            id=mailing_id,
            letter=mail,
            change=change,
            mailing=mailing,
            failures=sees_readers and listing.failed(session, actor, mailing_id, paging),
        )


@router.get("/mailings/{mailing_id}/letter")
def letter_page(mailing_id: RowId, here: Here) -> Response:
    with here.db.read() as session:
        html = letter.with_link(listing.get_letter(session, here.actor, mailing_id), "#").html
        html = html.replace(f' src="{get_site(session).address}/', ' src="/')  # the console may be elsewhere
    return HTMLResponse(html, headers={"Content-Security-Policy": _LETTER_POLICY})


@router.post("/mailings/{mailing_id}/test")
def send_sample(mailing_id: RowId, here: Here) -> Outcome:
    with here.db.read() as session:
        mail = letter.with_link(listing.get_letter(session, here.actor, mailing_id), setup.link(session, "/"))
        trial = trials.of_letter(session, here.actor, mail)
    return done(trial.send())


@router.post("/mailings/{mailing_id}/stop")
def stop(mailing_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        listing.stop_mailing(session, here.actor, mailing_id)
    return done(f"Stopped mailing {mailing_id}.")
