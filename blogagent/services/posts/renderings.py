"""Published posts as HTML. It is stored, so that no reader waits while Markdown is rendered.

A change renders a few posts itself. More are left to the server's background, and until then a page renders
what it needs.
"""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import ColumnElement, and_, bindparam, delete, insert, select
from sqlalchemy.orm import Session

from blogagent.markup.rendering import Rendering, renderer
from blogagent.models import Post, PostRendering
from blogagent.services.changes import Delta
from blogagent.services.rows import Writing, chunks

_AT_ONCE = 10  # posts
# What another version rendered is never shown, since that may have let through what this one removes.
IS_OF_POST = and_(
    PostRendering.post_id == Post.id, PostRendering.renderer == bindparam("renderer", callable_=renderer)
)


def follow(session: Session, deltas: Sequence[Delta]) -> None:
    for chunk in chunks([d.id for d in deltas if d.action == "delete" or d.changed("content")], 5000):
        session.execute(delete(PostRendering).where(PostRendering.post_id.in_(chunk)))
    published = [delta.id for delta in deltas if delta.now("status") == "published"]
    if 0 < len(published) <= _AT_ONCE and (write := next_slice(session, Post.id.in_(published))):
        write(session)


def next_slice(session: Session, *where: ColumnElement[bool]) -> Writing | None:
    """The newest of those that are missing."""
    missing = Post.status == "published", ~select(1).where(IS_OF_POST).exists(), *where
    ids = session.scalars(select(Post.id).where(*missing).order_by(Post.published_at.desc()).limit(_AT_ONCE))
    query = select(Post.id, Post.version, Post.content).where(Post.id.in_(ids.all()))
    made = {(row.id, row.version): Rendering.of(row.content) for row in session.execute(query)}

    def write(writing: Session) -> None:
        versions = select(Post.id, Post.version).where(Post.id.in_([post_id for post_id, _ in made]))
        unedited = {key[0]: made[key] for key in map(tuple, writing.execute(versions)) if key in made}
        writing.execute(delete(PostRendering).where(PostRendering.post_id.in_(unedited)))
        if rows := [{"post_id": i, "renderer": renderer(), **asdict(each)} for i, each in unedited.items()]:
            writing.connection().execute(insert(PostRendering), rows)

    return write if made else None
