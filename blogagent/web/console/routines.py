from fastapi import Response

from blogagent import limits
from blogagent.schemas.routines import RoutineCreate, RoutineUpdate
from blogagent.services.changes import change
from blogagent.services.chat import routines
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Seen, done

router = screen()


@router.get("/routines")
def routines_page(here: Here) -> Response:
    with here.db.read() as session:
        found = routines.list_routines(session, here.actor)
        return here.page(session, "routines.html", routines=found, longest=limits.ROUTINE_CHARACTERS)


@router.post("/routines")
def create(body: RoutineCreate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        routines.create_routine(write.session, write.actor, body)
    return done(write.change)


@router.post("/routines/{routine_id}")
def update(routine_id: RowId, body: RoutineUpdate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        Seen(version=body.version).check(
            routines.routine_row(write.session, write.actor, routine_id), "The routine"
        )
        routines.update_routine(write.session, write.actor, routine_id, body)
    return done(write.change)


@router.post("/routines/{routine_id}/remove")
def remove(routine_id: RowId, body: Seen, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        body.check(routines.routine_row(write.session, write.actor, routine_id), "The routine")
        routines.remove_routine(write.session, write.actor, routine_id)
    return done(write.change)
