"""A signed-in person's request, and the two answers to one: a page and an outcome."""

import hmac
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ValidationError
from sqlalchemy.orm import Session

from blogagent.db import Database
from blogagent.errors import Conflict, Forbidden, Invalid
from blogagent.models import Tracked
from blogagent.schemas.base import Id, Input, Paging
from blogagent.schemas.changes import ChangeFilter, ChangeOut
from blogagent.schemas.wording import in_words
from blogagent.services import changes
from blogagent.services.chat import conversations
from blogagent.services.people import signin, users
from blogagent.services.people.access import Actor
from blogagent.services.posts.returned import returned_posts
from blogagent.services.readers.comments import finding as comments
from blogagent.services.site import settings as site_settings
from blogagent.services.upkeep import findings, jobs
from blogagent.web.console.rendering import render
from blogagent.web.deps import Db

COOKIE = "blogagent_session"
Model = TypeVar("Model", bound=BaseModel)


class Seen(Input):
    """The body of a button that acts on one row, with the version that the page showed."""

    version: Id | None = None

    def check(self, row: Tracked, name: str) -> None:
        if self.version not in (None, row.version):
            raise Conflict(
                f"{name} changed after this page showed it, so nothing was done. Look, and try again."
            )


class Outcome(BaseModel):
    """What the browser does after a write. Both pieces of text are HTML."""

    location: str | None = None  # where to go; without one, the page is refreshed in place
    toast: str | None = None
    dialog: str | None = None


@dataclass(frozen=True)
class Visit:
    request: Request
    db: Database
    actor: Actor
    csrf: str

    def page(self, session: Session, template: str, /, **values: Any) -> Response:
        waiting = changes.list_changes(
            session, self.actor, ChangeFilter(waiting_for_me=True), Paging(limit=1)
        )
        flagged = findings.list_findings(session, self.actor, Paging(limit=1))
        returned = returned_posts(session, self.actor)
        joined = users.user_row(session, self.actor.id).created_at
        frame = {
            "blog": site_settings.get_site(session),
            "csrf": self.csrf,
            "path": self.request.url.path,
            "query": self.request.query_params,
            "link": self._link,
            "to_review": waiting.total + flagged.total + len(returned),
            "comments_waiting": comments.waiting(session, self.actor),
            "returned": returned,
            # Names the typing that the browser holds. An id alone would be shared by blogs tried on one port.
            "writer": f"{self.actor.id}-{joined.timestamp()}",
            "recent": conversations.list_conversations(session, self.actor, Paging(limit=8)),
            "unread": conversations.unread(session, self.actor),
            "under_way": jobs.under_way(session, self.actor),
            "has_password": signin.has_password(session, self.actor.id),
        }
        return HTMLResponse(self.part(session, template, **frame, **values))

    def part(self, session: Session, template: str, /, **values: Any) -> str:
        return render(template, me=self.actor, zone=site_settings.zone(session), **values)

    def address(self, session: Session) -> str:
        """Where other people reach the blog."""
        seen = self.request.headers.get("origin") or str(self.request.base_url).rstrip("/")
        return site_settings.get_site(session).address or seen

    def _link(self, **changed: Any) -> str:
        """This page with some of its query changed, from its first row unless a cursor is given."""
        changed = {"cursor": None, **changed}
        kept = [
            (name, value) for name, value in self.request.query_params.multi_items() if name not in changed
        ]
        query = urlencode([(name, value) for name, value in (*kept, *changed.items()) if value])
        return f"{self.request.url.path}?{query}".rstrip("?")


def done(result: ChangeOut | str | None, location: str | None = None) -> Outcome:
    change, words = (result, "") if isinstance(result, ChangeOut) else (None, result or "Nothing changed.")
    return Outcome(location=location, toast=render("parts/toast.html", change=change, words=words))


def reveal(title: str, secret: str, advice: str) -> Outcome:
    return Outcome(dialog=render("parts/secret.html", title=title, secret=secret, advice=advice))


def filled(model: type[Model], **fields: Any) -> Model:
    """From a form or a query, in which a field that was left empty means nothing."""
    try:
        return model.model_validate({name: value for name, value in fields.items() if value})
    except ValidationError as error:
        raise Invalid(in_words(error)) from None


def _visit(request: Request, db: Db) -> Visit:
    secret = request.cookies.get(COOKIE, "")
    with db.read() as session:
        actor = signin.session_actor(session, secret)
    csrf = hmac.new(secret.encode(), b"csrf", "sha256").hexdigest()
    given = request.headers.get("x-csrf-token", "")
    if request.method != "GET" and not hmac.compare_digest(given.encode(), csrf.encode()):
        raise Forbidden("This page is from an earlier sign-in. Reload it and try again.")
    return Visit(request, db, actor, csrf)


def identify_visitor(request: Request) -> tuple[int, str]:
    return _visit(request, request.app.state.db).actor.id, request.cookies[COOKIE]


Here = Annotated[Visit, Depends(_visit)]
