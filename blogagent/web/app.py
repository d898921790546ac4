"""The application."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.telemetry import TelemetryConfig
from fastapi_offline import FastAPIOffline

from blogagent import __version__, heap, limits, providers
from blogagent.agent.turn import Agent
from blogagent.jobs.follower import Follower
from blogagent.jobs.run import Host
from blogagent.jobs.runner import Runner
from blogagent.providers.base import Provider
from blogagent.services.startup import open_blog, resume_indexing
from blogagent.settings import Settings, load_settings
from blogagent.web import api, console, health, mcp, problems, threads
from blogagent.web.body_limit import BodyLimit
from blogagent.web.requests import RequestLog
from blogagent.web.site import serving
from blogagent.web.site.cache import PageCache
from blogagent.web.site.counting import ViewCounter

# The paths that take a file, and how large it may be.
UPLOADS: dict[str, int] = {
    "/api/images": limits.IMAGE_BYTES,
    "/admin/images": limits.IMAGE_BYTES,
    "/admin/import": limits.IMPORT_BYTES,
}
# Nothing is exported until an OTEL_* setting names a collector. Its log records would quote exceptions.
_TELEMETRY: TelemetryConfig = {"auto_configure": True, "logs": False, "operation_spans": False}


def create_app(settings: Settings | None = None, provider: Provider | None = None) -> FastAPI:
    settings = settings or load_settings()
    model = provider or providers.choose(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.db = open_blog(settings)
        threads.provide(app.state.db)
        app.state.pages = PageCache(app.state.db)
        app.state.views = ViewCounter(app.state.db)
        app.state.agent = Agent(app.state.db, model, settings)
        resume_indexing(app.state.db)
        app.state.jobs = Runner(Host(app.state.db, settings, model, asyncio.get_running_loop()))
        follower = Follower(app.state.db)
        model.start()
        try:
            with heap.frozen():
                yield
        finally:
            await app.state.agent.close()
            await asyncio.to_thread(app.state.jobs.close)  # their model calls end on this loop
            await asyncio.to_thread(follower.close)
            await app.state.views.close()
            model.close()
            app.state.pages.close()
            app.state.db.close()

    _use_standard_media_types()
    app = FastAPIOffline(  # which serves Swagger UI's files itself, where FastAPI would use a CDN
        static_url="/api/docs-static",
        title="blogagent",
        version=__version__,
        lifespan=lifespan,
        redoc_url=None,
        telemetry=_TELEMETRY,
    )
    app.state.settings = settings
    problems.install(app)
    app.add_middleware(BodyLimit, uploads=UPLOADS)
    app.add_middleware(RequestLog)
    serving.install(app)
    app.include_router(health.router)
    app.include_router(api.router)
    app.router.routes.append(mcp.route)
    app.include_router(console.router)
    return app


def _use_standard_media_types() -> None:
    """Any program can change them in Windows' registry, and browsers refuse a script sent as text/plain."""
    built_in = mimetypes.MimeTypes().types_map[True]
    for suffix, media_type in (built_in | dict.fromkeys([".js", ".mjs"], "text/javascript")).items():
        mimetypes.add_type(media_type, suffix)
