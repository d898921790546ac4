"""Long-term memory: notes for one person, which nobody else sees, and notes for the whole blog."""

from rapidfuzz import fuzz, utils
from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Ambiguous, Invalid, NotFound
from blogagent.models import Note
from blogagent.schemas.notes import NoteCreate, NoteOut
from blogagent.services.people.access import Actor
from blogagent.text import fold, listed, quoted

HEADING = "House style and notes:"
_CLOSE_ENOUGH = 75  # of 100, between what a person calls a note and its words
_NOTES = (
    select(Note)
    .where(or_(Note.user_id.is_(None), Note.user_id == bindparam("user")))
    .order_by(Note.user_id.is_not(None), Note.id)
)


def list_notes(session: Session, actor: Actor) -> list[NoteOut]:
    """The blog's notes and then the person's own, oldest first."""
    return [_out(actor, note) for note in session.scalars(_NOTES, {"user": actor.id})]


def for_prompt(session: Session, actor: Actor) -> str:
    """A block to append to what a model is told, or nothing if there are no notes."""
    lines = [f"- {note.text}" for note in list_notes(session, actor)]
    return "\n".join([f"\n\n{HEADING}", *lines]) if lines else ""


def remember(session: Session, actor: Actor, data: NoteCreate) -> NoteOut:
    if data.for_everyone:
        actor.require("editor", "keep a note for everyone")
    kept = [note for note in list_notes(session, actor) if note.for_everyone == data.for_everyone]
    if same := next((note for note in kept if fold(note.text) == fold(data.text)), None):
        return same
    if len(kept) >= limits.NOTES:
        whose = "The blog" if data.for_everyone else "One person"
        raise Invalid(f"{whose} can keep at most {limits.NOTES} notes. Forget one first.")
    note = Note(user_id=None if data.for_everyone else actor.id, text=data.text)
    session.add(note)
    session.flush()
    return _out(actor, note)


def forget(session: Session, actor: Actor, note_id: int) -> None:
    note = session.get(Note, note_id)
    if note is None or note.user_id not in (None, actor.id):
        raise NotFound(f"There is no note {note_id} that you can see.")
    session.delete(note)


def find_note(session: Session, actor: Actor, reference: str) -> int:
    """By its number or some of its words."""
    notes = list_notes(session, actor)
    wanted = fold(reference).strip()
    number = wanted.removeprefix("note").strip(" #")
    close = [n for n in notes if number == str(n.id)] or [n for n in notes if wanted == fold(n.text)]
    if not close and not number.isdigit():
        close = [
            note
            for note in notes
            if fuzz.token_set_ratio(wanted, fold(note.text), processor=utils.default_process) >= _CLOSE_ENOUGH
        ]
    if len(close) == 1:
        return close[0].id
    names = [f"note {note.id} {quoted(note.text)}" for note in close or notes]
    if close:
        raise Ambiguous(f"Which do you mean: {listed(names, last='or')}?")
    kept = f"The notes are {listed(names, most=2 * limits.NOTES)}." if notes else "There are no notes."
    raise NotFound(f"No note matches {quoted(reference)}. {kept}")


def _out(actor: Actor, note: Note) -> NoteOut:
    shared = note.user_id is None
    can_forget = not shared or actor.is_at_least("editor")
    return NoteOut(id=note.id, text=note.text, for_everyone=shared, can_forget=can_forget)
