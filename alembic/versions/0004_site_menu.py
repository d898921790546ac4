"""The blog's language and menu"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("site", sa.Column("language", sa.Text(), nullable=False, server_default="en"))
    op.add_column("site", sa.Column("menu", sa.Text(), nullable=False, server_default=""))
