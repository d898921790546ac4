"""`Idempotency-Key` on a POST: the request runs once, and a repeat gets the first answer."""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fastapi import Request, Response
from sqlalchemy import Connection, Engine, event
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blogagent.db import Database
from blogagent.errors import Invalid, Unavailable
from blogagent.services import idempotency
from blogagent.services.idempotency import Attempt

log = logging.getLogger(__name__)

T = TypeVar("T")
# Gives the sender's id and the credential that proves it, or raises.
Identify = Callable[[Request], tuple[int, str]]

LONGEST_KEY = 200
WAIT_SECONDS = 10  # for a duplicate that is still running
_NOT_REPLAYED = ("set-cookie", "content-length")


@dataclass
class _Run:
    """What a request has done so far."""

    committed: bool = False
    messages: list[Message] = field(default_factory=list)

    async def hold(self, message: Message) -> None:
        self.messages.append(message)

    @property
    def status(self) -> int:
        return int(self.messages[0]["status"]) if self.messages else 500

    @property
    def answer(self) -> bytes:
        """The headers as a line of JSON, and then the body."""
        headers = Headers(raw=self.messages[0]["headers"]) if self.messages else {}
        kept = {name: value for name, value in headers.items() if name not in _NOT_REPLAYED}
        return json.dumps(kept).encode() + b"\n" + b"".join(m.get("body", b"") for m in self.messages)


_running: ContextVar[_Run | None] = ContextVar("keyed request", default=None)


@event.listens_for(Engine, "commit")
def _note_commit(_connection: Connection) -> None:
    """A request may fail after the first of several transactions, so its status does not tell if it wrote."""
    if run := _running.get():
        run.committed = True


async def once(app: ASGIApp, identify: Identify, scope: Scope, receive: Receive, send: Send) -> None:
    """Not for streams: the request and its answer are each held whole."""
    request = Request(scope, receive)
    key = request.headers.get("idempotency-key")
    if request.method != "POST" or key is None:
        await app(scope, receive, send)
        return
    user_id, credential = await asyncio.to_thread(identify, request)
    if not 0 < len(key) <= LONGEST_KEY:
        raise Invalid(f"An Idempotency-Key has from 1 to {LONGEST_KEY} characters.")
    body, db = await request.body(), request.app.state.db
    attempt = Attempt(user_id, credential, key, _content(request, body))
    if earlier := await _claim(db, attempt):
        await _replay(*earlier)(scope, receive, send)
        return

    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def reread() -> Message:
        return unread.pop() if unread else await receive()

    token = _running.set(run := _Run())
    try:
        await app(scope, reread, run.hold)
    except Exception:  # but not a cancellation, after which its thread may still write
        await _settle(db, attempt, run)
        raise
    finally:
        _running.reset(token)
    await _settle(db, attempt, run)
    for message in run.messages:
        await send(message)


def _content(request: Request, body: bytes) -> bytes:
    """Without a form's boundary, which a client chooses anew for each try."""
    boundary = request.headers.get("content-type", "").partition("boundary=")[2].split(";")[0].strip('"')
    address = json.dumps([request.url.path, request.url.query]).encode()
    return address + (body.replace(boundary.encode(), b"") if boundary else body)


async def _claim(db: Database, attempt: Attempt) -> tuple[int, bytes] | None:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return await _write(db, idempotency.claim, attempt)
        except idempotency.StillRunning:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.2)


async def _settle(db: Database, attempt: Attempt, run: _Run) -> None:
    try:
        if run.committed or run.status < 400:
            await _write(db, idempotency.finish, attempt, run.status, run.answer)
        else:
            await _write(db, idempotency.release, attempt)
    except Unavailable as error:  # the sender should still hear what happened
        log.warning("An idempotency key stays without its answer. %s", error)


def _replay(status: int, answer: bytes) -> Response:
    headers, _, body = answer.partition(b"\n")
    return Response(body, status, json.loads(headers) | {"Idempotent-Replayed": "true"})


async def _write(db: Database, service: Callable[..., T], *arguments: Any) -> T:
    def write() -> T:
        with db.write(idempotency.LOCK) as session:
            return service(session, *arguments)

    return await asyncio.to_thread(write)
