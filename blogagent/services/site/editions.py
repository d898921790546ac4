"""The state of the public site at one moment, and what has moved between two of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Post
from blogagent.schemas.site import SiteOut
from blogagent.services import subjects
from blogagent.services.changes import site_generation, subjects_since
from blogagent.services.posts.passages import related
from blogagent.services.readers import signing_up
from blogagent.services.rows import load
from blogagent.services.site import indexes, public, surroundings
from blogagent.services.site.articles import Link
from blogagent.services.site.settings import get_site

_MOST_PLACED = 50  # posts. Past this, making every page again is cheaper than working out which to make.
# `Edition.numbers`, for a caller that cannot afford SQLAlchemy.
NUMBERS = (
    "SELECT (SELECT coalesce(max(sequence), 0) FROM changes WHERE public = true), coalesce(max(number), 0) "
    "FROM related_edition"
)


@dataclass(frozen=True)
class Frame:
    """What every page shows."""

    site: SiteOut
    navigation: list[Link]
    can_subscribe: bool

    @classmethod
    def of(cls, session: Session) -> "Frame":
        return cls(get_site(session), indexes.menu(session), signing_up.is_open(session))


@dataclass(frozen=True)
class Edition:
    numbers: tuple[int, int]  # of the latest public change, and of the latest related posts
    since: datetime
    until: datetime | None  # when a scheduled post falls due
    frame: Frame

    @classmethod
    def of(cls, session: Session) -> "Edition":
        now = clock.now()
        return cls(numbers(session), now, public.next_publication(session, now), Frame.of(session))

    def is_current(self, latest: tuple[int, int] | None) -> bool:
        now = clock.now()
        return latest == self.numbers and self.since <= now and (self.until is None or now < self.until)


def numbers(session: Session) -> tuple[int, int]:
    return site_generation(session), related.edition(session)


def moved(session: Session, old: Edition, new: Edition) -> set[str]:
    """The subjects that may differ. `new` must be of this session."""
    went_back = old.since > new.since or any(a > b for a, b in zip(old.numbers, new.numbers, strict=True))
    if went_back or old.frame != new.frame:
        return {subjects.EVERYTHING}
    found = subjects_since(session, old.numbers[0]) | related.subjects_since(session, old.numbers[1])
    due = Post.status == "published", Post.published_at > old.since, Post.published_at <= new.since
    placed = {*subjects.placed(found), *session.scalars(select(Post.id).where(*due).limit(_MOST_PLACED + 1))}
    if len(placed) > _MOST_PLACED:
        return {subjects.EVERYTHING}
    return found.union(*(_around(session, post) for post in load(session, Post, list(placed))))


def _around(session: Session, post: Post) -> Iterator[str]:
    """The lists that a post stands in, and the posts whose pages may now link to it."""
    yield from (subjects.ORDER, subjects.ADDRESSES)
    yield from subjects.lists(post.tag_ids, [post.author_id, *post.coauthor_ids])
    yield from (subjects.links_of(row.id) for row in surroundings.linked(session, post))
    yield from map(subjects.links_of, session.scalars(select(related.near(post.id).c.id)))
