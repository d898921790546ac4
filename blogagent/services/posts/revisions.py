"""A post's revisions: its changes in the log, read backwards from the post as it stands."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow, Post, User
from blogagent.schemas.changes import RowDiff
from blogagent.schemas.posts import PostOut, PostUpdate, Revision
from blogagent.services.changes.delta import Delta, Values, snapshot
from blogagent.services.changes.diff import row_diff
from blogagent.services.changes.log import touched_by_others
from blogagent.services.changes.summary import FIELD_NAMES, Namer
from blogagent.services.people.access import Actor
from blogagent.services.posts.posts import editable_row, update_post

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


def written_by_others(session: Session, actor: Actor, post_id: int) -> bool:
    """Whether its text may be anyone's but the actor's: by byline, by import or by an edit."""
    post = session.get_one(Post, post_id)
    if post.mock and post.version == 1:
        return False
    foreign = post.author_id != actor.id or post.coauthor_ids or post.source_key
    return bool(foreign) or touched_by_others(session, actor, "posts", post_id, ("content", "excerpt"))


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
