"""What the staff do with comments. Who may do what is in `tables.py`."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Invalid
from blogagent.models import Comment, CommentStatus
from blogagent.schemas.comments import CommentCreate, CommentOut, CommentUpdate
from blogagent.services.people.access import Actor
from blogagent.services.posts.posts import editable_row
from blogagent.services.readers.comments.finding import comment_rows, comments_out
from blogagent.services.versions import check_version


def create_comment(session: Session, actor: Actor, data: CommentCreate) -> CommentOut:
    """The staff's public reply also approves the comment that it answers."""
    is_own = data.name is None
    status = data.status or ("approved" if is_own else "pending")
    post_id = data.post_id
    if data.parent_id:
        (parent,) = comment_rows(session, actor, [data.parent_id])
        if post_id not in (None, parent.post_id):
            raise Invalid(f"Comment {parent.id} is on post {parent.post_id}, so a reply to it goes there.")
        post_id = parent.post_id
        if is_own and status == "approved":
            if parent.status == "spam":
                raise Conflict(f"Comment {parent.id} is marked as spam. Approve it before you reply.")
            parent.status = "approved"
    if post_id is None:
        raise Invalid("Give the `post_id` of a post, or the `parent_id` of a comment to reply to.")
    row = Comment(
        post_id=editable_row(session, actor, post_id).id,
        parent_id=data.parent_id,
        user_id=actor.id if is_own else None,
        name=data.name or actor.name,
        email=data.email,
        content=data.content,
        status=status,
    )
    session.add(row)
    return _saved(session, actor, row)


def update_comment(session: Session, actor: Actor, comment_id: int, data: CommentUpdate) -> CommentOut:
    (row,) = comment_rows(session, actor, [comment_id])
    check_version(row, data.version, f"Comment {comment_id}")
    for field, value in data.model_dump(exclude={"version"}, exclude_none=True).items():
        setattr(row, field, value)
    return _saved(session, actor, row)


def set_status(session: Session, actor: Actor, ids: Sequence[int], status: CommentStatus) -> None:
    for row in comment_rows(session, actor, ids):
        row.status = status


def delete_comments(session: Session, actor: Actor, ids: Sequence[int]) -> None:
    for row in comment_rows(session, actor, ids):
        session.delete(row)


def _saved(session: Session, actor: Actor, row: Comment) -> CommentOut:
    session.flush()
    return comments_out(session, actor, [row])[0]
