"""What waits for a person's approval when a model asks for it. Code decides, from the rows touched."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Change, ChangeRow, Credential, Post, PostTag
from blogagent.services.changes.delta import Delta
from blogagent.services.changes.rights import had_byline
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import has_byline
from blogagent.services.rows import exists
from blogagent.text import CJK

MOST_ROWS_UNASKED = 10
MCP_TURN_MINUTES = 10  # the server cannot see a client's turns, so this stretch of time stands for one
EXPOSED = "the model has read text that someone else wrote"
_PUBLIC = "readers would see it"
_WORD = re.compile(f"[{CJK}]|[^\\s{CJK}]+")


def reasons_to_wait(
    session: Session, actor: Actor, deltas: Sequence[Delta], *, retracting: bool
) -> list[str]:
    """Empty if the write applies at once.

    `retracting` marks the undo of the actor's own changes that did not have to wait themselves.
    """
    reasons = []
    if actor.exposed:
        reasons.append(EXPOSED)
    if retracting:
        # Undo has checked that nobody worked on the rows that it removes.
        deltas = [d for d in deltas if d.action != "delete" or _can_sign_in(session, d)]
    elif len(_existing_rows_in_turn(session, actor, deltas)) > MOST_ROWS_UNASKED:
        span = f"within {MCP_TURN_MINUTES} minutes" if actor.channel == "mcp" else "in one turn"
        reasons.append(f"it touches more than {MOST_ROWS_UNASKED} posts or people {span}")
    for delta in deltas:
        if delta.table == "posts":
            reasons += _post(actor, delta)
            if not reasons and not retracting and _replaces_body(delta):
                reasons.append("it replaces most of a body")
        elif delta.table == "users":
            reasons += _user(session, actor, delta)
        elif delta.table == "tags":
            reasons += _tag(session, actor, delta)
        elif delta.table == "site":
            reasons.append(_PUBLIC)
        elif delta.table == "notes" and delta.action == "delete" and delta.was("user_id") is None:
            reasons.append("it removes a note that everyone relies on")
        elif delta.table == "research_plans":
            reasons.append("the question and the searches would leave this machine")
    return list(dict.fromkeys(reasons))


def _post(actor: Actor, post: Delta) -> Iterator[str]:
    if "published" in (post.was("status"), post.now("status")):  # scheduled posts are stored so too
        yield _PUBLIC
    if post.action == "delete" or (post.changed("status") and post.now("status") == "trashed"):
        yield "it removes a post"
    if post.action == "update" and not had_byline(actor, post):
        yield "it changes someone else's post"
    if post.changed("author_id", "coauthor_ids"):
        yield "it changes a post's authors"


def _user(session: Session, actor: Actor, user: Delta) -> Iterator[str]:
    if user.action == "delete":
        yield "it deletes a person"
    if user.action == "create" and user.now("role") in ("editor", "admin"):
        yield f"it adds an {user.now('role')}"
    if user.changed("role", "email", "suspended"):
        yield "it changes a person's role, e-mail or access"
    if user.changed("name", "bio"):
        if user.id != actor.id:
            yield "it changes someone else's profile"
        elif exists(session, Post, has_byline(user.id), Post.status == "published"):
            yield _PUBLIC


def _tag(session: Session, actor: Actor, tag: Delta) -> Iterator[str]:
    """Renaming a tag edits every post that carries it."""
    if tag.action == "update":
        tagged = Post.id.in_(select(PostTag.post_id).where(PostTag.tag_id == tag.id))
        if exists(session, Post, tagged, Post.status == "published"):
            yield _PUBLIC
        if exists(session, Post, tagged, ~has_byline(actor.id)):
            yield "it changes someone else's post"


def _can_sign_in(session: Session, delta: Delta) -> bool:
    return delta.table == "users" and exists(session, Credential, Credential.user_id == delta.id)


def _replaces_body(post: Delta) -> bool:
    if not post.changed("content"):
        return False
    old, new = Counter(_WORD.findall(post.was("content"))), Counter(_WORD.findall(post.now("content")))
    return (old & new).total() < old.total() / 2


def _existing_rows_in_turn(session: Session, actor: Actor, deltas: Sequence[Delta]) -> set[tuple[str, int]]:
    tables = ("posts", "users")
    rows = {(delta.table, delta.id) for delta in deltas if delta.table in tables and delta.before}
    if rows and (actor.turn_id or actor.channel == "mcp"):
        earlier = select(ChangeRow.table_name, ChangeRow.row_id).join(Change)
        earlier = earlier.where(_same_turn(actor), Change.status == "applied")
        earlier = earlier.where(ChangeRow.table_name.in_(tables), ChangeRow.before.is_not(None))
        rows.update((table, row_id) for table, row_id in session.execute(earlier))
    return rows


def _same_turn(actor: Actor) -> ColumnElement[bool]:
    if actor.channel != "mcp":
        return Change.turn_id == actor.turn_id
    recent = Change.created_at > clock.now() - timedelta(minutes=MCP_TURN_MINUTES)
    return and_(Change.actor_id == actor.id, Change.channel == "mcp", Change.decided_by.is_(None), recent)
