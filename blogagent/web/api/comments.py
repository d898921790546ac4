from typing import Annotated

from fastapi import APIRouter, Query, Response

from blogagent.schemas.base import Page
from blogagent.schemas.changes import ChangeOut, ErasureOut
from blogagent.schemas.comments import CommentCreate, CommentOut, CommentQuery, CommentUpdate, Moderation
from blogagent.services.changes import change
from blogagent.services.readers.comments import finding, moderation
from blogagent.services.upkeep import erasure
from blogagent.web.api import erasing
from blogagent.web.api.common import RowId, outcome
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/comments", tags=["comments"])


@router.get("")
def list_comments(query: Annotated[CommentQuery, Query()], db: Db, caller: Caller) -> Page[CommentOut]:
    """The latest to arrive first. Those of a post in the trash are listed only under its `post_id`."""
    with db.read() as session:
        return finding.list_comments(session, caller, query, query)


@router.post("", status_code=201, response_model=CommentOut)
def create_comment(body: CommentCreate, response: Response, db: Db, caller: Caller) -> CommentOut | Response:
    """Your own reply also approves the comment that it answers."""
    with change(db, caller) as write:
        comment = moderation.create_comment(write.session, write.actor, body)
    return outcome(write, response, comment)


@router.post("/moderate")
def moderate(body: Moderation, db: Db, caller: Caller) -> ChangeOut | None:
    """Give many comments one status, as one change. Null if they had it already."""
    with change(db, caller) as write:
        moderation.set_status(write.session, write.actor, body.ids, body.status)
    return write.change


@router.get("/erase")
def plan_erasure(db: Db, caller: Caller) -> ErasureOut:
    """What erasing the deleted comments would take."""
    return erasing.preview(db, caller, erasure.plan_comments)


@router.post("/erase")
def erase_deleted(db: Db, caller: Caller, confirm: str | None = None) -> ChangeOut | None:
    """Clear deleted comments from the log and from conversations. For admins; cannot be undone."""
    return erasing.erase(db, caller, erasure.plan_comments, key=confirm)


@router.get("/{comment_id}")
def get_comment(comment_id: RowId, db: Db, caller: Caller) -> CommentOut:
    with db.read() as session:
        return finding.get_comment(session, caller, comment_id)


@router.patch("/{comment_id}", response_model=CommentOut)
def update_comment(
    comment_id: RowId, body: CommentUpdate, response: Response, db: Db, caller: Caller
) -> CommentOut | Response:
    with change(db, caller) as write:
        comment = moderation.update_comment(write.session, write.actor, comment_id, body)
    return outcome(write, response, comment)


@router.delete("/{comment_id}", status_code=204)
def delete_comment(comment_id: RowId, response: Response, db: Db, caller: Caller) -> None:
    """Replies to it stay."""
    with change(db, caller) as write:
        moderation.delete_comments(write.session, write.actor, [comment_id])
    outcome(write, response, None)
