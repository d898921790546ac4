"""Subscribers"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("site", sa.Column("subscribing", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "subscribers",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("version", INTEGER, nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_subscribers"),
        sa.UniqueConstraint("email", name="uq_subscribers_email"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_subscribers_status", "subscribers", ["status"])
    op.create_table(
        "mailboxes",
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("subscriber_id", INTEGER),
        sa.Column("left_at", sa.DateTime()),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("mark", name="pk_mailboxes"),
        sa.UniqueConstraint("key", name="uq_mailboxes_key"),
    )
    op.create_index("ix_mailboxes_subscriber_id", "mailboxes", ["subscriber_id"])
    op.create_table(
        "sign_ups",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("inbox", sa.Text(), nullable=False),
        sa.Column("subscriber_id", INTEGER),
        sa.Column("digest", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_sign_ups"),
        sa.UniqueConstraint("digest", name="uq_sign_ups_digest"),
    )
    for column in ("at", "inbox", "subscriber_id"):
        op.create_index(f"ix_sign_ups_{column}", "sign_ups", [column])
