from typing import Annotated

from fastapi import Query, Response

from blogagent.errors import Conflict
from blogagent.schemas.base import Paging
from blogagent.schemas.changes import ChangeFilter, Rejection
from blogagent.services import changes, choices
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import Here, Outcome, done, filled

router = screen()


@router.get("/changes")
def log_page(here: Here, status: str = "", agent: str = "", person: str = "", cursor: str = "") -> Response:
    wanted = filled(ChangeFilter, status=status, by_agent=agent, actor_id=person)
    with here.db.read() as session:
        found = changes.list_changes(session, here.actor, wanted, filled(Paging, limit=30, cursor=cursor))
        names = choices.names(session, [wanted.actor_id or 0])
        return here.page(session, "changes.html", changes=found, wanted=wanted, names=names)


@router.get("/changes/{change_id}")
def change_page(change_id: RowId, here: Here, rows: Annotated[int, Query(ge=1, le=1000)] = 50) -> Response:
    with here.db.read() as session:
        change = changes.get_change(session, here.actor, change_id, rows=rows)
        decider = choices.names(session, [change.decided_by or 0]).get(change.decided_by or 0)
        return here.page(session, "change.html", change=change, decider=decider)


@router.post("/changes/{change_id}/approve")
def approve(change_id: RowId, here: Here) -> Outcome:
    return done(changes.approve(here.db, here.actor, change_id))


@router.post("/changes/{change_id}/reject")
def reject(change_id: RowId, body: Rejection, here: Here) -> Outcome:
    change = changes.reject(here.db, here.actor, change_id, body.note)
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
