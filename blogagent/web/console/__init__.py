"""The console at /admin.

A GET gives a page. A POST takes JSON from `static/actions.js` and gives an `Outcome`, after which the
browser fetches the page again. Only the sign-in pages are plain forms.
"""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

from blogagent.errors import NotFound
from blogagent.web.console import (
    changes,
    chat,
    comments,
    dashboard,
    editor,
    erasing,
    images,
    imports,
    jobs,
    mailings,
    menus,
    notes,
    people,
    posts,
    redirects,
    review,
    routines,
    settings,
    signin,
    subscribers,
    tokens,
)
from blogagent.web.console.guard import ConsoleRoute
from blogagent.web.console.visit import Here

router = APIRouter(include_in_schema=False, route_class=ConsoleRoute)
for module in (
    *(signin, chat, dashboard, review, editor, posts, people, changes, imports, tokens, mailings),
    *(settings, redirects, images, notes, routines, jobs, menus, erasing, subscribers, comments),
):
    router.include_router(module.router)

_files = StaticFiles(directory=Path(__file__).parent / "static")


@router.get("/admin/static/{path}")
async def static(path: str, request: Request) -> Response:
    response = await _files.get_response(path, request.scope)
    response.headers["Cache-Control"] = "no-cache"  # an upgrade must never meet last version's scripts
    return response


@router.get("/admin/{_path:path}")
def nowhere(_path: str, _here: Here) -> Response:
    raise NotFound("The console has no page at this address.")
