"""Results of reworking posts, previews that can lose a row, and translations"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "rework_answers",
        sa.Column("job_id", INTEGER, nullable=False),
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("job_id", "post_id", "key", name=op.f("pk_rework_answers")),
    )
    op.add_column("changes", sa.Column("divisible", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("posts", sa.Column("language", sa.Text(), server_default="", nullable=False))
    op.add_column("posts", sa.Column("translation_of", INTEGER, nullable=True))
    op.create_index(op.f("ix_posts_translation_of"), "posts", ["translation_of"], unique=False)
