"""The comments that readers see. There is no actor here: all starts from a public post."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Comment, Post, is_public
from blogagent.models.posts import comments_are_open
from blogagent.services import subjects
from blogagent.services.rows import AnyRow
from blogagent.services.site.settings import get_site

_APPROVED = (
    select(Comment)
    .filter_by(post_id=bindparam("post"), status="approved")
    .order_by(Comment.created_at, Comment.id)
)


@dataclass(frozen=True)
class Shown:
    """All that a theme can know of a comment, so that no template can show an e-mail address."""

    id: int
    name: str
    content: str
    date: datetime
    is_staff: bool
    depth: int = 0
    parent_id: int | None = None
    parent_name: str = ""


@dataclass(frozen=True)
class Discussion:
    post_id: int
    is_open: bool
    comments: list[Shown]  # each followed by its replies


def discussion(session: Session, post: Post | AnyRow) -> Discussion:
    """A reply to a comment that is not shown stands by itself, so that it never seems to answer another."""
    subjects.note(session, subjects.comments(post.id))
    rows = {row.id: row for row in session.scalars(_APPROVED, {"post": post.id})}
    replies: dict[int | None, list[Comment]] = defaultdict(list)
    for row in rows.values():
        replies[row.parent_id if row.parent_id in rows else None].append(row)
    shown: dict[int, Shown] = {}
    # All are put under the first comments, in case an import made some answer each other in a ring.
    stack: list[tuple[Comment, Shown | None]] = [(r, None) for r in [*replies[None], *rows.values()][::-1]]
    while stack:
        row, parent = stack.pop()
        if row.id not in shown:
            shown[row.id] = _shown(row, parent)
            stack += [(reply, shown[row.id]) for reply in reversed(replies[row.id])]
    return Discussion(post.id, comments_are_open(post.kind, post.comment_status), list(shown.values()))


def open_post(session: Session, post_id: int) -> Post:
    """One that is hidden gets the same answer as one that does not exist."""
    post = session.scalar(select(Post).where(Post.id == post_id, is_public()))
    if not (post and get_site(session).comments and comments_are_open(post.kind, post.comment_status)):
        raise NotFound("That post is not here, or takes no comments now.")
    return post


def answerable(session: Session, post_id: int, comment_id: int | None) -> Shown | None:
    row = session.scalar(select(Comment).filter_by(id=comment_id, post_id=post_id, status="approved"))
    return _shown(row, None) if row else None


def _shown(row: Comment, parent: Shown | None) -> Shown:
    place = (parent.depth + 1, parent.id, parent.name) if parent else (0, None, "")
    return Shown(row.id, row.name, row.content, row.created_at, row.user_id is not None, *place)
