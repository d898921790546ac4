"""A finished answer, with its headers, that can be sent any number of times."""

import re
import zlib
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Scope, Send

from blogagent.web.site.counting import Counted

FOREVER = {"cache-control": "public, max-age=31536000, immutable"}
_RANGE = re.compile(rb"bytes=([0-9]{1,12})-([0-9]{0,12})")  # what players ask for; any other gets the whole
_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))", re.I)  # unless its weight is zero
_GZIP_LEVEL = 4  # the default takes half as long again, to save 4%
_WORTH_COMPRESSING = 1000  # bytes
_Raw = list[tuple[bytes, bytes]]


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


class _Form(NamedTuple):
    body: bytes
    headers: _Raw
    unchanged: _Raw  # those of a 304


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
        fields = {**_HEADERS, **(headers or {})}
        self._in_parts = "accept-ranges" in fields
        self._type = f"{media_type}; charset=utf-8" if isinstance(body, str) else media_type
        is_text = media_type.startswith("text/") or media_type.endswith("xml")
        if is_text and len(self.body) > _WORTH_COMPRESSING and not self._in_parts:
            fields["vary"] = "accept-encoding"
            packed = zlib.compress(self.body, _GZIP_LEVEL, wbits=31)
            self._gzipped: _Form | None = self._form(packed, fields, f"{self.digest}-gzip", "gzip")
        else:
            self._gzipped = None
        self._plain = self._form(self.body, fields, self.digest)
        self.size = len(self.body) + len(self._gzipped.body if self._gzipped else b"")

    async def send(self, scope: Scope, send: Send) -> None:
        status, headers, body = self._for(dict(scope["headers"]))
        await send({"type": "http.response.start", "status": status, "headers": list(headers)})
        await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else body})

    def _form(self, body: bytes, fields: Mapping[str, str], tag: str, encoding: str = "") -> _Form:
        always = {**fields, **({"etag": f'"{tag}"'} if self.status == 200 else {})}
        of_body = {"content-type": self._type, "content-length": str(len(body))}
        of_body |= {"content-encoding": encoding} if encoding else {}
        return _Form(body, Headers(always | of_body).raw, Headers(always).raw)

    def _for(self, asked: dict[bytes, bytes]) -> tuple[int, _Raw, bytes]:
        form = (_GZIP.search(asked.get(b"accept-encoding", b"")) and self._gzipped) or self._plain
        held = asked.get(b"if-none-match")
        if held and self.status == 200 and (self.digest.encode() in held or held == b"*"):
            return 304, form.unchanged, b""
        if self._in_parts and (wanted := _RANGE.fullmatch(asked.get(b"range", b""))):
            start, size = int(wanted[1]), len(self.body)
            if part := self.body[start : int(wanted[2] or size) + 1]:
                headers = MutableHeaders(raw=list(form.headers))
                headers["content-length"] = str(len(part))
                headers["content-range"] = f"bytes {start}-{start + len(part) - 1}/{size}"
                return 206, headers.raw, part
        return self.status, form.headers, form.body


def redirect(path: str) -> Reply:
    return Reply("", "text/plain", 301, {"location": path})
