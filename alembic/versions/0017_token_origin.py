"""The database that a token was last known in"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("credentials", sa.Column("origin", sa.Text(), nullable=True))
