"""Keeping each post's length, gaps and links in step with it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from blogagent.markup.measuring import measure
from blogagent.models import Post, PostFacts, PostLink
from blogagent.services.posts.linking import target_of
from blogagent.services.rows import chunks
from blogagent.text import fold

SOURCES = ("title", "content", "excerpt", "cover", "cover_alt")


def refresh(session: Session, post_ids: Sequence[int]) -> None:
    """Also forgets those that are gone."""
    query = select(Post.id, *(getattr(Post, name) for name in SOURCES))
    for chunk in chunks(post_ids):
        facts: list[dict[str, Any]] = []
        links: list[dict[str, Any]] = []
        for post in session.execute(query.where(Post.id.in_(chunk))):
            body = measure(post.content)
            facts.append(
                {
                    "post_id": post.id,
                    "words": body.words,
                    "lacks_excerpt": not post.excerpt.strip(),
                    "lacks_cover": not post.cover,
                    "lacks_alt": body.lacks_alt or bool(post.cover and not post.cover_alt.strip()),
                    "title": folded_title(post.title),
                }
            )
            targets = dict.fromkeys(filter(None, map(target_of, body.links)))
            links += [{"post_id": post.id, "number": n, **to._asdict()} for n, to in enumerate(targets)]
        for model, rows in ((PostFacts, facts), (PostLink, links)):
            session.execute(delete(model).where(model.post_id.in_(chunk)))
            if rows:
                session.connection().execute(insert(model), rows)


def folded_title(text: str) -> str:
    return " ".join(fold(text).replace("’", "'").split())


def unmeasured(session: Session) -> Sequence[int]:
    """The posts of a blog that an earlier version wrote."""
    known = select(PostFacts.post_id).where(PostFacts.post_id == Post.id).exists()
    return session.scalars(select(Post.id).where(~known)).all()


def lengths(session: Session, post_ids: Sequence[int]) -> dict[int, int]:
    query = select(PostFacts.post_id, PostFacts.words).where(PostFacts.post_id.in_(post_ids))
    return dict(session.execute(query).all())
