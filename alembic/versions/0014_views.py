"""Counts of views"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("site", sa.Column("count_views", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.create_table(
        "view_counts",
        sa.Column("post_id", NUMBER, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("referrer", sa.Text(), nullable=False),
        sa.Column("count", NUMBER, nullable=False),
        sa.PrimaryKeyConstraint("post_id", "day", "referrer", name="pk_view_counts"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_view_counts_day_post_id_count", "view_counts", ["day", "post_id", "count"])
    op.create_table(
        "counting_spans",
        sa.Column("first", sa.Date(), nullable=False),
        sa.Column("last", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("first", name="pk_counting_spans"),
    )
