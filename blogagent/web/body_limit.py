"""Refusing an oversize request before it is read, with a message that names the limit."""

from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blogagent import limits
from blogagent.web.problems import problem

_FORM_ROOM = 64 * 1024  # for the multipart wrapping round a file that is just within its limit


class BodyLimit:
    """Starlette's own limit answers in plain text and does not say what the limit is."""

    def __init__(self, app: ASGIApp, uploads: Mapping[str, int]) -> None:
        self.app, self.uploads = app, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        upload = self.uploads.get(scope["path"])
        room = upload + _FORM_ROOM if upload else limits.JSON_BODY_BYTES
        detail = f"The request is larger than the limit of {(upload or room) // limits.MB:,} MB."
        if int(Headers(scope=scope).get("content-length", 0)) > room:
            return await problem(413, detail)(scope, receive, send)

        async def counted() -> Message:
            nonlocal room
            message = await receive()
            if (room := room - len(message.get("body", b""))) < 0:
                raise HTTPException(413, detail)
            return message

        return await self.app(scope, counted, send)
