"""Posts that are alike. A job works them out, so that a page only reads a few rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Select, delete, func, insert, select, union_all, update
from sqlalchemy.orm import Session

from blogagent.encoders import Vectors
from blogagent.models import IndexedPost, Post, RelatedEdition, RelatedPost, is_public
from blogagent.services.posts.passages import stored

_KEPT = 6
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


def save(session: Session, nearest: dict[int, dict[int, int]]) -> bool:
    """Whether any page may show other related posts now. Posts that were erased meanwhile are left out."""
    old = select(RelatedPost.post_id, RelatedPost.other_id).where(RelatedPost.post_id.in_(nearest))
    before = {(row.post_id, row.other_id) for row in session.execute(old)}
    named = {*nearest, *(i for near in nearest.values() for i in near), *(i for _, i in before)}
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
    moved = before ^ {(row["post_id"], row["other_id"]) for row in rows}
    return any(statuses.get(one) == statuses.get(other) == "published" for one, other in moved)


def show_on_pages(session: Session) -> None:
    """Drops cached pages, so a job does it once, at its end."""
    number = edition(session)
    session.execute(delete(RelatedEdition))
    session.execute(insert(RelatedEdition).values(number=number + 1))


def edition(session: Session) -> int:
    return session.scalar(select(RelatedEdition.number)) or 0


def public_ids(post_id: int, most: int) -> Select[int]:
    """The nearest first. Both directions count, so that an old post leads to a new one."""
    pairs = union_all(
        select(RelatedPost.other_id.label("id"), RelatedPost.similarity).filter_by(post_id=post_id),
        select(RelatedPost.post_id, RelatedPost.similarity).filter_by(other_id=post_id),
    ).subquery()
    near = (
        select(pairs.c.id, func.max(pairs.c.similarity).label("similarity")).group_by(pairs.c.id).subquery()
    )
    query = select(Post.id).join(near, near.c.id == Post.id).where(Post.kind == "post", is_public())
    return query.order_by(near.c.similarity.desc(), Post.id).limit(most)
