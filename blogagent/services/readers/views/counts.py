"""Adding to the counts, and taking them away."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from sqlalchemy import ScalarSelect, delete, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.models import Post, ViewCount
from blogagent.services.readers.views.referrers import OTHER_SITES, UNNAMED
from blogagent.services.rows import chunks

Key = tuple[int, date, str]  # a post, a day and a referrer


def add(session: Session, counts: Mapping[Key, int]) -> None:
    """Leaves out posts that are gone, since they may have been erased while their views waited."""
    living = {
        post_id
        for chunk in chunks(sorted({key[0] for key in counts}))
        for post_id in session.scalars(select(Post.id).where(Post.id.in_(chunk)))
    }
    store(session, _within_limits(session, {key: n for key, n in counts.items() if key[0] in living}))


def store(session: Session, counts: Mapping[Key, int]) -> None:
    """The database does the adding, so replicas need not know of each other."""
    new = (sqlite if session.get_bind().dialect.name == "sqlite" else postgresql).insert(ViewCount)
    upsert = new.on_conflict_do_update(
        index_elements=["post_id", "day", "referrer"], set_={"count": ViewCount.count + new.excluded["count"]}
    )
    for keys in chunks(sorted(counts), 5000):
        rows = [{"post_id": key[0], "day": key[1], "referrer": key[2], "count": counts[key]} for key in keys]
        session.connection().execute(upsert, rows)


def erase(session: Session, post_ids: Sequence[int]) -> None:
    for chunk in chunks(post_ids):
        session.execute(delete(ViewCount).where(ViewCount.post_id.in_(chunk)))


def of_post() -> ScalarSelect[int]:
    """All the views of each post, in a query of posts."""
    views = select(func.coalesce(func.sum(ViewCount.count), 0)).where(ViewCount.post_id == Post.id)
    return views.scalar_subquery()


def totals(session: Session, post_ids: Sequence[int]) -> dict[int, int]:
    found = session.execute(select(Post.id, of_post()).where(Post.id.in_(post_ids)))
    return {post_id: int(views) for post_id, views in found}


def _within_limits(session: Session, counts: Mapping[Key, int]) -> Counter[Key]:
    """Sites past a day's limits count together, so that made-up referrers cannot fill the database."""
    stored = select(ViewCount.post_id, ViewCount.day, ViewCount.referrer)
    named = {
        (row.post_id, row.day, row.referrer)
        for days in chunks(sorted({key[1] for key in counts}))
        for row in session.execute(stored.where(ViewCount.day.in_(days), ViewCount.referrer.not_in(UNNAMED)))
    }
    by_post, by_day = Counter(key[:2] for key in named), Counter(key[1] for key in named)
    kept = Counter[Key]()
    for key, count in Counter(counts).most_common():
        post_id, day, site = key
        if site not in UNNAMED and key not in named:
            if by_post[post_id, day] < limits.POST_REFERRERS and by_day[day] < limits.BLOG_REFERRERS:
                by_post[post_id, day] += 1
                by_day[day] += 1
            else:
                site = OTHER_SITES
        kept[post_id, day, site] += count
    return kept
