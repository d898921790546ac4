import asyncio
from typing import Annotated

from fastapi import APIRouter, Query

from blogagent.agent import following
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.changes import Approval, ChangeDetail, ChangeFilter, ChangeOut, Rejection
from blogagent.services import changes
from blogagent.web.api.common import RowId
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/changes", tags=["changes"])


class ChangeQuery(ChangeFilter, Paging):
    pass


@router.get("")
def list_changes(query: Annotated[ChangeQuery, Query()], db: Db, caller: Caller) -> Page[ChangeOut]:
    """Newest first."""
    with db.read() as session:
        return changes.list_changes(session, caller, query, query)


@router.get("/{change_id}")
def get_change(
    change_id: RowId,
    db: Db,
    caller: Caller,
    rows: Annotated[int, Query(ge=0, le=1000)] = 50,
    start: Annotated[int | None, Query(ge=0, le=10**9)] = None,
) -> ChangeDetail:
    """With word-level differences for its first `rows` rows, or for that many after the first `start`."""
    with db.read() as session:
        return changes.get_change(session, caller, change_id, rows=rows, start=start)


@router.post("/{change_id}/approve")
async def approve(change_id: RowId, db: Db, caller: Caller, body: Approval | None = None) -> ChangeOut:
    """For a research plan, this returns when the answer is in the conversation that asked for it."""
    change = await asyncio.to_thread(changes.approve, db, caller, change_id, body.skip if body else ())
    await following.research_answers(db, caller, [change.id])
    return change


@router.post("/{change_id}/reject")
def reject(change_id: RowId, db: Db, caller: Caller, body: Rejection | None = None) -> ChangeOut:
    """The note is optional, and a blank one counts as none."""
    note = body.note.strip() if body and body.note else None
    return changes.reject(db, caller, change_id, note or None)


@router.post("/{change_id}/undo")
def undo(change_id: RowId, db: Db, caller: Caller, skip_conflicts: bool = False) -> ChangeOut | None:
    """Gives the new change. A conflict changes nothing, unless `skip_conflicts` asks to undo the rest."""
    write, _ = changes.bulk_change(
        db, caller, lambda w: changes.undo(w, [change_id], skip_conflicts=skip_conflicts)
    )
    return write.change
