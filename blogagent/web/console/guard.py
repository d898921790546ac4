"""What wraps every console route: headers, the check of a write's origin, idempotency and error pages."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from blogagent.errors import BlogError, Forbidden, Invalid, Unauthenticated
from blogagent.schemas.wording import in_words
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import identify_visitor
from blogagent.web.idempotency import once
from blogagent.web.problems import status_of

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}
# Streams. A turn keeps its own key, and uploading a file again only repeats its dry run.
_STREAMS = ("/admin/chat", "/admin/import")


class ConsoleRoute(APIRoute):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.path in _STREAMS:
            await super().handle(scope, receive, send)
        else:
            await once(super().handle, identify_visitor, scope, receive, send)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if request.method != "GET" and _is_cross_site(request):
                raise Forbidden("This request came from another site, and was refused.")
            try:
                response = await handle(request)
            except (BlogError, RequestValidationError) as failure:
                error = failure if isinstance(failure, BlogError) else Invalid(in_words(failure))
                if request.method == "GET":
                    response = _error_page(request, error)
                elif request.headers.get("sec-fetch-mode") == "navigate":
                    # A form was sent before its script had loaded. This leaves the page and its typing be.
                    response = Response(status_code=204)
                else:
                    raise error from error.__cause__  # a script is waiting for a problem document
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return guarded


def screen() -> APIRouter:
    return APIRouter(prefix="/admin", route_class=ConsoleRoute)


def _is_cross_site(request: Request) -> bool:
    """Browsers send Sec-Fetch-Site only over TLS and to localhost. Elsewhere the Origin must tell."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    hosts = request.headers.get("host"), request.headers.get("x-forwarded-host")
    return origin is not None and origin.partition("://")[2] not in hosts


def _error_page(request: Request, error: BlogError) -> Response:
    if isinstance(error, Unauthenticated):
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
        query = "" if wanted == "/admin" else f"?{urlencode({'next': wanted})}"
        return RedirectResponse(f"/admin/signin{query}", 303)
    status = status_of(error)
    return HTMLResponse(render("error.html", title=HTTPStatus(status).phrase, message=str(error)), status)
