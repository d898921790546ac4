"""A selection of people, as SQL and in words. Their posts are the published ones that carry their byline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, Subquery, func, select, union_all
from sqlalchemy.orm import Session

from blogagent.models import Coauthor, Post, User, is_public
from blogagent.schemas.users import UserFilter
from blogagent.services.posts.selection import during
from blogagent.services.site.settings import zone
from blogagent.services.times import parse_period
from blogagent.text import counted, fold, listed, quoted


@dataclass(frozen=True)
class ChosenPeople:
    query: Select[Any]  # of users in order, with `posts` and `last_post_at` if the filter is about those
    noun: str
    conditions: list[str]

    def phrase(self, number: int) -> str:
        return f"{counted(number, self.noun)} {listed(self.conditions, most=10)}".strip()


def choose_people(session: Session, wanted: UserFilter) -> ChosenPeople:
    query: Select[Any] = select(User)
    said = []
    if wanted.role:
        query = query.where(User.role == wanted.role)
    if wanted.q:
        names = session.execute(select(User.id, User.name))
        query = query.where(User.id.in_([r.id for r in names if fold(wanted.q) in fold(r.name)][:30_000]))
        said.append(f"with {quoted(wanted.q)} in their name")
    if wanted.is_about_posts:
        query = _by_posts(session, wanted, query, said)
    return ChosenPeople(query.order_by(User.id), wanted.role or "user", said)


def _by_posts(session: Session, wanted: UserFilter, query: Select[Any], said: list[str]) -> Select[Any]:
    period = parse_period(wanted.period, zone(session)) if wanted.period else None
    when = f" {period}" if period else ""
    bylines = _bylines()
    counting = func.count().filter(during(session, period, bylines.c.at)) if period else func.count()
    written = select(bylines.c.user_id, counting.label("posts"), func.max(bylines.c.at).label("last"))
    record = written.group_by(bylines.c.user_id).subquery()
    posts, last = func.coalesce(record.c.posts, 0), record.c.last
    query = query.add_columns(posts.label("posts"), last.label("last_post_at"))
    query = query.outerjoin(record, record.c.user_id == User.id)

    counts_none = wanted.max_posts is not None or wanted.order == "fewest_posts"
    fewest = wanted.min_posts or (1 if period and not counts_none else 0)
    if fewest:
        query = query.where(posts >= fewest)
        said.append(f"with at least {counted(fewest, 'published post')}{when}")
    if wanted.max_posts is not None:
        query = query.where(posts <= wanted.max_posts)
        said.append(f"with at most {counted(wanted.max_posts, 'published post')}{when}")
    if wanted.last_post:
        period = parse_period(wanted.last_post, zone(session))
        query = query.where(during(session, period, last))
        said.append(f"who last published {period}")
    if wanted.no_posts_in:
        period = parse_period(wanted.no_posts_in, zone(session))
        query = query.where(User.id.not_in(select(_bylines(during(session, period)).c.user_id)))
        said.append(f"with no published post {period}")
    orders: dict[str | None, Sequence[Any]] = {
        "most_posts": [posts.desc()],
        "fewest_posts": [posts],
        "latest_post": [last.desc().nulls_last()],
        "longest_silent": [last.asc().nulls_last()],
    }
    return query.order_by(*orders.get(wanted.order, ()))


def _bylines(*where: ColumnElement[bool]) -> Subquery:
    published = (Post.kind == "post", is_public(), *where)
    own = select(Post.author_id.label("user_id"), Post.dated_at.label("at")).where(*published)
    shared = select(Coauthor.user_id, Post.dated_at).join(Post).where(*published)
    return union_all(own, shared).subquery()
