"""A selection of posts, as SQL conditions and in words."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from blogagent.errors import Invalid
from blogagent.models import Post, PostTag, User, shown_status
from blogagent.schemas.posts import Selection
from blogagent.services.people.access import Actor
from blogagent.services.posts import search
from blogagent.services.posts.tags import find_tag
from blogagent.services.posts.visibility import has_byline, readable
from blogagent.services.site.settings import zone
from blogagent.services.times import Period, parse_period, start_of
from blogagent.text import counted, listed, plain, quoted


@dataclass(frozen=True)
class Chosen:
    where: list[ColumnElement[bool]]
    noun: str  # "draft post"
    conditions: list[str]  # "by Ada", "tagged “news”"
    period: Period

    def phrase(self, number: int) -> str:
        """A number with every filter that gave it, so that a misread question shows in its answer."""
        return " ".join([counted(number, self.noun), *self.conditions])


def choose(session: Session, actor: Actor, wanted: Selection) -> Chosen:
    where, said = [readable(actor)], []
    if wanted.ids is not None:
        where.append(Post.id.in_(wanted.ids))
        said.append(f"with id {listed([str(post_id) for post_id in wanted.ids])}")
    elif wanted.kind != "any":
        where.append(Post.kind == wanted.kind)
    if wanted.status:
        where.append(shown_status() == wanted.status)
    elif wanted.ids is None:
        where.append(Post.status != "trashed")
    if wanted.author_id:
        where.append(Post.author_id == wanted.author_id)
        said.append(f"by {_name(session, wanted.author_id)}")
    if wanted.byline_id:
        where.append(has_byline(wanted.byline_id))
        said.append(f"by or with {_name(session, wanted.byline_id)}")
    if wanted.role:
        where.append(Post.author_id.in_(select(User.id).where(User.role == wanted.role)))
        said.append(f"by {wanted.role}s")
    if wanted.tag:
        tag = find_tag(session, wanted.tag)
        where.append(Post.id.in_(select(PostTag.post_id).where(PostTag.tag_id == (tag.id if tag else 0))))
        said.append(f"tagged {quoted(wanted.tag)}")
    if wanted.untagged:
        where.append(~select(PostTag).where(PostTag.post_id == Post.id).exists())
        said.append("with no tag")
    if wanted.q:
        where.append(Post.id.in_(select(search.matches(session, wanted.q).c.id)))
        # Word by word, and without punctuation, since that is how they are matched.
        terms = search.WORD.findall(wanted.q)
        said.append(f"containing {listed([quoted(term) for term in terms or [wanted.q]], most=10)}")
    period = period_of(session, wanted)
    if period.first:
        where.append(Post.dated_at >= start_of(period.first, zone(session)))
    if period.end:
        where.append(Post.dated_at < start_of(period.end, zone(session)))
    if period != Period():
        said.append(str(period))
    noun = "page" if wanted.kind == "page" else "post"
    return Chosen(where, f"{wanted.status} {noun}" if wanted.status else noun, said, period)


def period_of(session: Session, wanted: Selection) -> Period:
    if wanted.period and (wanted.since or wanted.until):
        raise Invalid("Give either `period`, or `since` and `until`.")
    if wanted.period:
        return parse_period(wanted.period, zone(session))
    first: date | None = parse_period(wanted.since, zone(session)).first if wanted.since else None
    return Period(first, parse_period(wanted.until, zone(session)).end if wanted.until else None)


def _name(session: Session, user_id: int) -> str:
    user = session.get(User, user_id)
    return plain(user.name) if user else f"user {user_id}"
