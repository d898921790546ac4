"""Withdrawing, hiding or trashing posts at a later time: approved now, and done then by code."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, cast

from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Forbidden, Invalid
from blogagent.models import Post, Routine, Status
from blogagent.services.changes import Delta
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import encode, snapshot
from blogagent.services.changes.structure import context_of
from blogagent.services.changes.wording import sentence
from blogagent.services.chat import routines
from blogagent.services.people.access import Actor
from blogagent.services.posts.publishing import set_status, status_of
from blogagent.services.rows import load
from blogagent.text import counted, listed, quoted

_MOST_NAMED = 50


def arrange(
    session: Session,
    actor: Actor,
    posts: Iterable[Post],
    to: Literal["draft", "private", "trashed"],
    at: datetime,
) -> None:
    """The posts are fixed now, so that none is moved which the preview did not count."""
    seen = {}
    for post in posts:
        if post.status != to:
            _authorize(actor, post, to)
            seen[post.id] = [*_timing(post), post.version]
    if not seen:
        advice = "To have a post up only until then, publish or schedule it first."
        raise Invalid(f"Nothing would change then, since the status is {to} already. {advice}")
    routine = Routine(action=to, message="", schedule=at.isoformat(), post_ids=[*seen], seen=[*seen.values()])
    routines.add(session, actor, routine)


def carry_out(session: Session, actor: Actor, routine: Routine) -> str:
    """Gives the report. A post whose status or date has changed since is left as it is."""
    assert routine.post_ids and routine.seen
    to, seen = cast(Status, routine.action), dict(zip(routine.post_ids, routine.seen, strict=True))
    moved, edited, left = 0, [], []
    for post in load(session, Post, routine.post_ids):
        *timing, version = seen.pop(post.id)
        name = f"post {post.id} {quoted(post.title)}"
        if timing != _timing(post):
            left.append(
                f"{name} {'has another date' if post.status == timing[0] else f'is {status_of(post)}'} now"
            )
            continue
        try:
            _authorize(actor, post, to)
        except Forbidden:
            left.append(f"{name} is no longer yours to move")
            continue
        edited += [name] * (post.version != version)
        set_status(post, to)
        moved += 1
    left += [f"post {post_id} no longer exists" for post_id in seen]
    order = routines.MOVES[to].format(counted(moved or len(routine.post_ids), "post"))
    if not moved:
        raise Conflict(
            f"You had arranged to {order}. Nothing was done, because {listed(left, most=_MOST_NAMED)}."
        )
    report = sentence([f"{order.capitalize()}, as you had arranged"], done=True)
    if left:
        report += f" {len(left):,} stayed, because {listed(left, most=_MOST_NAMED)}."
    return report + (f" Edited since, and moved all the same: {listed(edited)}." if edited else "")


def upcoming(session: Session) -> dict[int, Routine]:
    """By post, the first that will move it. Any later one will find it changed, and leave it."""
    first: dict[int, Routine] = {}
    for routine in sorted(routines.waiting_moves(session), key=lambda r: datetime.fromisoformat(r.schedule)):
        seen = dict(zip(routine.post_ids or (), routine.seen or (), strict=True))
        for post in load(session, Post, list(seen)):
            if seen[post.id][:-1] == _timing(post):
                first.setdefault(post.id, routine)
    return first


def _timing(post: Post) -> list[Any]:
    return [post.status, encode(post.published_at)]


def _authorize(actor: Actor, post: Post, to: str) -> None:
    table = Post.__tablename__
    move = Delta(table, post.id, {"status": post.status}, {"status": to}, snapshot(post, context_of(table)))
    TABLES[table].authorize(actor, move)
