"""Comments"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("site", sa.Column("comments", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("posts", sa.Column("comment_status", sa.Text()))
    op.create_table(
        "comments",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("version", INTEGER, nullable=False),
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("parent_id", INTEGER),
        sa.Column("user_id", INTEGER),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text()),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_comments"),
        sa.ForeignKeyConstraint(["post_id"], ["posts.id"], name="fk_comments_post_id"),
        sqlite_autoincrement=True,
    )
    for columns in (["post_id", "status"], ["status", "post_id"], ["user_id"]):
        op.create_index(f"ix_comments_{'_'.join(columns)}", "comments", columns)
    op.create_table(
        "comment_arrivals",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_comment_arrivals"),
    )
