"""Keeping the index in step with the posts."""

from collections.abc import Sequence

from sqlalchemy import Text, column, delete, insert, select, table, text
from sqlalchemy.orm import Session

from blogagent.models import Post, Site
from blogagent.services.posts.search.dialects import INDEX, dialect_of, is_sqlite
from blogagent.services.posts.search.keys import entry
from blogagent.services.posts.search.splitting import STEMMER_VERSION, stemmer_for
from blogagent.services.rows import Writing

_FORMAT = 1  # Raise it when text is split or keyed in another way. Each blog then rebuilds its index.
_BUILT = table("post_search_built", column("recipe", Text))


def blog_stemmer(session: Session) -> str:
    return stemmer_for(session.scalar(select(Site.language)) or "")


def is_current(session: Session) -> bool:
    """It is not after an upgrade, in a new copy, or when the blog's language has just changed."""
    return _recipe(session) in session.scalars(select(_BUILT.c.recipe)).all()


def start_over(session: Session) -> None:
    """The caller indexes every post again. Until then the old entries serve."""
    session.execute(delete(_BUILT))
    session.execute(insert(_BUILT).values(recipe=_recipe(session)))


def prepare(session: Session, post_ids: Sequence[int]) -> Writing:
    """It also forgets those that are gone."""
    stemmer, dialect = blog_stemmer(session), dialect_of(session)
    posts = select(Post.id, Post.title, Post.content).where(Post.id.in_(post_ids)).order_by(Post.id)
    entries = ((row.id, entry(row.title, row.content, stemmer)) for row in session.execute(posts))
    rows = [{"rowid": i, "words": e.words, "keyset": dialect.keyset(e)} for i, e in entries]

    def write(writing: Session) -> None:
        writing.execute(delete(INDEX).where(INDEX.c.rowid.in_(post_ids)))
        if rows:
            writing.execute(insert(INDEX), rows)

    return write


def purge(session: Session) -> None:
    """SQLite's index only marks a deleted post, and keeps its words until the index is rewritten."""
    if is_sqlite(session):
        session.execute(text("INSERT INTO post_search (post_search) VALUES ('optimize')"))


def _recipe(session: Session) -> str:
    return f"{_FORMAT} {STEMMER_VERSION} {blog_stemmer(session)}"
