"""What search by meaning derives from posts. Writing it is not a change.

There are no foreign keys, which would stand in the way of an undo. A post's rows go when it does.
"""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import NEVER_REUSE_IDS, Base


class PassageVectors(Base):
    """A post's vectors. They outlast an edit, so that only the passages that changed are embedded again."""

    __tablename__ = "passage_vectors"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)  # new each time, which tells processes what to reload
    post_id: Mapped[int] = mapped_column(unique=True)
    digests: Mapped[bytes]
    vectors: Mapped[bytes]


class IndexedPost(Base):
    """A post whose vectors are up to date. An edit deletes the row, so no old passage can be quoted."""

    __tablename__ = "indexed_posts"

    post_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    compared: Mapped[bool] = mapped_column(index=True)  # its related posts have been worked out
    centre: Mapped[bytes]  # the mean of its vectors
    sketch: Mapped[bytes]  # of its wording, for finding copies
    passages: Mapped[list[Any]]  # the heading, anchor and text of each


class RelatedPost(Base):
    __tablename__ = "related_posts"

    post_id: Mapped[int] = mapped_column(primary_key=True)
    other_id: Mapped[int] = mapped_column(primary_key=True, index=True)
    similarity: Mapped[int]  # in ten-thousandths


class RelatedEdition(Base):
    """The latest times that published posts got other related posts, which tell the cache what to drop."""

    __tablename__ = "related_edition"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    post_ids: Mapped[list[Any]] = mapped_column(server_default="[]")
