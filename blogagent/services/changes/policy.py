"""Who may make a write, and whether it must wait. Code decides, from the rows touched."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Change, ChangeRow
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, merged
from blogagent.services.people.access import Actor
from blogagent.text import listed

MOST_ROWS_UNASKED = 10
MCP_TURN_MINUTES = 10  # the server cannot see a client's turns, so this stretch of time stands for one
EXPOSED = "the model has read text that someone else wrote"


def authorize(actor: Actor, deltas: Sequence[Delta]) -> None:
    for delta in deltas:
        TABLES[delta.table].authorize(actor, delta)


def is_submission(actor: Actor, deltas: Sequence[Delta]) -> bool:
    return any(TABLES[delta.table].needs_editor(actor, delta) for delta in deltas)


def is_public(session: Session, deltas: Sequence[Delta]) -> bool:
    return any(TABLES[delta.table].is_public(session, delta) for delta in deltas)


def reasons_to_wait(
    session: Session, actor: Actor, deltas: Sequence[Delta], undoes: Sequence[Change]
) -> Iterator[str]:
    """Why a model's write must be a preview. None if it applies at once."""
    if actor.channel == "routine":
        yield "a routine asked for it"
    if actor.exposed:
        yield EXPOSED
    if is_public(session, deltas):
        yield "readers would see it"
    if undoes and all(record.actor_id == actor.id and record.unasked for record in undoes):
        # It takes back what did not have to wait, and undo has checked that nobody has worked on those rows.
        deltas = [delta for delta in deltas if delta.action != "delete"]
    else:
        yield from _reasons_over_turn(session, actor, deltas)
    for delta in deltas:
        yield from TABLES[delta.table].reasons_to_wait(session, actor, delta)


def _reasons_over_turn(session: Session, actor: Actor, deltas: Sequence[Delta]) -> Iterator[str]:
    """Many small writes are judged as the one large write that they add up to."""
    edits = [delta for delta in deltas if delta.before]
    if not edits:
        return
    so_far = [*_earlier_edits(session, actor), *edits]
    counted = {delta.key for delta in so_far if TABLES[delta.table].counted_in_turn}
    if len(counted) > MOST_ROWS_UNASKED:
        nouns = listed(sorted({f"{TABLES[table].noun}s" for table, _ in counted}))
        span = f"within {MCP_TURN_MINUTES} minutes" if actor.channel == "mcp" else "in one turn"
        yield f"it touches more than {MOST_ROWS_UNASKED} {nouns} {span}"
        return
    keys = {delta.key for delta in edits}
    for delta in merged(delta for delta in so_far if delta.key in keys):
        yield from TABLES[delta.table].reasons_over_turn(delta)


def _earlier_edits(session: Session, actor: Actor) -> list[Delta]:
    if actor.channel == "mcp":
        recent = Change.created_at > clock.now() - timedelta(minutes=MCP_TURN_MINUTES)
        same_turn = and_(Change.actor_id == actor.id, Change.channel == "mcp", recent)
    else:
        same_turn = Change.turn_id == (actor.turn_id or "")
    query = select(ChangeRow.table_name, ChangeRow.row_id, ChangeRow.before, ChangeRow.after).join(Change)
    query = query.where(same_turn, Change.sequence.is_not(None), Change.decided_by.is_(None))
    query = query.where(ChangeRow.before.is_not(None), ChangeRow.after.is_not(None))
    return [Delta(*row) for row in session.execute(query.order_by(Change.sequence))]
