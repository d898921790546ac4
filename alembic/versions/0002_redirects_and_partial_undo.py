"""Redirects between any two addresses, undo row by row, and marks of erased imports"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _redirects()
    _log()
    op.create_table(
        "tombstones",
        sa.Column("id", INTEGER, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("source_key", sa.Text(), nullable=True),
        sa.Column("identity", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tombstones")),
    )


def _log() -> None:
    for table, name, default in (
        ("changes", "public", sa.true()),
        ("changes", "partial", sa.false()),
        ("changes", "partly_undone", sa.false()),
        ("change_rows", "undone", sa.false()),
        ("change_rows", "always_shown", sa.false()),
    ):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=default))
    op.add_column("changes", sa.Column("audience", sa.Text(), nullable=False, server_default="admins"))
    op.add_column("changes", sa.Column("remark", sa.Text(), nullable=False, server_default=""))
    op.add_column("changes", sa.Column("headline", sa.Text(), nullable=True))
    op.create_index(op.f("ix_changes_public_sequence"), "changes", ["public", "sequence"], unique=False)

    changes = sa.table("changes", sa.column("headline"), sa.column("clauses", sa.JSON))
    first = changes.c.clauses[0].as_string()
    op.execute(changes.update().where(first.like("Import %")).values(headline=first))
    op.execute("UPDATE changes SET audience = 'editors' WHERE posts_only")
    op.execute("UPDATE changes SET audience = 'nobody' WHERE private")
    # A model's write that did not wait cannot have reached readers. Any other may have.
    op.execute(
        "UPDATE changes SET public = false WHERE sequence IS NULL OR (by_agent AND decided_by IS NULL)"
    )
    op.execute(
        "UPDATE change_rows SET undone = true "
        "WHERE change_id IN (SELECT id FROM changes WHERE status = 'undone')"
    )
    op.drop_column("changes", "posts_only")
    op.drop_column("changes", "private")


def _redirects() -> None:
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
