from typing import Annotated

from fastapi import Query, Response

from blogagent.schemas.base import Id, Paging
from blogagent.schemas.posts import Selection
from blogagent.services import choices
from blogagent.services.changes import Write, change
from blogagent.services.posts import posts, revisions, stats, working_copies
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Seen, done, filled

router = screen()


@router.get("/posts")
def posts_page(
    here: Here,
    kind: str = "",
    status: str = "",
    author: str = "",
    tag: str = "",
    q: str = "",
    cursor: str = "",
) -> Response:
    wanted = filled(Selection, kind=kind, status=status, byline_id=author, tag=tag, q=q.strip())
    live, binned = (wanted.model_copy(update={"status": status}) for status in (None, "trashed"))
    with here.db.read() as session:
        found = posts.list_posts(session, here.actor, wanted, filled(Paging, limit=30, cursor=cursor))
        by_status = stats.count_posts(session, here.actor, live, ["status"])
        counts = {"": by_status.total} | {group.keys[0]: group.count for group in by_status.groups}
        return here.page(
            session,
            "posts.html",
            wanted=wanted,
            posts=found,
            counts=counts | {"trashed": stats.count_posts(session, here.actor, binned).total},
            names=choices.names(session, [wanted.byline_id or 0, *(p.author_id for p in found.items)]),
            copies=working_copies.list_copies(session, here.actor, "page" if kind == "page" else "post"),
        )


@router.post("/posts/{post_id}/trash")
def trash(post_id: RowId, body: Seen, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        _check(write, post_id, body)
        post = posts.trash_post(write.session, write.actor, post_id)
    return done(write.change, "/admin/posts?kind=page" if post.kind == "page" else "/admin/posts")


@router.post("/posts/{post_id}/restore")
def restore(post_id: RowId, body: Seen, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        _check(write, post_id, body)
        posts.restore_post(write.session, write.actor, post_id)
    return done(write.change)


@router.get("/posts/{post_id}/revisions")
def revisions_page(post_id: RowId, here: Here, version: Annotated[Id | None, Query()] = None) -> Response:
    """The chosen version against the post as it is, which is what restoring it would take back."""
    with here.db.read() as session:
        history = revisions.list_revisions(session, here.actor, post_id)
        version = version or history[:2][-1].version
        return here.page(
            session,
            "revisions.html",
            post=posts.get_post(session, here.actor, post_id),
            revisions=history,
            has_typing=bool(working_copies.copies_of_post(session, here.actor, post_id)),
            version=version,
            since=revisions.compare_revisions(session, here.actor, post_id, version),
        )


@router.post("/posts/{post_id}/revisions/{version}/restore")
def restore_revision(post_id: RowId, version: RowId, body: Seen, here: Here) -> Outcome:
    with change(here.db, here.actor) as write:
        _check(write, post_id, body)
        revisions.restore_revision(write.session, write.actor, post_id, version)
        working_copies.set_aside(write.session, write.actor, post_id)
    return done(write.change, f"/admin/posts/{post_id}")


def _check(write: Write, post_id: int, seen: Seen) -> None:
    post = posts.editable_row(write.session, write.actor, post_id)
    seen.check(post, f"This {post.kind}")
