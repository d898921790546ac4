"""The posts that a query matches, and how well."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    BindParameter,
    Case,
    ColumnElement,
    CompoundSelect,
    Select,
    Subquery,
    and_,
    bindparam,
    case,
    false,
    literal,
    select,
    true,
    union,
)
from sqlalchemy.orm import Session

from blogagent.models import Coauthor, Post, User
from blogagent.services.posts.search import keys
from blogagent.services.posts.search.dialects import dialect_of
from blogagent.services.posts.search.index import blog_stemmer
from blogagent.services.posts.search.query import Term, parse, unfinished
from blogagent.services.posts.search.splitting import spelled, tokens
from blogagent.services.rows import exists

Ids = Select[int] | CompoundSelect[int]
_WHOLE_TITLE_POINTS = 1_000
# These three are given for each term.
_TITLE_POINTS = 8
_BYLINE_POINTS = 7  # if all terms name one author
_LEVEL_POINTS = 2  # for each level of `keys.OFTEN`
_RANKED_TERMS = 8
_SHORTLIST = 400


def matches(session: Session, query: str) -> Subquery:
    """The posts that match, as `id` and `rank`. A lower rank is a better match, and many posts share one."""
    asked = parse(query)
    if not (asked.groups or asked.excluded):
        return select(Post.id, Post.id.label("rank")).where(false()).subquery()
    finder = _Finder(session, [*asked.wanted, *asked.excluded])
    first, *others = finder.each_of(asked.groups) or [select(Post.id)]
    post_id = first.subquery().c.id
    where = [_is_in(post_id, ids) for ids in others]
    if asked.excluded:
        where.append(post_id.not_in(finder.any_of(asked.excluded)))
    rank = -sum(finder.points(post_id, query, asked.wanted[:_RANKED_TERMS]), start=literal(0))
    return select(post_id, rank.label("rank")).where(*where).subquery()


def best(session: Session, query: str, count: int, *where: ColumnElement[bool]) -> Sequence[int]:
    """The ids of the best matches among these posts. Of equals, the one that was added last comes first."""
    found = matches(session, query)
    ranked = select(found.c.id).order_by(found.c.rank, found.c.id.desc())
    if count <= _SHORTLIST:  # Most of the time goes on reading posts, so first try with a few.
        shortlist = session.scalars(ranked.limit(_SHORTLIST)).all()
        fits = and_(true(), *where).is_(true())  # as one test, so that no index but the ids' is tried
        fitting = set(session.scalars(select(Post.id).where(Post.id.in_(shortlist), fits)))
        if len(fitting) >= count or len(shortlist) < _SHORTLIST:
            return [post_id for post_id in shortlist if post_id in fitting][:count]
    return session.scalars(ranked.where(Post.id == found.c.id, *where).limit(count)).all()


def as_typed(session: Session, query: str, *where: ColumnElement[bool]) -> str:
    """For a search box: the query, with its last word unfinished if only that finds any of these posts."""
    longer = unfinished(query)

    def finds(text: str) -> bool:
        found = matches(session, text)
        return exists(session, Post, Post.id == found.c.id, *where)

    return longer if longer and not finds(query) and finds(longer) else query


class _Finder:
    """Bylines are looked up when asked for, so renaming a person or handing posts over indexes nothing."""

    def __init__(self, session: Session, terms: Sequence[Term]) -> None:
        self.index, self.stemmer = dialect_of(session), blog_stemmer(session)
        names = [
            (user_id, _spelled_name(name)) for user_id, name in session.execute(select(User.id, User.name))
        ]
        self.people: dict[Term, list[int]] = {
            term: [user_id for user_id, name in names if sought in name]
            for term in terms
            for sought in [f" {term.spelling}{'' if term.prefix else ' '}"]
        }

    def each_of(self, groups: Sequence[Sequence[Term]]) -> list[Ids]:
        """Sets that a post must be in. The index answers at once for all the groups that name nobody."""
        named = [group for group in groups if any(self.people[term] for term in group)]
        tests = [self.index.any_of(map(self._holds, group)) for group in groups if group not in named]
        together = [self.index.ids(self.index.all_of(tests))] if tests else []
        return [*together, *map(self.any_of, named)]

    def any_of(self, terms: Sequence[Term]) -> Ids:
        holding = self.index.ids(self.index.any_of(map(self._holds, terms)))
        people = sorted({user_id for term in terms for user_id in self.people[term]})
        return union(holding, *_written_by(people)) if people else holding

    def points(self, post_id: ColumnElement[int], query: str, terms: Sequence[Term]) -> Iterator[Case[int]]:
        def has(test: Any) -> ColumnElement[bool]:
            return post_id.in_(self.index.ids(test))

        yield case((has(self.index.any_key([keys.whole_title(query)])), _WHOLE_TITLE_POINTS), else_=0)
        for term in terms:
            in_title = [self._keyed(keys.IN_TITLE, term)]
            in_title += [self.index.any_key([keys.title_start(term.spelling)])] if term.prefix else []
            yield case((has(self.index.any_of(in_title)), _TITLE_POINTS), else_=0)
            # The first level that a post does not reach decides, and for most that is the lowest.
            levels = [~has(self._keyed(sign, term)) for sign in keys.OFTEN]
            short = [(missed, level * _LEVEL_POINTS) for level, missed in enumerate(levels)]
            yield case(*short, else_=len(levels) * _LEVEL_POINTS)
        if terms and (people := set.intersection(*({*self.people[term]} for term in terms))):
            theirs = union(*_written_by(sorted(people)))
            yield case((post_id.in_(theirs), _BYLINE_POINTS * len(terms)), else_=0)

    def _holds(self, term: Term) -> Any:
        keyed = self._keyed(keys.ANYWHERE, term)
        if term.prefix:
            return self.index.any_of([keyed, self.index.prefix(term.spelling)])
        return self.index.all_of([keyed, self.index.phrase(term.spelling)]) if term.exact else keyed

    def _keyed(self, sign: str, term: Term) -> Any:
        needed = keys.needed(term.tokens, self.stemmer)
        return self.index.all_of(self.index.any_key(sign + stem for stem in stems) for stems in needed)


def _written_by(user_ids: list[int]) -> tuple[Select[int], Select[int]]:
    # There may be more than a statement can bind.
    people: BindParameter[list[int]] = bindparam(None, user_ids, literal_execute=True)
    return (
        select(Post.id).where(Post.author_id.in_(people)),
        select(Coauthor.post_id).where(Coauthor.user_id.in_(people)),
    )


def _is_in(post_id: ColumnElement[int], ids: Ids) -> ColumnElement[bool]:
    """Written so that PostgreSQL hashes the set, whatever it guesses its size to be."""
    return post_id.in_(ids).is_(true())


@lru_cache(20_000)
def _spelled_name(name: str) -> str:
    return f" {spelled(tokens(name))} "
