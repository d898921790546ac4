"""Marks of imported posts and people that were erased, so that importing again does not bring them back."""

from datetime import datetime
from hashlib import sha256

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Post, Tombstone, User
from blogagent.services.changes.erasing import Erasure
from blogagent.services.rows import load


def leave(session: Session, erasure: Erasure) -> None:
    """Call it before erasing. An import that was undone leaves none, so that it can be tried again."""
    for post in load(session, Post, list(erasure.states.get(Post.__tablename__, ()))):
        session.add(
            Tombstone(
                kind="post", source_key=post.source_key, identity=own_identity(post.guid, post.created_at)
            )
        )
    for user_id in erasure.states.get(User.__tablename__, ()):
        key = User.__tablename__, user_id
        session.add_all(
            Tombstone(kind="person", source_key=found) for found in erasure.values(key, ["source_key"])
        )
        session.add_all(
            Tombstone(kind="person", identity=mark(found)) for found in erasure.values(key, ["email"])
        )


def of_kind(session: Session, kind: str) -> list[Tombstone]:
    return list(session.scalars(select(Tombstone).filter_by(kind=kind).order_by(Tombstone.id)))


def own_identity(guid: str, created_at: datetime | None) -> str:
    """What tells a post in blogagent's own export."""
    return mark(f"{guid} {created_at and created_at.timestamp()}")


def mark(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
