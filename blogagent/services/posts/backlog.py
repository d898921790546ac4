"""Keeping the search index and the posts' facts in step with the posts.

A few posts are done in their change's own transaction. Many would hold the write lock for too long, so they
go into the backlog, which is worked off a slice at a time. Whatever goes by the index waits for that.
"""

from collections.abc import Sequence

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from blogagent.models import Post, PostBacklog
from blogagent.services.changes.declaration import put_off
from blogagent.services.changes.later import Behind, catch_up_within
from blogagent.services.posts import facts, search
from blogagent.services.rows import Writing, chunks, total
from blogagent.text import counted

SLICE = 100  # posts


def follow(session: Session, post_ids: Sequence[int] = ()) -> None:
    """These posts were made, rewritten or deleted. If the index was built in another way, all are redone."""
    if not search.is_current(session):
        search.start_over(session)
        post_ids = sorted({*post_ids, *session.scalars(select(Post.id))})
    if len(post_ids) <= SLICE:
        refresh(session, post_ids)
        return
    for chunk in chunks(post_ids, 5000):
        session.execute(delete(PostBacklog).where(PostBacklog.post_id.in_(chunk)))
        # With RETURNING, SQLAlchemy sends many rows in one statement.
        session.execute(insert(PostBacklog).returning(PostBacklog.post_id), [{"post_id": i} for i in chunk])
    put_off(session)


def refresh(session: Session, post_ids: Sequence[int]) -> None:
    """At once, however many they are."""
    for chunk in chunks(post_ids):
        _prepare(session, chunk)(session)


def next_slice(session: Session) -> Writing | None:
    ids = session.scalars(select(PostBacklog.post_id).order_by(PostBacklog.post_id).limit(SLICE)).all()
    if not ids:
        return None
    seen, write = _state(session, ids), _prepare(session, ids)
    return lambda writing: write(writing) if _state(writing, ids) == seen else None


def size(session: Session) -> int:
    return total(session, PostBacklog)


def require_caught_up(session: Session) -> None:
    """A count or a change that went by the index now would miss posts."""
    if not size(session):
        return
    catch_up_within(session)
    if left := size(session):
        raise Behind(
            f"A large change is still being indexed, with {counted(left, 'post')} to go. Until then posts "
            "cannot be selected by their words, length or links. Try again shortly."
        )


def _prepare(session: Session, post_ids: Sequence[int]) -> Writing:
    parts = search.prepare(session, post_ids), facts.prepare(session, post_ids)

    def write(writing: Session) -> None:
        for part in parts:
            part(writing)
        writing.execute(delete(PostBacklog).where(PostBacklog.post_id.in_(post_ids)))

    return write


def _state(session: Session, post_ids: Sequence[int]) -> object:
    versions = select(Post.id, Post.version).where(Post.id.in_(post_ids)).order_by(Post.id)
    return search.blog_stemmer(session), session.execute(versions).all()
