"""The comment form. It needs no script, cookie or token, so it can stand in a cached page."""

import re
from contextlib import suppress
from urllib.parse import parse_qsl

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from blogagent.errors import BlogError, Forbidden, Invalid, NotFound, TryLater, Unavailable
from blogagent.schemas.comments import Submission
from blogagent.schemas.wording import in_words
from blogagent.services.readers.comments import arrivals, threads
from blogagent.services.site.articles import Link
from blogagent.web.problems import status_of
from blogagent.web.site.pages import Visit
from blogagent.web.site.replies import Reply

_LOCK_SECONDS = 5  # a reader does not wait for an import
_UNKEPT = {"cache-control": "no-store"}
Fields = dict[str, str]


def form(visit: Visit) -> Reply:
    """Where a reply is written, and where a reader is thanked."""
    asked = dict(parse_qsl(visit.query))
    threads.open_post(visit.session, _number(asked, "post"))
    return Reply(
        _page(visit, {name: asked.get(name, "") for name in ("post", "parent")}, sent="sent" in asked)
    )


class _Receive:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        reply = await run_in_threadpool(_answer, request, await request.body())
        await reply.send(scope, send)


def _answer(request: Request, body: bytes) -> Reply:
    """A refusal shows the form again, with all that was typed."""
    fields: Fields = {}
    with suppress(ValueError):  # far more fields than the form has
        fields = dict(parse_qsl(body.decode(errors="replace"), max_num_fields=20))
    try:
        _take(request, fields)
    except BlogError as error:
        busy = isinstance(error, Unavailable)  # whose cause is for admins
        problem = "The blog is busy. Send it again in a minute." if busy else str(error)
        headers = {"retry-after": str(error.retry_after)} if isinstance(error, TryLater) else {}
        with request.app.state.db.read() as session:
            html = _page(Visit.of_form(session, request.app.state.theme, "/comment"), fields, problem=problem)
        return Reply(html, status=status_of(error), headers=_UNKEPT | headers)
    return Reply("", "text/plain", 303, {"location": f"/comment?post={_number(fields, 'post')}&sent=1"})


def _take(request: Request, fields: Fields) -> None:
    if fields.get("subject"):  # no person is shown this field, and a robot is told nothing
        return
    # Or another site could have each of its visitors send one, from their own address.
    if request.headers.get("sec-fetch-site") == "cross-site":
        raise Forbidden("This came from another site's page. If it is yours, send it again from here.")
    typed = {name: fields.get(name, "").strip() for name in Submission.model_fields}
    try:
        sent = Submission.model_validate({name: text for name, text in typed.items() if text})
    except ValidationError as error:
        raise Invalid(in_words(error)) from None
    client = request.client.host if request.client else ""
    comment = _number(fields, "post"), _number(fields, "parent") or None, sent, client
    with request.app.state.db.read() as session:
        is_new = arrivals.is_new(session, *comment)
    if is_new:
        with request.app.state.db.write(wait=_LOCK_SECONDS) as session:
            arrivals.receive(session, *comment)


def _page(visit: Visit, typed: Fields, *, problem: str = "", sent: bool = False) -> str:
    post_id, about, parent = _number(typed, "post"), None, None
    with suppress(NotFound):
        post = threads.open_post(visit.session, post_id)
        about = Link(post.title, post.url)
        parent = threads.answerable(visit.session, post_id, _number(typed, "parent"))
    shown = {"post_id": post_id, "about": about, "parent": parent}
    return visit.html("comment.html", typed=typed, problem=problem, sent=sent, **shown)


def _number(fields: Fields, name: str) -> int:
    return int(fields[name]) if re.fullmatch("[0-9]{1,15}", fields.get(name, "")) else 0


ROUTE = Route("/comment", _Receive(), methods=["POST"], include_in_schema=False)
