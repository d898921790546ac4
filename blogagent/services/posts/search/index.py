"""The full-text index.

Text is split into words here, not by the database, so that SQLite and PostgreSQL find the same posts:
case and accents are ignored, and scripts without spaces are indexed by characters and their pairs.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from operator import add

from sqlalchemy import Subquery, column, delete, false, func, literal_column, select, table, text
from sqlalchemy.orm import Session

from blogagent.models import Post
from blogagent.services.rows import chunks
from blogagent.text import CJK, MARKS, fold

_INDEX = table("post_search", column("rowid"), column("words"))
_CJK_RUN = re.compile(f"[{CJK}]+")
WORD = re.compile(rf"(?:[^\W_]|[{MARKS}])+")
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_NOT_ASCII_WORD = re.compile(r"(?<!\S)\S*[^\x00-\x7f]\S*")
_ROOM = 950_000  # bytes of words and their positions, of the 1 MB that PostgreSQL's tsvector holds
_OVERHEAD = 5  # bytes for each word in it


def words(source: str, *, query: bool = False) -> list[str]:
    def grams(run: re.Match[str]) -> str:
        pairs = list(map(add, run[0], run[0][1:]))
        return f" {' '.join(pairs if query and pairs else [*pairs, *run[0]])} "

    def split(token: re.Match[str]) -> str:
        return " ".join(WORD.findall(_CJK_RUN.sub(grams, token[0])))

    spaced = fold(source).translate(_ASCII_GAPS)
    return (spaced if spaced.isascii() else _NOT_ASCII_WORD.sub(split, spaced)).split()


def _indexed(source: str) -> str:
    """Where all its words would not fit, each is given once, for as long as there is room."""
    found = words(source)
    if len((whole := " ".join(found)).encode()) + _OVERHEAD * len(found) <= _ROOM:
        return whole
    distinct = list(dict.fromkeys(found))
    sizes = list(accumulate(len(word.encode()) + _OVERHEAD for word in distinct))
    return " ".join(distinct[: bisect(sizes, _ROOM)])


def reindex(session: Session, post_ids: Sequence[int]) -> None:
    insert = text(
        "INSERT INTO post_search (rowid, title, body) VALUES (:id, :title, :body)"
        if _is_sqlite(session)
        else "INSERT INTO post_search VALUES "
        "(:id, setweight(to_tsvector('simple', :title), 'A') || to_tsvector('simple', :body))"
    )
    for chunk in chunks(post_ids):
        session.execute(delete(_INDEX).where(_INDEX.c.rowid.in_(chunk)))
        posts = session.execute(select(Post.id, Post.title, Post.content).where(Post.id.in_(chunk)))
        rows = [{"id": p.id, "title": _indexed(p.title), "body": _indexed(p.content)} for p in posts]
        if rows:
            session.execute(insert, rows)


def purge(session: Session) -> None:
    """SQLite's index only marks a deleted post, and keeps its words until the index is rewritten."""
    if _is_sqlite(session):
        session.execute(text("INSERT INTO post_search (post_search) VALUES ('optimize')"))


def matches(session: Session, query: str) -> Subquery:
    """The posts that hold every word, as `id` and `rank`. A lower rank is a better match."""
    terms = words(query, query=True)
    post_id = _INDEX.c.rowid.label("id")
    if not terms:
        return select(post_id, post_id.label("rank")).where(false()).subquery()
    if _is_sqlite(session):
        index = literal_column("post_search")  # type: ignore[var-annotated]
        phrases = " ".join(f'"{term}"' for term in terms)
        return select(post_id, func.bm25(index, 10, 1).label("rank")).where(index.match(phrases)).subquery()
    wanted = func.plainto_tsquery(literal_column("'simple'"), " ".join(terms))
    rank = -func.ts_rank(_INDEX.c.words, wanted)
    return select(post_id, rank.label("rank")).where(_INDEX.c.words.bool_op("@@")(wanted)).subquery()


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
