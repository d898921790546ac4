"""Mailings and their deliveries"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "queued_mails",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("html", sa.Text()),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("tries", INTEGER, nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_queued_mails"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mailings",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("version", INTEGER, nullable=False),
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("user_id", INTEGER, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("asked_in", sa.Text()),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("planned_at", sa.DateTime()),
        sa.Column("recipients", INTEGER, nullable=False),
        sa.Column("newest_subscriber", INTEGER),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("html", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_mailings"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_mailings_post_id", "mailings", ["post_id"])
    op.create_table(
        "mailing_progress",
        sa.Column("id", INTEGER, autoincrement=False, nullable=False),
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("job_id", INTEGER, nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("began_at", sa.DateTime()),
        sa.Column("last_mail_at", sa.DateTime()),
        sa.Column("ended_at", sa.DateTime()),
        sa.Column("pauses", INTEGER, nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_mailing_progress"),
    )
    op.create_index("ix_mailing_progress_post_id", "mailing_progress", ["post_id"])
    op.create_table(
        "deliveries",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("mailing_id", INTEGER, nullable=False),
        sa.Column("post_id", INTEGER, nullable=False),
        sa.Column("subscriber_id", INTEGER),
        sa.Column("address", INTEGER),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("tries", INTEGER, nullable=False),
        sa.Column("retry_at", sa.DateTime()),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_deliveries"),
    )
    op.create_index("ix_deliveries_mailing_id_status_id", "deliveries", ["mailing_id", "status", "id"])
    gone = sa.text("status IN ('sending', 'sent', 'unknown')")
    op.create_index(
        "uq_deliveries_once",
        "deliveries",
        ["post_id", "address"],
        unique=True,
        sqlite_where=gone,
        postgresql_where=gone,
    )
