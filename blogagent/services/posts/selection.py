"""A selection of posts, as SQL and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, select, true
from sqlalchemy.orm import Session

from blogagent.errors import Invalid, NotFound
from blogagent.models import NEWEST_FIRST, Post, PostFacts, Tag, User
from blogagent.schemas.base import as_list
from blogagent.schemas.selection import FIELDS, Order, Selection
from blogagent.services.people.access import Actor
from blogagent.services.posts import backlog, search
from blogagent.services.posts.conditions import CONDITIONS, Asker, Met
from blogagent.services.posts.tags import find_tag
from blogagent.services.posts.visibility import readable, readable_tags
from blogagent.services.readers.views import counts, spans
from blogagent.services.rows import exists
from blogagent.services.site.settings import zone
from blogagent.services.times import Period, parse_period, show_day, start_of
from blogagent.text import counted, quoted

Where = list[ColumnElement[bool]]
_READ_TOGETHER = ("period", "since", "until", "order", "limit")  # so they have no function each


@dataclass(frozen=True)
class Chosen:
    where: Where
    noun: str  # "draft post"
    conditions: str  # " by Ada tagged “news”"
    period: Period

    def phrase(self, number: int) -> str:
        """A number with every filter that gave it, so that a misread question shows in its answer."""
        return counted(number, self.noun) + self.conditions


def choose(session: Session, actor: Actor, wanted: Selection) -> Chosen:
    _check_exclusions(session, actor, wanted)
    within = [readable(actor)]
    if wanted.ids is not None:  # posts that are named are meant, of whichever kind, and in the trash too
        wanted = wanted.model_copy(update={"kind": "any"})
    elif not wanted.status:
        within.append(Post.status != "trashed")
    where, said = _narrow(Asker(session, actor), wanted, within)
    if wanted.kind == "any" and wanted.ids is None:
        said = f" (pages included){said}"
    return Chosen([*within, *where], _noun(wanted), said, period_of(session, wanted))


def ranked(session: Session, actor: Actor, wanted: Selection) -> Select[int]:
    """The ids of the selected posts, in order."""
    return _in_order(session, wanted, choose(session, actor, wanted).where)


def ranked_page(session: Session, actor: Actor, wanted: Selection, start: int, count: int) -> Sequence[int]:
    if wanted.q and order_of(wanted) == "relevance" and not any(w.limit for w in (wanted, *wanted.exclude)):
        others = choose(session, actor, wanted.model_copy(update={"q": None})).where
        return search.best(session, wanted.q, start + count, *others)[start:]
    return session.scalars(ranked(session, actor, wanted).offset(start).limit(count)).all()


def order_of(wanted: Selection) -> Order:
    if wanted.order and wanted.order != "relevance":
        return wanted.order
    return "relevance" if wanted.q else "newest"


def order_name(session: Session, wanted: Selection) -> str:
    if wanted.order == "most_read":
        since = spans.since(session)
        return f"most read ({f'counted since {show_day(since)}' if since else 'nothing is counted'})"
    return order_of(wanted).replace("relevance", "best matching")


def period_of(session: Session, wanted: Selection) -> Period:
    if wanted.period and (wanted.since or wanted.until):
        raise Invalid("Give either `period`, or `since` and `until`.")
    if wanted.period:
        return parse_period(wanted.period, zone(session))
    first: date | None = parse_period(wanted.since, zone(session)).first if wanted.since else None
    return Period(first, parse_period(wanted.until, zone(session)).end if wanted.until else None)


def during(session: Session, period: Period, instant: Any = Post.dated_at) -> ColumnElement[bool]:
    since = instant >= start_of(period.first, zone(session)) if period.first else true()
    return and_(since, instant < start_of(period.end, zone(session)) if period.end else true())


def _check_exclusions(session: Session, actor: Actor, wanted: Selection) -> None:
    """A mistyped name there would count or change the very posts that were to be left out."""
    for excluded in wanted.exclusions():
        for name, value in excluded.given().items():
            for item in as_list(value):
                if FIELDS[name].names == "person" and not session.get(User, item):
                    raise NotFound(f"There is no user {item}.")
                if FIELDS[name].names == "tag":
                    tag = find_tag(session, item)
                    if not (tag and exists(session, Tag, Tag.id == tag.id, readable_tags(actor))):
                        raise NotFound(f"No post is tagged {quoted(item)}, so that cannot be excluded.")


def _narrow(asker: Asker, wanted: Selection, within: Where) -> tuple[Where, str]:
    """The conditions, then the exclusions, then the limit, which counts among the posts `within`."""
    met = list(_conditions(asker, wanted))
    where, said = [sql for sql, _ in met], "".join(f" {words}" for _, words in met if words)
    among, left_out = [*within, *where], []
    for excluded in wanted.exclude:
        theirs, words = _narrow(asker, excluded, among)
        where.append(~and_(*theirs))
        noun = f"{_noun(excluded)}s" if excluded.status or excluded.kind != "any" else "those"
        whole = f"{noun}{words}".replace("those, limited to ", "")
        left_out.append(f"({whole})" if excluded.exclude else whole)
    if left_out:
        said += f", except {', and except '.join(left_out)}"
    if wanted.limit:
        first = _in_order(asker.session, wanted, [*within, *where]).limit(wanted.limit)
        where = [Post.id.in_(first.correlate(None))]
        number = f" {wanted.limit:,}" if wanted.limit > 1 else ""
        said += f", limited to the{number} {order_name(asker.session, wanted)}"
    return where, said


def _conditions(asker: Asker, wanted: Selection) -> Iterator[Met]:
    for name, value in wanted.given().items():
        if name not in _READ_TOGETHER:
            yield CONDITIONS[name](asker, value)
    if (period := period_of(asker.session, wanted)) != Period():
        yield during(asker.session, period), str(period)


def _in_order(session: Session, wanted: Selection, where: Sequence[ColumnElement[bool]]) -> Select[int]:
    query = select(Post.id).where(*where)
    match order_of(wanted):
        case "relevance":
            found = search.matches(session, wanted.q or "")
            return query.join(found, found.c.id == Post.id).order_by(found.c.rank, Post.id.desc())
        case "newest":
            return query.order_by(*NEWEST_FIRST)
        case "oldest":
            return query.order_by(Post.dated_at, Post.id)
        case "most_read":
            return query.order_by(counts.of_post().desc(), *NEWEST_FIRST)
        case order:
            backlog.require_caught_up(session)
            keys = [key.desc() if order == "longest" else key for key in (PostFacts.words, PostFacts.post_id)]
            return query.join(PostFacts, PostFacts.post_id == Post.id).order_by(*keys)


def _noun(wanted: Selection) -> str:
    noun = "page" if wanted.kind == "page" else "post"
    return f"{wanted.status} {noun}" if wanted.status else noun
