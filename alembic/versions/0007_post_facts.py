"""What posts are selected by. The blog fills these tables when it next opens."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "post_facts",
        sa.Column("post_id", NUMBER, autoincrement=False, nullable=False),
        sa.Column("words", NUMBER, nullable=False),
        sa.Column("lacks_excerpt", sa.Boolean(), nullable=False),
        sa.Column("lacks_cover", sa.Boolean(), nullable=False),
        sa.Column("lacks_alt", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("post_id", name="pk_post_facts"),
    )
    op.create_index("ix_post_facts_words_post_id", "post_facts", ["words", "post_id"])
    op.create_table(
        "post_links",
        sa.Column("post_id", NUMBER, nullable=False),
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("domain", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("post_id", "number", name="pk_post_links"),
    )
    op.create_index("ix_post_links_domain", "post_links", ["domain"])
