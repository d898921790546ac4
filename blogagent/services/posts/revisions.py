"""A post's revisions: its changes in the log, read backwards from the post as it stands."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.models import Change, ChangeRow, Post, Tag
from blogagent.schemas.changes import RowDiff
from blogagent.schemas.posts import PostOut, PostUpdate, Revision
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, Values, snapshot
from blogagent.services.changes.diff import field_diffs, row_diff
from blogagent.services.changes.history import Edit, before, history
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
    """Bring back its title, text, excerpt, cover and tags. Status, date, address and authors stay.

    Without a version, its title, text and excerpt become what they were before they were last edited.
    """
    post = editable_row(session, actor, post_id)
    edit = next((delta for _, delta in _history(session, post) if delta.changed(*_WRITING)), None)
    if version:
        then = _as_of(session, post, version)
        values = {name: then[name] for name in (*_WRITING, "cover", "cover_alt")}
        values["tags"] = _tag_names(session, then["tag_ids"])
    elif edit:
        values = {name: edit.was(name) for name in _WRITING if edit.changed(name)}
    else:
        raise NotFound(f"The text of post {post_id} has never been edited, so it has no earlier version.")
    return update_post(session, actor, post_id, PostUpdate.model_construct(**values))


def rewritten_by_others_since(session: Session, actor: Actor, post_id: int, version: int) -> bool:
    """Whether its text was edited after that version, other than by the actor's own hand."""
    post = session.get_one(Post, post_id)
    return post.version > version and any(
        delta.changed(*_WRITING) and (record.actor_id != actor.id or record.by_agent)
        for record, delta in _history(session, post)
        if delta.now("version") > version
    )


def made_private_since(session: Session, post_id: int, instant: datetime) -> bool:
    query = select(Change.id).join(ChangeRow).filter_by(table_name=Post.__tablename__, row_id=post_id)
    applied = Change.sequence.is_not(None), func.coalesce(Change.decided_at, Change.created_at) > instant
    query = query.where(*applied, ChangeRow.after["status"].as_string() == "private")
    return session.scalar(query.limit(1)) is not None


def _tag_names(session: Session, tag_ids: list[int]) -> list[str]:
    """A tag that has since been deleted is named by the log."""
    names = []
    for tag_id in tag_ids:
        if tag := session.get(Tag, tag_id):
            names.append(tag.name)
        else:
            names += [delta.was("name") for _, delta in history(session, Tag.__tablename__, tag_id)[-1:]]
    return names


def _history(session: Session, post: Post) -> list[Edit]:
    """Newest first. A deleted post came back as it was, so its deletion is no revision."""
    return [edit for edit in reversed(history(session, Post.__tablename__, post.id)) if edit[1].after]


def _as_of(session: Session, post: Post, version: int) -> Values:
    edits = history(session, Post.__tablename__, post.id)
    for number, (_, delta) in enumerate(edits):
        if delta.now("version") == version:
            return before(snapshot(post), edits[number + 1 :])
    raise NotFound(f"Post {post.id} has no version {version}. List its revisions to see which it has.")
