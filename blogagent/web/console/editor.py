import asyncio
from typing import Any, Literal

from fastapi import Response
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Forbidden
from blogagent.markup import render_post
from blogagent.models import Kind
from blogagent.schemas.base import Input
from blogagent.schemas.images import ImageOut
from blogagent.schemas.posts import Content, PostCreate, PostOut, PostUpdate
from blogagent.services import choices
from blogagent.services.changes import change
from blogagent.services.people import users
from blogagent.services.posts import posts, revisions, submissions
from blogagent.services.site import images, share_links
from blogagent.services.site import settings as site_settings
from blogagent.services.times import show_time
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Visit, done, reveal

router = screen()
_TEXT_FIELDS = ("title", "slug", "content", "excerpt", "cover", "cover_alt")


class Saved(Outcome):
    """`stored` is absent if someone else saved first. `version` is then theirs, and `dialog` says what."""

    id: int
    version: int
    stored: dict[str, Any] | None = None


class Preview(Input):
    content: Content


class Submission(Input):
    status: Literal["published", "scheduled"]
    version: int


@router.get("/posts/new")
def new_page(here: Here, kind: Kind = "post") -> Response:
    blank = dict.fromkeys([*_TEXT_FIELDS, "published_at"], "")
    stored: dict[str, Any] = blank | {
        "kind": kind,
        "author_id": here.actor.id,
        "coauthor_ids": [],
        "tags": [],
    }
    with here.db.read() as session:
        return _page(here, session, None, stored)


@router.get("/posts/{post_id}")
def editor_page(post_id: RowId, here: Here) -> Response:
    with here.db.read() as session:
        post = posts.get_post(session, here.actor, post_id)
        try:
            posts.editable_row(session, here.actor, post_id)
        except Forbidden:
            return RedirectResponse(post.url, 303)  # they can see it without editing it, so it is public
        return _page(here, session, post, _stored(session, post))


@router.post("/posts")
def create(body: PostCreate, here: Here) -> Saved:
    with change(here.db, here.actor) as write:
        post = posts.create_post(write.session, write.actor, body)
        stored = _stored(write.session, post)
    # No Undo button here: it would delete all that they have just written.
    toast = done(f"Saved. The {post.kind} is {'a draft' if post.status == 'draft' else post.status}.").toast
    return Saved(id=post.id, version=post.version, stored=stored, toast=toast)


@router.post("/posts/{post_id}")
def save(post_id: RowId, body: PostUpdate, here: Here) -> Saved:
    """The editor sends only the fields that were changed, so saving over a colleague keeps their others."""
    with change(here.db, here.actor) as write:
        session, actor = write.session, write.actor
        version = posts.editable_row(session, actor, post_id).version
        if body.version and body.version != version:
            theirs = revisions.compare_revisions(session, actor, post_id, body.version)
            last = revisions.list_revisions(session, actor, post_id)[0]
            dialog = here.part(session, "parts/edit_conflict.html", theirs=theirs, last=last)
            return Saved(id=post_id, version=version, dialog=dialog)
        post = posts.update_post(session, actor, post_id, body)
        stored = _stored(session, post)
    return Saved(id=post.id, version=post.version, stored=stored, toast=done(write.change).toast)


@router.post("/posts/{post_id}/submit")
def submit(post_id: RowId, body: Submission, here: Here) -> Outcome:
    """Apart from saving, because a write that waits is rolled back, and the text must not be."""
    with change(here.db, here.actor) as write:
        earlier = submissions.latest(write.session, write.actor, post_id)
        if earlier and earlier.status == "pending":
            raise Conflict("This post is already waiting for an editor.")
        posts.update_post(write.session, write.actor, post_id, PostUpdate.model_construct(**dict(body)))
    return done(write.change)


@router.post("/posts/{post_id}/share")
def share(post_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        path, expiry = share_links.create_link(session, here.actor, post_id)
        until = show_time(expiry, site_settings.zone(session))
        advice = f"Anyone with it can read the post, as last saved, until {until}."
        return reveal("Preview link", here.address(session) + path, advice)


@router.post("/preview")
def preview(body: Preview, _here: Here) -> Response:
    return HTMLResponse(render_post(body.content, remote_images=False))


@router.post("/images")
async def upload_image(here: Here, name: str = "") -> ImageOut:
    """The file is the body itself, which is read only once the sender is known."""

    def add(data: bytes) -> ImageOut:
        picture = images.prepare(data)
        with change(here.db, here.actor) as write:
            return images.add_image(write.session, write.actor, picture, name)

    return await asyncio.to_thread(add, await here.request.body())


def _page(here: Visit, session: Session, post: PostOut | None, stored: dict[str, Any]) -> Response:
    return here.page(
        session,
        "editor.html",
        post=post,
        stored=stored,
        # Names the typing that the browser keeps. An id alone would be shared by blogs tried out on one port.
        writer=f"{here.actor.id}-{users.user_row(session, here.actor.id).created_at.timestamp()}",
        people=choices.people(session, [stored["author_id"], *stored["coauthor_ids"]]),
        tags=choices.tags(session, here.actor),
        submission=post and submissions.latest(session, here.actor, post.id),
    )


def _stored(session: Session, post: PostOut) -> dict[str, Any]:
    """The post as the editor's fields hold it."""
    at = post.published_at and post.published_at.astimezone(site_settings.zone(session))
    fields = post.model_dump(include={*_TEXT_FIELDS, "kind", "author_id", "coauthor_ids", "tags"})
    return fields | {"published_at": f"{at:%Y-%m-%dT%H:%M}" if at else ""}
