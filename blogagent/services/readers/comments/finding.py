"""Listing, counting and naming the comments that a person may moderate."""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, false, func, or_, select
from sqlalchemy.orm import Session, load_only

from blogagent.errors import Ambiguous, NotFound
from blogagent.models import COMMENT_STATUSES, Comment, CommentStatus, Post
from blogagent.schemas.base import Page, Paging
from blogagent.schemas.comments import CommentFilter, CommentOut
from blogagent.services.people.access import Actor
from blogagent.services.posts.visibility import editable
from blogagent.services.readers.searching import contains
from blogagent.services.rows import cursor_number, load, split_page, total
from blogagent.text import fold, listed, quoted


def moderated_by(actor: Actor) -> ColumnElement[bool]:
    """Editors moderate every post's comments, and authors those of their own."""
    if not actor.is_at_least("author"):
        return false()
    return Comment.post_id.in_(select(Post.id).where(editable(actor)))


def outside_trash() -> ColumnElement[bool]:
    return Comment.post_id.not_in(select(Post.id).filter_by(status="trashed"))


def waiting(session: Session, actor: Actor) -> int:
    """How many wait for this person."""
    return total(session, Comment, *_where(actor, CommentFilter(status="pending")))


def counts(session: Session, actor: Actor, wanted: CommentFilter) -> dict[CommentStatus, int]:
    query = select(Comment.status, func.count()).group_by(Comment.status)
    query = query.where(*_where(actor, wanted.model_copy(update={"status": None})))
    return dict.fromkeys(COMMENT_STATUSES, 0) | dict(session.execute(query).all())


def ids_of(actor: Actor, wanted: CommentFilter) -> Select[int]:
    """The latest to arrive first."""
    actor.require("author", "moderate comments")
    return select(Comment.id).where(*_where(actor, wanted)).order_by(Comment.id.desc())


def list_comments(
    session: Session, actor: Actor, wanted: CommentFilter, paging: Paging, skip: int = 0
) -> Page[CommentOut]:
    query = ids_of(actor, wanted).offset(skip).limit(paging.limit + 1)
    if (before := cursor_number(paging)) is not None:
        query = query.where(Comment.id < before)
    ids, after = split_page(session.scalars(query).all(), paging, str)
    items = comments_out(session, actor, list(load(session, Comment, ids))[::-1])
    return Page(items=items, total=total(session, Comment, *_where(actor, wanted)), next=after)


def get_comment(session: Session, actor: Actor, comment_id: int) -> CommentOut:
    return comments_out(session, actor, comment_rows(session, actor, [comment_id]))[0]


def comment_rows(session: Session, actor: Actor, ids: Sequence[int]) -> list[Comment]:
    actor.require("author", "moderate comments")
    query = select(Comment).where(Comment.id.in_(ids), moderated_by(actor)).order_by(Comment.id)
    rows = list(session.scalars(query))
    if missing := set(ids) - {row.id for row in rows}:
        raise NotFound(f"There is no comment {min(missing)} that you can see.")
    return rows


def comments_out(session: Session, actor: Actor, rows: Sequence[Comment]) -> list[CommentOut]:
    query = select(Post).options(load_only(Post.kind, Post.slug, Post.title))
    posts = {post.id: post for post in session.scalars(query.where(Post.id.in_({r.post_id for r in rows})))}
    parents = set(session.scalars(select(Comment.id).where(Comment.id.in_({r.parent_id for r in rows}))))
    return [
        CommentOut.model_validate(
            {name: getattr(row, name, None) for name in CommentOut.model_fields}
            | {
                "post_title": posts[row.post_id].title,
                "parent_id": row.parent_id if row.parent_id in parents else None,
                "email": row.email if actor.is_at_least("admin") else None,
                "url": f"{posts[row.post_id].url}#comment-{row.id}",
            }
        )
        for row in rows
    ]


def find_comment(session: Session, actor: Actor, reference: str, post_id: int | None = None) -> int:
    """By id, or by its writer's name or a part of that. One that waits comes first.

    A refusal quotes no commenter, since a model reads it without counting as exposed.
    """
    if number := re.fullmatch(r"(?:comment)? ?#?([0-9]{1,15})", reference.strip().lower()):
        return comment_rows(session, actor, [int(number[1])])[0].id
    wanted = _words(reference)
    for status in COMMENT_STATUSES if wanted else ():
        query = ids_of(actor, CommentFilter(status=status, post_id=post_id))
        rows = session.execute(query.add_columns(Comment.post_id, Comment.name)).all()
        if found := [(row_id, post) for row_id, post, name in rows if wanted <= _words(name)]:
            if len(found) == 1:
                return int(found[0][0])
            options = [f"comment {n} on {quoted(session.get_one(Post, post).title)}" for n, post in found[:5]]
            raise Ambiguous(
                f"Which do you mean by {quoted(reference)}: {listed(options, len(found), last='or')}?"
            )
    raise NotFound(f"There is no comment by {quoted(reference)} that you can see.")


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", fold(name)))


def _where(actor: Actor, wanted: CommentFilter) -> list[ColumnElement[bool]]:
    """Those of a post in the trash are there only when asked for."""
    given = wanted.model_dump(include={"status", "post_id", "id"}, exclude_none=True)
    where = [moderated_by(actor), *(getattr(Comment, name) == value for name, value in given.items())]
    if not (wanted.post_id or wanted.id):
        where.append(outside_trash())
    if text := (wanted.q or "").strip():
        matches = [contains(Comment.name, text), contains(Comment.content, text)]
        if actor.is_at_least("admin") and not actor.by_agent:
            matches.append(Comment.email.icontains(text, autoescape=True))
        where.append(or_(*matches))
    return where
