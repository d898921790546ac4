from typing import Annotated

from fastapi import APIRouter, Query, Response

from blogagent.schemas.base import Id, Page, Paging
from blogagent.schemas.changes import RowDiff
from blogagent.schemas.posts import ListedPost, PostCreate, PostOut, PostUpdate, Revision
from blogagent.services.changes import change
from blogagent.services.posts import posts, revisions
from blogagent.services.posts.submissions import split_submission
from blogagent.web.api.common import SUBMITTED, RowId, outcome
from blogagent.web.api.selection import SelectionQuery
from blogagent.web.deps import Caller, Db

router = APIRouter(prefix="/posts", tags=["posts"])


class PostQuery(Paging, SelectionQuery):
    """`limit` is the size of a page, so `total` still counts every match."""


@router.get("")
def list_posts(query: Annotated[PostQuery, Query()], db: Db, caller: Caller) -> Page[ListedPost]:
    """Without `order`: newest first, or best match first with `q`."""
    with db.read() as session:
        return posts.list_posts(session, caller, query.selection(limit=None), query)


@router.post("", status_code=201, response_model=PostOut, responses=SUBMITTED)
def create_post(body: PostCreate, response: Response, db: Db, caller: Caller) -> PostOut | Response:
    text, submission = split_submission(caller, body)
    with change(db, caller) as write:
        post = posts.create_post(write.session, caller, text)
    return (
        update_post(post.id, submission, response, db, caller)
        if submission
        else outcome(write, response, post)
    )


@router.get("/{post_id}")
def get_post(post_id: RowId, db: Db, caller: Caller) -> PostOut:
    with db.read() as session:
        return posts.get_post(session, caller, post_id)


@router.patch("/{post_id}", response_model=PostOut, responses=SUBMITTED)
def update_post(
    post_id: RowId, body: PostUpdate, response: Response, db: Db, caller: Caller
) -> PostOut | Response:
    for part in filter(None, split_submission(caller, body)):
        with change(db, caller) as write:
            post = posts.update_post(write.session, caller, post_id, part)
    return outcome(write, response, post)


@router.delete("/{post_id}", status_code=204)
def trash_post(post_id: RowId, response: Response, db: Db, caller: Caller) -> None:
    with change(db, caller) as write:
        posts.trash_post(write.session, caller, post_id)
    outcome(write, response, None)


@router.post("/{post_id}/restore", response_model=PostOut)
def restore_post(post_id: RowId, response: Response, db: Db, caller: Caller) -> PostOut | Response:
    """Out of the trash, to the status that it had."""
    with change(db, caller) as write:
        post = posts.restore_post(write.session, caller, post_id)
    return outcome(write, response, post)


@router.get("/{post_id}/revisions")
def list_revisions(post_id: RowId, db: Db, caller: Caller) -> Page[Revision]:
    with db.read() as session:
        found = revisions.list_revisions(session, caller, post_id)
    return Page(items=found, total=len(found), next=None)


@router.get("/{post_id}/revisions/{version}")
def compare_revisions(
    post_id: RowId, version: RowId, db: Db, caller: Caller, to: Id | None = None
) -> RowDiff:
    """What changed from this version to version `to`, by default the current one."""
    with db.read() as session:
        return revisions.compare_revisions(session, caller, post_id, version, to)


@router.post("/{post_id}/revisions/{version}/restore", response_model=PostOut)
def restore_revision(
    post_id: RowId, version: RowId, response: Response, db: Db, caller: Caller
) -> PostOut | Response:
    """Bring back that version's title, text, excerpt, cover and tags."""
    with change(db, caller) as write:
        post = revisions.restore_revision(write.session, caller, post_id, version)
    return outcome(write, response, post)
