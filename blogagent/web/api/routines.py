from fastapi import APIRouter, Response

from blogagent.db import Database
from blogagent.schemas.base import Page
from blogagent.schemas.routines import RoutineCreate, RoutineOut, RoutineUpdate
from blogagent.services.changes import change
from blogagent.services.chat import routines
from blogagent.services.people.access import Actor
from blogagent.web.api.common import RowId, outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/routines", tags=["routines"])


@router.get("")
def list_routines(db: Db, caller: Caller) -> Page[RoutineOut]:
    """Your own, except single runs that are over. Editors also see everyone's timed withdrawals."""
    with db.read() as session:
        found = routines.list_routines(session, caller)
    return Page(items=found, total=len(found), next=None)


@router.post("", status_code=201, response_model=RoutineOut)
def create_routine(body: RoutineCreate, response: Response, db: Db, caller: Caller) -> RoutineOut | Response:
    with change(db, caller) as write:
        routine_id = routines.create_routine(write.session, write.actor, body).id
    return outcome(write, response, _read(db, caller, routine_id))


@router.get("/{routine_id}")
def get_routine(routine_id: RowId, db: Db, caller: Caller) -> RoutineOut:
    return _read(db, caller, routine_id)


@router.patch("/{routine_id}", response_model=RoutineOut)
def update_routine(
    routine_id: RowId, body: RoutineUpdate, response: Response, db: Db, caller: Caller
) -> RoutineOut | Response:
    with change(db, caller) as write:
        routines.update_routine(write.session, write.actor, routine_id, body)
    return outcome(write, response, _read(db, caller, routine_id))


@router.delete("/{routine_id}", status_code=204)
def remove_routine(routine_id: RowId, response: Response, db: Db, caller: Caller) -> None:
    with change(db, caller) as write:
        routines.remove_routine(write.session, write.actor, routine_id)
    outcome(write, response, None)


def _read(db: Database, caller: Actor, routine_id: int) -> RoutineOut:
    """A change queues the routine's next run as it ends, so read it afterwards."""
    with db.read() as session:
        return routines.get_routine(session, caller, routine_id)
