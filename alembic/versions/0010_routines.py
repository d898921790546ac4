"""Routines, jobs for a later time, and the uploads that imports wait for"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("jobs", sa.Column("run_at", sa.DateTime(), nullable=True))
    op.add_column("jobs", sa.Column("cron", sa.Text(), nullable=True))
    op.add_column("jobs", sa.Column("conversation", sa.Text(), nullable=True))
    op.add_column("jobs", sa.Column("doing", sa.Text(), server_default="", nullable=False))
    op.add_column("jobs", sa.Column("result", sa.JSON(none_as_null=True), nullable=True))
