"""What wraps every console route: the headers, the check of where a write came from, and error pages."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute

from blogagent.errors import BlogError, Forbidden, Unauthenticated
from blogagent.schemas.base import problems
from blogagent.web.console.rendering import render
from blogagent.web.problems import status_of

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class ConsoleRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if request.method != "GET" and _is_cross_site(request):
                raise Forbidden("This request came from another site, and was refused.")
            try:
                response = await handle(request)
            except (BlogError, RequestValidationError) as error:
                if request.method != "GET":
                    raise  # a script is waiting for a problem document
                response = _error_page(request, error)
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


def _error_page(request: Request, error: BlogError | RequestValidationError) -> Response:
    if isinstance(error, Unauthenticated):
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
        query = "" if wanted == "/admin" else f"?{urlencode({'next': wanted})}"
        return RedirectResponse(f"/admin/signin{query}", 303)
    status, message = (
        (status_of(error), str(error)) if isinstance(error, BlogError) else (422, problems(error))
    )
    return HTMLResponse(render("error.html", title=HTTPStatus(status).phrase, message=message), status)
