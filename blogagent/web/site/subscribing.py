"""The pages on which readers sign up, confirm and leave. Mail scanners open links, so only a POST acts."""

import time
from asyncio import sleep
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from blogagent import limits
from blogagent.db import Database
from blogagent.errors import BlogError, Invalid, NotFound, TryLater
from blogagent.schemas.users import normal_email
from blogagent.services.readers import signing_up
from blogagent.web.problems import status_of
from blogagent.web.site.pages import PRIVATE, Visit
from blogagent.web.site.replies import Reply

ANSWER_SECONDS = 0.5  # every sign-up takes this long, so that its time does not tell who is a member
_Step = Callable[[Session], object]


def form(visit: Visit) -> Reply:
    if not visit.frame.can_subscribe:
        raise NotFound
    return Reply(visit.html("subscribe.html", step="form", canonical="/subscribe"))


async def _sign_up(request: Request, shown: dict[str, Any]) -> None:
    async with request.form(max_files=0, max_fields=20) as fields:
        typed, is_robot = str(fields.get("email", ""))[:320], bool(fields.get("website"))
    shown |= {"step": "form", "email": typed}
    try:
        email = normal_email(typed)
    except ValueError:
        raise Invalid("That is not an e-mail address. One looks like ada@example.com.") from None
    client, due = request.client.host if request.client else "", time.monotonic() + ANSWER_SECONDS
    act = partial(signing_up.sign_up, email=email, client=client)
    await _run(request, partial(signing_up.check_room, client=client), None if is_robot else act)
    await sleep(due - time.monotonic())
    shown |= {"step": "sent", "email": email, "most": limits.CONFIRMATIONS, "days": limits.SIGN_UP_DAYS}


async def _confirm(request: Request, shown: dict[str, Any]) -> None:
    secret, acts = request.path_params["secret"], request.method == "POST"
    act = partial(signing_up.confirm, secret=secret)
    await _run(request, partial(signing_up.to_confirm, secret=secret), act if acts else None)
    shown["step"] = "confirmed" if acts else "confirm"


async def _leave(request: Request, shown: dict[str, Any]) -> None:
    """It reads no body, so it serves the page's button and a mail program's one click (RFC 8058) alike."""
    key, acts = request.path_params["key"], request.method == "POST"
    act = partial(signing_up.leave, key=key)
    await _run(request, partial(signing_up.to_leave, key=key), act if acts else None)
    shown["step"] = "left" if acts else "leave"


async def _run(request: Request, check: _Step, act: _Step | None) -> None:
    """What `check` refuses never takes the write lock."""
    db: Database = request.app.state.db

    def both() -> None:
        with db.read() as session:
            check(session)
        if act:
            with db.write() as session:
                act(session)

    await run_in_threadpool(both)


@dataclass(frozen=True)
class _Endpoint:
    work: Callable[[Request, dict[str, Any]], Awaitable[None]]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, status, headers = Request(scope, receive), 200, dict(PRIVATE)
        shown: dict[str, Any] = {"step": "refused"}
        try:
            await self.work(request, shown)
        except BlogError as error:
            status, shown["problem"] = status_of(error), str(error)
            if isinstance(error, TryLater):
                headers["retry-after"] = str(error.retry_after)
            if status >= 500:  # the cause is for admins
                shown["problem"] = "The blog is busy. Please try again in a minute."
        await Reply(await run_in_threadpool(_page, request, shown), status=status, headers=headers).send(
            scope, send
        )


def _page(request: Request, shown: dict[str, Any]) -> str:
    with request.app.state.db.read() as session:
        visit = Visit.of_form(session, request.app.state.theme, request.scope["path"])
        return visit.html("subscribe.html", **shown)


ROUTES = [
    Route("/subscribe", _Endpoint(_sign_up), methods=["POST"], include_in_schema=False),
    Route(
        "/subscribe/confirm/{secret}", _Endpoint(_confirm), methods=["GET", "POST"], include_in_schema=False
    ),
    Route("/unsubscribe/{key}", _Endpoint(_leave), methods=["GET", "POST"], include_in_schema=False),
]
