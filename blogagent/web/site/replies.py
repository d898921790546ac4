"""A finished answer, with its headers, that can be sent any number of times."""

import re
from collections.abc import Mapping
from hashlib import sha256

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Scope, Send

from blogagent.web.site.counting import Counted

FOREVER = {"cache-control": "public, max-age=31536000, immutable"}
_RANGE = re.compile(r"bytes=([0-9]{1,12})-([0-9]{0,12})")  # what players ask for; any other gets the whole


def policy(media: str) -> str:
    return (
        f"default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src {media}; "
        f"media-src {media}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


_HEADERS = {
    # Browsers and proxies may keep a page but must ask before each use, so a withdrawn one is gone at once.
    "cache-control": "no-cache",
    "content-security-policy": policy("'self' https: http:"),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "strict-origin-when-cross-origin",
    "cross-origin-opener-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
}


class Reply:
    def __init__(
        self,
        body: str | bytes,
        media_type: str = "text/html",
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        counted: Counted | None = None,
    ) -> None:
        self.counted = counted
        self.body, self.status = body.encode() if isinstance(body, str) else body, status
        self.digest = sha256(self.body).hexdigest()[:20]
        fields = {**_HEADERS, **({"etag": f'"{self.digest}"'} if status == 200 else {}), **(headers or {})}
        self._in_parts = "accept-ranges" in fields
        self._unchanged = Headers(fields).raw
        fields["content-type"] = f"{media_type}; charset=utf-8" if isinstance(body, str) else media_type
        self._headers = Headers({**fields, "content-length": str(len(self.body))}).raw

    async def send(self, scope: Scope, send: Send) -> None:
        status, headers, body = self._for(Headers(scope=scope))
        await send({"type": "http.response.start", "status": status, "headers": list(headers)})
        await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else body})

    def _for(self, asked: Headers) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
        held = asked.get("if-none-match", "")
        if self.status == 200 and (self.digest in held or held == "*"):
            return 304, self._unchanged, b""
        if self._in_parts and (wanted := _RANGE.fullmatch(asked.get("range", ""))):
            start, size = int(wanted[1]), len(self.body)
            if part := self.body[start : int(wanted[2] or size) + 1]:
                headers = MutableHeaders(raw=list(self._headers))
                headers["content-length"] = str(len(part))
                headers["content-range"] = f"bytes {start}-{start + len(part) - 1}/{size}"
                return 206, headers.raw, part
        return self.status, self._headers, self.body


def redirect(path: str) -> Reply:
    return Reply("", "text/plain", 301, {"location": path})
