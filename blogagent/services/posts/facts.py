"""Keeping each post's length, gaps and links in step with it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from blogagent.markup.measuring import measure
from blogagent.models import Post, PostBacklog, PostFacts, PostLink
from blogagent.services.posts.linking import target_of
from blogagent.services.rows import Writing
from blogagent.text import fold

SOURCES = ("title", "content", "excerpt", "cover", "cover_alt")


def prepare(session: Session, post_ids: Sequence[int]) -> Writing:
    """It also forgets those that are gone."""
    query = select(Post.id, *(getattr(Post, name) for name in SOURCES)).where(Post.id.in_(post_ids))
    facts: list[dict[str, Any]] = []
    links: list[dict[str, Any]] = []
    for post in session.execute(query):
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

    def write(writing: Session) -> None:
        for model, rows in ((PostFacts, facts), (PostLink, links)):
            writing.execute(delete(model).where(model.post_id.in_(post_ids)))
            if rows:
                writing.connection().execute(insert(model), rows)

    return write


def folded_title(text: str) -> str:
    return " ".join(fold(text).replace("’", "'").split())


def lengths(session: Session, post_ids: Sequence[int]) -> dict[int, int]:
    """Those that wait in the backlog are measured now."""
    waits = select(PostBacklog).where(PostBacklog.post_id == PostFacts.post_id).exists()
    query = select(PostFacts.post_id, PostFacts.words).where(PostFacts.post_id.in_(post_ids), ~waits)
    found = dict(session.execute(query).all())
    if rest := set(post_ids) - found.keys():
        texts = session.execute(select(Post.id, Post.content).where(Post.id.in_(rest)))
        found |= {post_id: measure(text).words for post_id, text in texts}
    return found
