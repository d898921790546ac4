"""Posts that search has yet to index"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "post_backlog",
        sa.Column("post_id", INTEGER, nullable=False, autoincrement=False),
        sa.PrimaryKeyConstraint("post_id", name="pk_post_backlog"),
    )
