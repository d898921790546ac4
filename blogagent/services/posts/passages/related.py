"""Posts that are alike. A job works them out, so that a page only reads a few rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BindParameter, Subquery, delete, func, insert, select, union_all, update
from sqlalchemy.orm import Session

from blogagent.encoders import Vectors
from blogagent.models import IndexedPost, Post, RelatedEdition, RelatedPost
from blogagent.services import subjects
from blogagent.services.posts.passages import stored

_KEPT = 6
_EDITIONS_KEPT = 100
_RELATED = 8_500  # a similarity, in ten-thousandths. This encoder gives even unrelated posts about 7,800.


@dataclass(frozen=True)
class Centres:
    """Every indexed post as one vector."""

    row_of: dict[int, int]
    ids: NDArray[np.int64]
    vectors: Vectors
    published: NDArray[np.bool_]

    @classmethod
    def read(cls, session: Session) -> "Centres":
        rows = session.execute(select(IndexedPost.post_id, IndexedPost.centre)).all()
        ids = np.array([row.post_id for row in rows], np.int64)
        published = session.scalars(select(Post.id).filter_by(kind="post", status="published")).all()
        vectors = stored.unpack(b"".join(row.centre for row in rows))
        return cls({row.post_id: n for n, row in enumerate(rows)}, ids, vectors, np.isin(ids, published))

    def nearest(self, post_ids: Sequence[int]) -> dict[int, dict[int, int]]:
        """For each post, its nearest published posts and, apart so that they crowd none out, the others."""
        rows = [self.row_of[post_id] for post_id in post_ids if post_id in self.row_of]
        found: dict[int, dict[int, int]] = {}
        for row, similarities in zip(rows, self.vectors[rows] @ self.vectors.T * 10_000, strict=True):
            similarities[row] = 0
            near = found[int(self.ids[row])] = {}
            for among in (self.published, ~self.published):
                best = np.flatnonzero(among & (similarities >= _RELATED))
                if len(best) > _KEPT:
                    best = best[np.argpartition(-similarities[best], _KEPT)[:_KEPT]]
                near.update({int(self.ids[other]): int(similarities[other]) for other in best})
        return found


def uncompared(session: Session) -> list[int]:
    return list(session.scalars(select(IndexedPost.post_id).where(~IndexedPost.compared)))


def save(session: Session, nearest: dict[int, dict[int, int]]) -> None:
    """Posts that were erased meanwhile are left out."""
    old = select(RelatedPost.post_id, RelatedPost.other_id, RelatedPost.similarity)
    before = {tuple(row) for row in session.execute(old.where(RelatedPost.post_id.in_(nearest)))}
    named = {*nearest, *(i for near in nearest.values() for i in near), *(row[1] for row in before)}
    statuses = dict(session.execute(select(Post.id, Post.status).where(Post.id.in_(named))).all())
    rows = [
        {"post_id": post_id, "other_id": other, "similarity": similarity}
        for post_id, near in nearest.items()
        for other, similarity in near.items()
        if post_id in statuses and other in statuses
    ]
    session.execute(delete(RelatedPost).where(RelatedPost.post_id.in_(nearest)))
    if rows:
        session.execute(insert(RelatedPost), rows)
    session.execute(update(IndexedPost).where(IndexedPost.post_id.in_(nearest)).values(compared=True))
    moved = [pair[:2] for pair in before ^ {tuple(row.values()) for row in rows}]
    if shown := {i for pair in moved if all(statuses.get(i) == "published" for i in pair) for i in pair}:
        number = edition(session) + 1
        session.execute(insert(RelatedEdition).values(number=number, post_ids=sorted(shown)))
        session.execute(delete(RelatedEdition).where(RelatedEdition.number <= number - _EDITIONS_KEPT))


def edition(session: Session) -> int:
    return session.scalar(select(func.max(RelatedEdition.number))) or 0


def subjects_since(session: Session, number: int) -> set[str]:
    """What later editions have done to public pages."""
    later = session.scalars(select(RelatedEdition.post_ids).where(RelatedEdition.number > number)).all()
    if len(later) >= _EDITIONS_KEPT:
        return {subjects.EVERYTHING}
    return {subjects.links_of(post_id) for post_ids in later for post_id in post_ids}


def near(post_id: int | BindParameter[int]) -> Subquery:
    """Ids and similarities. Both directions count, so that an old post leads to a new one."""
    pairs = union_all(
        select(RelatedPost.other_id.label("id"), RelatedPost.similarity).filter_by(post_id=post_id),
        select(RelatedPost.post_id, RelatedPost.similarity).filter_by(other_id=post_id),
    ).subquery()
    return (
        select(pairs.c.id, func.max(pairs.c.similarity).label("similarity")).group_by(pairs.c.id).subquery()
    )
