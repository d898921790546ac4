"""What wraps every request: its id, its line in the log, and an answer if it ends without one."""

import asyncio
import errno
import logging
import re
import time
from random import getrandbits

from opentelemetry import trace
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blogagent import logs
from blogagent.web.problems import problem

log = logging.getLogger(__name__)

_ID = re.compile(rb"[\w.-]{8,64}")
_PROBES = ("/healthz", "/readyz")
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_STOPPING = "The server is stopping. Part of this request may have been done, so look before you repeat it."


class RequestLog:
    """It logs a request's route, never its path or query, which may hold a one-time link or a search."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request_id, began, status = _request_id(scope), time.perf_counter(), None
        if (span := trace.get_current_span()).is_recording():
            span.set_attributes({"url.path": "REDACTED", "url.query": "REDACTED", "request.id": request_id})

        async def noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        async def fail(code: int, detail: str) -> None:
            if status is None:
                await problem(code, detail)(scope, receive, noted)

        with logs.bound(request_id=request_id):
            try:
                await self.app(scope, receive, noted)
            except ClientDisconnect:
                pass
            except asyncio.CancelledError:  # by uvicorn, when the time for a graceful shutdown is up
                await fail(503, _STOPPING)
            except Exception as error:
                log.exception("request failed")
                if isinstance(error, OSError) and error.errno in _DISK_FULL:
                    await fail(507, "The server's disk is full, so nothing was saved.")
                await fail(500, f"Something went wrong inside blogagent. See {request_id} in its log.")
            if status != 200 or scope["path"] not in _PROBES:
                took = round((time.perf_counter() - began) * 1000, 1)
                client = scope["client"][0] if scope.get("client") else None
                level = logging.WARNING if status and status >= 500 else logging.INFO
                said = logs.fields(status=status, ms=took, client=client)
                if log.isEnabledFor(level):  # `log.log` would also walk the stack, on every request
                    line = f"{scope['method']} {_route(scope)}"
                    log.handle(log.makeRecord(log.name, level, "", 0, line, (), None, extra=said))


def _request_id(scope: Scope) -> str:
    """The proxy's, if it sent one, so that the two logs can be matched."""
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _ID.fullmatch(value):
            return str(value.decode())
    return f"{getrandbits(64):016x}"


def _route(scope: Scope) -> str:
    route = scope.get("fastapi", {}).get("effective_route_context") or scope.get("route")
    if route is None and (endpoint := scope.get("endpoint")):  # FastAPI notes only its own kind of route
        route = next((r for r in scope["app"].routes if getattr(r, "endpoint", None) is endpoint), None)
    return getattr(route, "path_format", "(no route)")
