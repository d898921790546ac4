"""Routing readers' requests, and answering them from the cache where that is right.

These are bare ASGI endpoints: a cached page is otherwise mostly the cost of FastAPI's dependencies.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from blogagent.errors import NotFound
from blogagent.services import subjects
from blogagent.services.site.editions import Frame
from blogagent.web.site import commenting, files, pages, subscribing
from blogagent.web.site.cache import PageCache
from blogagent.web.site.replies import Reply
from blogagent.web.site.theming import Theme

_HOST = re.compile(rb"([\w.-]{1,253}|\[[\da-f:.]{2,45}\])(:\d{1,5})?", re.I)
_FOR_PROGRAMS = re.compile(r"/(api|mcp)(/|$)")


@dataclass(frozen=True)
class _Page:
    view: Callable[..., Reply]
    reads_query: bool = False  # if not, a link with ?utm_source=… shares the page of one without
    cached: bool = True

    async def __call__(self, scope: Scope, _receive: Receive, send: Send) -> None:
        cache: PageCache = scope["app"].state.pages
        edition = await cache.refresh()
        # Until the blog has an address, links are built from the Host header, so a page is kept for that
        # host alone: what a forged one puts in a page is seen only by whoever forged it.
        origin = edition.frame.site.address or _origin(
            scope["scheme"], dict(scope["headers"]).get(b"host", b"")
        )
        key = origin, scope["path"], scope["query_string"] if self.reads_query else b""
        if not (reply := cache.get(key)):
            reply, shown = await run_in_threadpool(self._make, scope, origin, edition.frame)
            if self.cached and reply.status == 200:
                cache.put(key, edition, reply, shown)
        if reply.counted:
            scope["app"].state.views.count(reply.counted, scope)
        await reply.send(scope, send)

    def _make(self, scope: Scope, origin: str, frame: Frame) -> tuple[Reply, set[str]]:
        state, path, reply = scope["app"].state, scope["path"], None
        query = scope["query_string"].decode(errors="replace")
        with state.db.read() as session:
            visit = pages.Visit(session, state.theme, origin, path.replace("\x00", "\ufffd"), query, frame)
            if visit.path == path:  # no database can be asked about a NUL
                with suppress(NotFound):
                    reply = self.view(visit, **scope.get("path_params", {}))
            return reply or pages.elsewhere(visit), subjects.noted(session)


_ELSEWHERE = _Page(pages.elsewhere, cached=False)


class _Static:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = scope.pop("path_params").get("name", "favicon.ico")
        reply = scope["app"].state.theme.static(name, scope["query_string"].decode(errors="replace"))
        await (reply.send(scope, send) if reply else _ELSEWHERE(scope, receive, send))


# A slug is matched as a path so that a trailing slash, or an old address under /posts, reaches `elsewhere`.
_ROUTES: dict[str, _Page | _Static] = {
    "/posts/{slug:path}": _Page(partial(pages.article, kind="post")),
    "/": _Page(pages.home, reads_query=True),
    "/feed.xml": _Page(pages.feed),
    "/theme/{name:path}": _Static(),
    "/images/small/{file}": _Page(partial(files.stored, small=True), cached=False),
    "/images/{file:path}": _Page(files.stored, cached=False),
    "/files/{file:path}": _Page(files.stored, cached=False),
    "/page/{number:path}": _Page(pages.home),
    "/pages": _Page(pages.all_pages),
    "/pages/page/{number}": _Page(pages.all_pages),
    "/pages/{slug:path}": _Page(partial(pages.article, kind="page")),
    "/tags/{slug}/page/{number}": _Page(pages.tag),
    "/tags/{slug}/feed.xml": _Page(pages.tag_feed),
    "/tags/{slug:path}": _Page(pages.tag),
    "/archive": _Page(pages.archive),
    "/archive/{year}/page/{number}": _Page(pages.year),
    "/archive/{year:path}": _Page(pages.year),
    "/authors": _Page(pages.authors),
    "/authors/{slug}/page/{number}": _Page(pages.author),
    "/authors/{slug}/feed.xml": _Page(pages.author_feed),
    "/authors/page/{number}": _Page(pages.authors),
    "/authors/{slug:path}": _Page(pages.author),
    "/subscribe": _Page(subscribing.form),
    "/search": _Page(pages.search, cached=False),  # its index can lag behind a large change
    "/comment": _Page(commenting.form, cached=False),
    "/preview/{secret}": _Page(pages.preview, cached=False),
    "/sitemap.xml": _Page(pages.sitemap),
    "/sitemap-{number}.xml": _Page(pages.sitemap),
    "/robots.txt": _Page(pages.robots),
    "/favicon.ico": _Static(),
}


def install(app: FastAPI) -> None:
    """The site's own addresses are tried first, and its redirects and 404 page after every other route."""
    app.state.theme = Theme(app.state.settings.theme)
    app.router.routes[:0] = [
        Route(path, endpoint, methods=["GET"], include_in_schema=False) for path, endpoint in _ROUTES.items()
    ]
    app.router.routes += subscribing.ROUTES
    app.router.routes.append(commenting.ROUTE)

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        for_reader = scope.get("method") in ("GET", "HEAD") and not _FOR_PROGRAMS.match(scope["path"])
        await (_ELSEWHERE if for_reader else app.router.not_found)(scope, receive, send)

    app.router.default = unrouted


@lru_cache(64)
def _origin(scheme: str, host: bytes) -> str:
    return f"{scheme}://{host.decode() if _HOST.fullmatch(host) else 'localhost'}"
