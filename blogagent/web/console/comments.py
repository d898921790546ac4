from collections.abc import Mapping
from typing import Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.models import CommentStatus
from blogagent.models.posts import comments_are_open
from blogagent.schemas.base import Id, Input, Paging
from blogagent.schemas.comments import CommentCreate, CommentFilter, CommentUpdate, Content
from blogagent.schemas.posts import PostUpdate
from blogagent.services.changes import Write, change
from blogagent.services.posts import posts
from blogagent.services.readers.comments import arrivals, finding, moderation
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Seen, done, filled

router = screen()


class Verdict(BaseModel):
    """Each other field is a ticked box: a comment's id, with the version that the page showed."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Id] = Field(init=False)

    to: CommentStatus | Literal["deleted"]


class Answer(Seen):
    content: Content


class Closing(Input):
    comment_status: Literal["open", "closed"]


@router.get("/comments")
def comments_page(
    here: Here, status: str = "", post: str = "", id: str = "", q: str = "", cursor: str = ""
) -> Response:
    """It opens on those that wait, unless it is asked for one post's or for one comment."""
    tab = status or ("all" if post or id else "pending")
    wanted = filled(CommentFilter, status=tab != "all" and tab, post_id=post, id=id, q=q)
    with here.db.read() as session:
        found = finding.list_comments(session, here.actor, wanted, filled(Paging, cursor=cursor))
        parents = finding.comment_rows(session, here.actor, [c.parent_id for c in found.items if c.parent_id])
        about = posts.editable_row(session, here.actor, wanted.post_id) if wanted.post_id else None
        return here.page(
            session,
            "comments.html",
            comments=found,
            parents={row.id: row for row in parents},
            tab=tab,
            counts=finding.counts(session, here.actor, wanted),
            about=about,
            is_open=about and comments_are_open(about.kind, about.comment_status),
            is_full=arrivals.is_full(session, wanted.post_id),
        )


@router.post("/comments/moderate")
def moderate(body: Verdict, here: Here) -> Outcome:
    ticked = body.__pydantic_extra__
    seen = {int(name): version for name, version in ticked.items() if name.isdecimal() and len(name) < 16}
    if not 0 < len(seen) <= limits.PAGE_SIZE:
        raise Invalid(f"Tick the comments that you mean, up to {limits.PAGE_SIZE}.")
    with change(here.db, here.actor) as write:
        _check(write, seen)
        if body.to == "deleted":
            moderation.delete_comments(write.session, write.actor, list(seen))
        else:
            moderation.set_status(write.session, write.actor, list(seen), body.to)
    return done(write.change)


@router.post("/comments/{comment_id}")
def edit(comment_id: RowId, body: CommentUpdate, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        _check(write, {comment_id: body.version})
        moderation.update_comment(write.session, write.actor, comment_id, body)
    return done(write.change)


@router.post("/comments/{comment_id}/reply")
def reply(comment_id: RowId, body: Answer, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        if finding.get_comment(write.session, write.actor, comment_id).status == "pending":
            _check(write, {comment_id: body.version})  # the reply approves it
        answer = CommentCreate(parent_id=comment_id, content=body.content)
        moderation.create_comment(write.session, write.actor, answer)
    return done(write.change)


@router.post("/posts/{post_id}/comments")
def open_or_close(post_id: RowId, body: Closing, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        posts.update_post(write.session, write.actor, post_id, PostUpdate(comment_status=body.comment_status))
    return done(write.change)


def _check(write: Write, versions: Mapping[int, int | None]) -> None:
    for row in finding.comment_rows(write.session, write.actor, list(versions)):
        Seen(version=versions[row.id]).check(row, f"Comment {row.id}")
