from fastapi import APIRouter, Response

from blogagent.schemas.base import Page
from blogagent.schemas.notes import NoteCreate, NoteOut
from blogagent.services.changes import change
from blogagent.services.chat import notes
from blogagent.web.api.common import RowId, outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/notes", tags=["notes"])


@router.get("")
def list_notes(db: Db, caller: Caller) -> Page[NoteOut]:
    """What the agent is told in each of your turns: the blog's notes, then your own."""
    with db.read() as session:
        found = notes.list_notes(session, caller)
    return Page(items=found, total=len(found), next=None)


@router.post("", status_code=201, response_model=NoteOut)
def remember(body: NoteCreate, response: Response, db: Db, caller: Caller) -> NoteOut | Response:
    with change(db, caller) as write:
        note = notes.remember(write.session, write.actor, body)
    return outcome(write, response, note)


@router.delete("/{note_id}", status_code=204)
def forget(note_id: RowId, response: Response, db: Db, caller: Caller) -> None:
    with change(db, caller) as write:
        notes.forget(write.session, write.actor, note_id)
    outcome(write, response, None)
