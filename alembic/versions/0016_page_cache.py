"""Rendered posts, and what each change does to pages"""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("changes", sa.Column("subjects", sa.JSON(), nullable=True))
    op.add_column("related_edition", sa.Column("post_ids", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "post_renderings",
        sa.Column("post_id", INTEGER, nullable=False, autoincrement=False),
        sa.Column("renderer", sa.Text(), nullable=False),
        sa.Column("minutes", INTEGER, nullable=False),
        sa.Column("opening", sa.Text(), nullable=False),
        sa.Column("html", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("post_id", name="pk_post_renderings"),
    )
