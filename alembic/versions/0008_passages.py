"""Vectors of passages, and related posts"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "passage_vectors",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("digests", sa.LargeBinary(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_passage_vectors"),
        sa.UniqueConstraint("post_id", name="uq_passage_vectors_post_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "indexed_posts",
        sa.Column("post_id", INTEGER, nullable=False, autoincrement=False),
        sa.Column("compared", sa.Boolean(), nullable=False),
        sa.Column("centre", sa.LargeBinary(), nullable=False),
        sa.Column("sketch", sa.LargeBinary(), nullable=False),
        sa.Column("passages", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("post_id", name="pk_indexed_posts"),
    )
    op.create_index("ix_indexed_posts_compared", "indexed_posts", ["compared"])
    op.create_table(
        "related_posts",
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("other_id", INTEGER, nullable=False),
        sa.Column("similarity", INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("post_id", "other_id", name="pk_related_posts"),
    )
    op.create_index("ix_related_posts_other_id", "related_posts", ["other_id"])
    op.create_table(
        "related_edition",
        sa.Column("number", INTEGER, nullable=False, autoincrement=False),
        sa.PrimaryKeyConstraint("number", name="pk_related_edition"),
    )
