"""A post's revisions: its changes in the log, read backwards from the post as it stands."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow, Post, User
from blogagent.schemas.changes import RowDiff
from blogagent.schemas.posts import PostOut, PostUpdate, Revision
from blogagent.services.access import Actor
from blogagent.services.changes.delta import Delta, Values, snapshot
from blogagent.services.changes.diff import row_diff
from blogagent.services.changes.summary import FIELD_NAMES, Namer
from blogagent.services.posts import editable_row, update_post

_WRITING = ("title", "content", "excerpt")


def list_revisions(session: Session, actor: Actor, post_id: int) -> list[Revision]:
    """Newest first. Only those who may edit a post see what it used to say."""
    revisions = []
    for record, delta in _history(session, editable_row(session, actor, post_id)):
        author = session.get(User, record.actor_id)
        fields = [FIELD_NAMES.get(name, name) for name in delta.fields if name != "trashed_from"]
        revisions.append(
            Revision(
                version=delta.now("version"),
                change_id=record.id,
                at=record.decided_at or record.created_at,
                actor=author.name if author else f"deleted user {record.actor_id}",
                by_agent=record.by_agent,
                fields=["created"] if delta.action == "create" else fields,
            )
        )
    return revisions


def compare_revisions(
    session: Session, actor: Actor, post_id: int, old: int, new: int | None = None
) -> RowDiff:
    post = editable_row(session, actor, post_id)
    delta = Delta("posts", post_id, _as_of(session, post, old), _as_of(session, post, new or post.version))
    return row_diff(delta, Namer(session, []))


def restore_revision(session: Session, actor: Actor, post_id: int, version: int) -> PostOut:
    """Bring back its title, text and excerpt, as a new revision. Status, address and tags stay."""
    values = _as_of(session, editable_row(session, actor, post_id), version)
    return update_post(
        session, actor, post_id, PostUpdate.model_construct(**{n: values[n] for n in _WRITING})
    )


def edited_by_others(session: Session, actor: Actor, post_id: int) -> bool:
    query = (
        select(Change.id).join(ChangeRow).where(ChangeRow.table_name == "posts", ChangeRow.row_id == post_id)
    )
    return (
        session.scalar(query.where(Change.actor_id != actor.id, Change.sequence.is_not(None)).limit(1))
        is not None
    )


def _history(session: Session, post: Post) -> Iterator[tuple[Change, Delta]]:
    query = select(Change, ChangeRow.before, ChangeRow.after).join(ChangeRow)
    query = query.where(
        ChangeRow.table_name == "posts", ChangeRow.row_id == post.id, Change.sequence.is_not(None)
    )
    for record, before, after in session.execute(query.order_by(Change.sequence.desc())):
        delta = Delta("posts", post.id, before, after)
        if delta.action != "delete":  # it came back as it was, so that is no revision
            yield record, delta


def _as_of(session: Session, post: Post, version: int) -> Values:
    values = snapshot(post)
    for _, delta in _history(session, post):
        if delta.now("version") == version:
            return values
        values |= delta.before or {}
    raise NotFound(f"Post {post.id} has no version {version}. List its revisions to see which it has.")
