"""Redirects between any two addresses"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    # Copied and not renamed, since SQLite cannot rename its constraints.
    op.create_table(
        "old_paths",
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["post_id"], ["posts.id"], name=op.f("fk_old_paths_post_id")),
        sa.PrimaryKeyConstraint("post_id", "path", name=op.f("pk_old_paths")),
    )
    op.create_index(op.f("ix_old_paths_path"), "old_paths", ["path"], unique=False)
    op.execute("INSERT INTO old_paths (post_id, path) SELECT post_id, path FROM redirects")
    op.drop_table("redirects")
    op.create_table(
        "redirects",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("version", INTEGER, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_redirects")),
        sa.UniqueConstraint("path", name=op.f("uq_redirects_path")),
        sqlite_autoincrement=True,
    )
