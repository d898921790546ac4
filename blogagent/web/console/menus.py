"""The entries of the menus that search, for `static/picker.js`."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import HTMLResponse

from blogagent.schemas.base import Input
from blogagent.schemas.selection import Words
from blogagent.services import choices
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import Here

router = screen()


class Typed(Input):
    q: Words = ""


@router.get("/menus/people")
def people(typed: Annotated[Typed, Query()], here: Here) -> Response:
    with here.db.read() as session:
        found = choices.people(session, typed.q)
    return _menu([(user_id, name, f"user {user_id}") for user_id, name in found.items()])


@router.get("/menus/tags")
def tags(typed: Annotated[Typed, Query()], here: Here) -> Response:
    with here.db.read() as session:
        return _menu([(name, name, "") for name in choices.tags(session, here.actor, typed.q)])


def _menu(entries: list[tuple[int | str, str, str]]) -> Response:
    return HTMLResponse(render("parts/menu.html", entries=entries, is_full=len(entries) == choices.MOST))
