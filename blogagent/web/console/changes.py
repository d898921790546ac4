import math
from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from blogagent.errors import Conflict
from blogagent.schemas.base import Input, Paging
from blogagent.schemas.changes import ChangeFilter, Rejection
from blogagent.services import changes, choices
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import Here, Outcome, done, filled

router = screen()
_ROWS = 25


class Unticked(Input):
    skip: str = Field("", pattern=r"^([0-9]{1,15}( |$))*$", max_length=200_000)


@router.get("/changes")
def log_page(here: Here, status: str = "", agent: str = "", person: str = "", cursor: str = "") -> Response:
    wanted = filled(ChangeFilter, status=status, by_agent=agent, actor_id=person)
    with here.db.read() as session:
        found = changes.list_changes(session, here.actor, wanted, filled(Paging, limit=30, cursor=cursor))
        names = choices.names(session, [wanted.actor_id or 0])
        return here.page(session, "changes.html", changes=found, wanted=wanted, names=names)


@router.get("/changes/{change_id}")
def change_page(change_id: RowId, here: Here, page: Annotated[int, Query(ge=1, le=10**6)] = 1) -> Response:
    with here.db.read() as session:
        rows = changes.get_change(session, here.actor, change_id, rows=0).row_count
        last = max(1, math.ceil(rows / _ROWS))
        page = min(page, last)  # rows can drop out while it waits
        change = changes.get_change(session, here.actor, change_id, rows=_ROWS, start=(page - 1) * _ROWS)
        decider = choices.names(session, [change.decided_by or 0]).get(change.decided_by or 0)
        table, ids = changes.optional_rows(session, change_id) if change.can_approve else ("", set())
        paging = {"page": page, "last": last, "optional": table if len(ids) > 1 else None}
        return here.page(session, "change.html", change=change, decider=decider, paging=paging)


@router.post("/changes/{change_id}/approve")
def approve(change_id: RowId, here: Here, body: Unticked | None = None) -> Outcome:
    if skip := set(map(int, body.skip.split())) if body else set():
        with here.db.read() as session:  # an unticked post that was then edited has dropped out already
            skip &= changes.optional_rows(session, change_id)[1]
    return done(changes.approve(here.db, here.actor, change_id, skip))


@router.post("/changes/{change_id}/reject")
def reject(change_id: RowId, body: Rejection, here: Here) -> Outcome:
    """Returning someone else's change takes a note, so a missing one is refused as a blank one is."""
    change = changes.reject(here.db, here.actor, change_id, body.note or "")
    return done(
        f"Returned to {change.actor}." if change.actor_id != here.actor.id else "Dropped. Nothing changed."
    )


@router.post("/changes/{change_id}/undo")
def undo(change_id: RowId, here: Here, skip_conflicts: bool = False) -> Outcome:
    try:
        write, _ = changes.bulk_change(
            here.db, here.actor, lambda w: changes.undo(w, [change_id], skip_conflicts=skip_conflicts)
        )
    except Conflict as error:
        if skip_conflicts or not error.conflicts:
            raise
        with here.db.read() as session:
            change = changes.get_change(session, here.actor, change_id, rows=0)
        return Outcome(dialog=render("parts/undo_conflict.html", change=change, conflicts=error.conflicts))
    return done(write.change)
