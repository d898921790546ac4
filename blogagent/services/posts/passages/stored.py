"""Passages and their vectors as they are kept in the database."""

from collections.abc import Iterator, Sequence
from hashlib import blake2s

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.encoders import Vectors
from blogagent.encoders.search import DIMENSIONS
from blogagent.models import IndexedPost, PassageVectors
from blogagent.services.posts.passages.splitting import Passage
from blogagent.services.rows import chunks

_HALF = "<f2"
_DIGEST_BYTES = 8


def pack(vectors: Vectors) -> bytes:
    return vectors.astype(_HALF).tobytes()


def unpack(packed: bytes) -> Vectors:
    return np.frombuffer(packed, _HALF).astype(np.float32).reshape(-1, DIMENSIONS)


def digest(text: str) -> bytes:
    return blake2s(text.encode(), digest_size=_DIGEST_BYTES).digest()


def by_digest(session: Session, post_id: int) -> dict[bytes, Vectors]:
    """What was last embedded of a post, which may have been edited since."""
    row = session.scalar(select(PassageVectors).filter_by(post_id=post_id))
    return (
        dict(zip(map(bytes, chunks(row.digests, _DIGEST_BYTES)), unpack(row.vectors), strict=True))
        if row
        else {}
    )


def passages(session: Session, post_id: int) -> list[Passage]:
    """There are none if the post has been edited since it was embedded."""
    kept = session.scalar(select(IndexedPost.passages).filter_by(post_id=post_id))
    return [Passage(*each) for each in kept or ()]


def current(session: Session, post_ids: Sequence[int]) -> Iterator[tuple[int, Vectors]]:
    """The vectors of those posts that have not been edited since they were embedded."""
    query = select(PassageVectors.post_id, PassageVectors.vectors)
    query = query.join(IndexedPost, IndexedPost.post_id == PassageVectors.post_id)
    for post_id, packed in session.execute(query.where(PassageVectors.post_id.in_(post_ids))):
        yield post_id, unpack(packed)
