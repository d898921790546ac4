"""The index in each database. Both answer the same few questions, so they find the same posts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    Text,
    and_,
    column,
    func,
    literal,
    literal_column,
    or_,
    select,
    table,
    text,
)
from sqlalchemy.orm import Session

from blogagent.services.posts.search.keys import Entry, starts

INDEX = table("post_search", column("rowid", Integer), column("words", Text), column("keyset", Text))
Test = TypeVar("Test")  # something that is true of a post or not


class Dialect(ABC, Generic[Test]):
    @abstractmethod
    def any_key(self, keys: Iterable[str]) -> Test: ...

    @abstractmethod
    def phrase(self, spelling: str) -> Test: ...

    @abstractmethod
    def prefix(self, spelling: str) -> Test: ...

    @abstractmethod
    def all_of(self, tests: Iterable[Test]) -> Test: ...

    @abstractmethod
    def any_of(self, tests: Iterable[Test]) -> Test: ...

    @abstractmethod
    def ids(self, test: Test) -> Select[int]: ...

    def keyset(self, entry: Entry) -> str:
        return " ".join(entry.keys)


class _Sqlite(Dialect[str]):
    """FTS5. Words and keys hold no quotation mark, so no text can leave its string."""

    def any_key(self, keys: Iterable[str]) -> str:
        return self.any_of(map(self.phrase, keys))

    def phrase(self, spelling: str) -> str:
        return f'"{spelling}"'

    def prefix(self, spelling: str) -> str:
        return f'"{spelling}"*'

    def all_of(self, tests: Iterable[str]) -> str:
        return f"({' AND '.join(tests)})"

    def any_of(self, tests: Iterable[str]) -> str:
        return f"({' OR '.join(tests)})"

    def ids(self, test: str) -> Select[int]:
        # Adding 0 keeps SQLite from running the whole search again for each row that it is joined to.
        return select((INDEX.c.rowid + 0).label("id")).where(literal_column(INDEX.name, Text).match(test))


class _Postgres(Dialect[ColumnElement[bool]]):
    """A GIN index of the keys, and a look at the words of the posts that it finds.

    A tsvector would not do: it holds 1 MB, no position past 16,383, and 256 positions of one word.
    """

    def any_key(self, keys: Iterable[str]) -> ColumnElement[bool]:
        # If it could see that a key is common, the planner would split the keys of every post instead.
        unseen = select(literal(" ".join(keys))).scalar_subquery()
        return func.post_search_keys(INDEX.c.keyset).bool_op("&&")(func.string_to_array(unseen, " "))

    def phrase(self, spelling: str) -> ColumnElement[bool]:
        return func.strpos(INDEX.c.words, f" {spelling} ") > 0

    def prefix(self, spelling: str) -> ColumnElement[bool]:
        return and_(self.any_key(starts([spelling])), func.strpos(INDEX.c.words, f" {spelling}") > 0)

    def all_of(self, tests: Iterable[ColumnElement[bool]]) -> ColumnElement[bool]:
        return and_(*tests)

    def any_of(self, tests: Iterable[ColumnElement[bool]]) -> ColumnElement[bool]:
        return or_(*tests)

    def ids(self, test: ColumnElement[bool]) -> Select[int]:
        # As an array it is found once. Otherwise the planner may test it on each post that a filter leaves.
        found = func.array(select(INDEX.c.rowid).where(test).scalar_subquery())
        return select(func.unnest(found, type_=Integer).label("id"))

    def keyset(self, entry: Entry) -> str:
        return " ".join([*entry.keys, *starts(set(entry.words.split()))])


def is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


def dialect_of(session: Session) -> Dialect[Any]:
    if is_sqlite(session):
        return _Sqlite()
    # A search has many small subqueries, and compiling them takes far longer than running them.
    session.execute(text("SET LOCAL jit = off"))
    return _Postgres()
