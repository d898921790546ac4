"""A search index with stems, phrases and ranks

It is left empty. The blog fills it when it opens, since `post_search_built` says that it was never built.
"""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("DROP TABLE post_search")
    op.execute("CREATE TABLE post_search_built (recipe text NOT NULL)")
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE post_search USING "
            """fts5(words, keyset, columnsize=0, tokenize="ascii tokenchars '+#.~^!$%=@'")"""
        )
        return
    op.execute(
        'CREATE TABLE post_search (rowid bigint PRIMARY KEY, words text COLLATE "C", keyset text COLLATE "C")'
    )
    # Its cost tells the planner to use the index, even where TOAST makes the table look small.
    op.execute(
        "CREATE FUNCTION post_search_keys(keyset text) RETURNS text[] IMMUTABLE PARALLEL SAFE COST 1000 "
        "LANGUAGE plpgsql AS $$ BEGIN RETURN string_to_array(keyset, ' '); END $$"
    )
    op.execute(
        "CREATE INDEX ix_post_search_keys ON post_search USING gin (post_search_keys(keyset)) "
        "WITH (gin_pending_list_limit = 1024)"
    )
    # What a search asks of each post that it finds, so that it need not read their rows.
    op.execute(
        "CREATE INDEX post_search_posts ON posts (id, kind, status, published_at, dated_at, author_id)"
    )
