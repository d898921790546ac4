"""Each condition of a selection as SQL and in words, in a function with the name of its field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, and_, or_, select, true
from sqlalchemy.orm import Session

from blogagent.models import Coauthor, Post, PostFacts, PostLink, PostTag, User, shown_status
from blogagent.services import choices
from blogagent.services.people.access import Actor
from blogagent.services.posts import backlog, facts, linking, search
from blogagent.services.posts.tags import find_tag
from blogagent.text import counted, listed, plain, quoted


@dataclass(frozen=True)
class Asker:
    session: Session
    actor: Actor


# The SQL must never be null, or an exclusion would drop the posts that it says nothing about.
Met = tuple[ColumnElement[bool], str]
Rule = TypeVar("Rule", bound=Callable[[Asker, Any], Met])
CONDITIONS: dict[str, Callable[[Asker, Any], Met]] = {}
_LACKS = {"excerpt": "no excerpt", "cover": "no cover", "alt": "an image that has no alt text"}


def condition(rule: Rule) -> Rule:
    CONDITIONS[rule.__name__] = rule
    return rule


@condition
def ids(_asker: Asker, post_ids: list[int]) -> Met:
    return Post.id.in_(post_ids), f"with id {listed([str(post_id) for post_id in post_ids])}"


@condition
def kind(_asker: Asker, wanted: str) -> Met:
    return true() if wanted == "any" else Post.kind == wanted, ""  # the noun says it


@condition
def status(_asker: Asker, wanted: str) -> Met:
    return shown_status() == wanted, ""


@condition
def author_id(asker: Asker, user_id: int) -> Met:
    return author_ids(asker, [user_id])


@condition
def author_ids(asker: Asker, user_ids: list[int]) -> Met:
    return Post.author_id.in_(user_ids), f"by {_people(asker, user_ids)}"


@condition
def byline_id(asker: Asker, user_id: int) -> Met:
    return byline_ids(asker, [user_id])


@condition
def byline_ids(asker: Asker, user_ids: list[int]) -> Met:
    shared = select(Coauthor.post_id).where(Coauthor.user_id.in_(user_ids))
    return or_(Post.author_id.in_(user_ids), Post.id.in_(shared)), f"by or with {_people(asker, user_ids)}"


@condition
def role(_asker: Asker, wanted: str) -> Met:
    return Post.author_id.in_(select(User.id).where(User.role == wanted)), f"by {wanted}s"


@condition
def tag(asker: Asker, name: str) -> Met:
    return tags(asker, [name])


@condition
def tags(asker: Asker, names: list[str]) -> Met:
    known = [found.id for name in names if (found := find_tag(asker.session, name))]
    carriers = select(PostTag.post_id).where(PostTag.tag_id.in_(known))
    return Post.id.in_(carriers), f"tagged {_every([*map(quoted, names)], 'or')}"


@condition
def all_tags(asker: Asker, names: list[str]) -> Met:
    return and_(*(tag(asker, name)[0] for name in names)), f"tagged {_every([*map(quoted, names)], 'and')}"


@condition
def untagged(_asker: Asker, _wanted: bool) -> Met:
    return ~select(PostTag).where(PostTag.post_id == Post.id).exists(), "with no tag"


@condition
def q(asker: Asker, query: str) -> Met:
    backlog.require_caught_up(asker.session)
    return Post.id.in_(select(search.matches(asker.session, query).c.id)), search.describe(query)


@condition
def title(asker: Asker, part: str) -> Met:
    holds = PostFacts.title.contains(facts.folded_title(part), autoescape=True)
    return _with_facts(asker, holds), f"with {quoted(part)} in the title"


@condition
def min_words(asker: Asker, number: int) -> Met:
    return _with_facts(asker, PostFacts.words >= number), f"of at least {counted(number, 'word')}"


@condition
def max_words(asker: Asker, number: int) -> Met:
    return _with_facts(asker, PostFacts.words <= number), f"of at most {counted(number, 'word')}"


@condition
def missing(asker: Asker, parts: list[str]) -> Met:
    lacks = or_(*(getattr(PostFacts, f"lacks_{part}") for part in parts))
    return _with_facts(asker, lacks), f"with {_every([_LACKS[part] for part in parts], 'or')}"


@condition
def links_to(asker: Asker, place: str) -> Met:
    backlog.require_caught_up(asker.session)
    leads, said = linking.leading_to(asker.session, asker.actor, place)
    return Post.id.in_(select(PostLink.post_id).where(leads)), f"linking to {said}"


def _with_facts(asker: Asker, holds: ColumnElement[bool]) -> ColumnElement[bool]:
    backlog.require_caught_up(asker.session)
    return Post.id.in_(select(PostFacts.post_id).where(holds).correlate(None))


def _people(asker: Asker, user_ids: Sequence[int]) -> str:
    names = choices.names(asker.session, user_ids)
    return _every([plain(names.get(i, f"user {i}")) for i in dict.fromkeys(user_ids)], "or")


def _every(words: Sequence[str], joined_by: str) -> str:
    return listed(words, most=20, last=joined_by)
