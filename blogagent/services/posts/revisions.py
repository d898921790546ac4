"""A post's revisions: its changes in the log, read backwards from the post as it stands."""

from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Post
from blogagent.schemas.changes import RowDiff
from blogagent.schemas.posts import PostOut, PostUpdate, Revision
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, Values, snapshot
from blogagent.services.changes.diff import field_diffs, row_diff
from blogagent.services.changes.history import Edit, history
from blogagent.services.changes.wording import Namer
from blogagent.services.people.access import Actor, name_of
from blogagent.services.posts.posts import editable_row, update_post

_WRITING = ("title", "content", "excerpt")


def list_revisions(session: Session, actor: Actor, post_id: int) -> list[Revision]:
    """Newest first. Only those who may edit a post see what it used to say."""
    revisions = []
    for record, delta in _history(session, editable_row(session, actor, post_id)):
        fields = [TABLES[delta.table].field_name(name) for name in delta.fields if name != "trashed_from"]
        revisions.append(
            Revision(
                version=delta.now("version"),
                change_id=record.id,
                at=record.happened_at,
                actor=name_of(session, record.actor_id),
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
    return row_diff(delta, field_diffs(delta, Namer(session)).values())


def restore_revision(session: Session, actor: Actor, post_id: int, version: int | None = None) -> PostOut:
    """Bring back its title, text and excerpt, as a new revision. Status, address and tags stay.

    Without a version, they become what they were before they were last edited.
    """
    post = editable_row(session, actor, post_id)
    edit = next((delta for _, delta in _history(session, post) if delta.changed(*_WRITING)), None)
    if version:
        values = _as_of(session, post, version)
    elif edit:
        values = snapshot(post) | (edit.before or {})
    else:
        raise NotFound(f"The text of post {post_id} has never been edited, so it has no earlier version.")
    return update_post(
        session, actor, post_id, PostUpdate.model_construct(**{n: values[n] for n in _WRITING})
    )


def _history(session: Session, post: Post) -> list[Edit]:
    """Newest first. A deleted post came back as it was, so its deletion is no revision."""
    return [edit for edit in reversed(history(session, Post.__tablename__, post.id)) if edit[1].after]


def _as_of(session: Session, post: Post, version: int) -> Values:
    values = snapshot(post)
    for _, delta in _history(session, post):
        if delta.now("version") == version:
            return values
        values |= delta.before or {}
    raise NotFound(f"Post {post.id} has no version {version}. List its revisions to see which it has.")
