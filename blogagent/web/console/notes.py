from fastapi import Response

from blogagent import limits
from blogagent.schemas.notes import NoteCreate
from blogagent.services.changes import change
from blogagent.services.chat import notes
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, done

router = screen()


@router.get("/notes")
def notes_page(here: Here) -> Response:
    with here.db.read() as session:
        kept = notes.list_notes(session, here.actor)
        return here.page(session, "notes.html", notes=kept, longest=limits.NOTE_CHARACTERS)


@router.post("/notes")
def remember(body: NoteCreate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        notes.remember(write.session, write.actor, body)
    return done(write.change)


@router.post("/notes/{note_id}/forget")
def forget(note_id: RowId, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        notes.forget(write.session, write.actor, note_id)
    return done(write.change)
