"""The totals of lists, remembered, since counting is the one part of a list that grows with the blog."""

import threading
from collections.abc import Hashable
from weakref import WeakKeyDictionary

from cachetools import LRUCache
from sqlalchemy import Engine
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Post
from blogagent.schemas.selection import Selection
from blogagent.services.changes.log import generation
from blogagent.services.people.access import Actor
from blogagent.services.posts.selection import choose, period_of
from blogagent.services.rows import total
from blogagent.services.site.public import next_publication

_totals: WeakKeyDictionary[Engine, LRUCache[Hashable, int]] = WeakKeyDictionary()
_lock = threading.Lock()


def total_posts(session: Session, actor: Actor, wanted: Selection) -> int:
    """Views apart, a total moves only when a change is applied or a post falls due. Its key holds both."""
    follows_views = any(each.order == "most_read" for each in wanted.exclusions())
    if follows_views or not session.info.get("reading"):  # a write sees rows that may yet be rolled back
        return total(session, Post, *choose(session, actor, wanted).where)
    edition = generation(session), next_publication(session, clock.now())
    periods = tuple(period_of(session, each) for each in (wanted, *wanted.exclusions()))
    key = edition, actor.id, actor.role, wanted.model_dump_json(), periods
    with _lock:
        totals = _totals.setdefault(session.get_bind().engine, LRUCache(500))
        number = totals.get(key)
    if number is None:
        number = total(session, Post, *choose(session, actor, wanted).where)
        with _lock:
            totals[key] = number
    return number
