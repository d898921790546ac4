from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlalchemy.orm import Session

from blogagent.errors import Forbidden
from blogagent.markup import render_post
from blogagent.models import Kind
from blogagent.schemas.base import Input
from blogagent.schemas.editor import CopyId, CopyOut, Save, Typing, Values
from blogagent.schemas.posts import Content, PostOut
from blogagent.services import choices
from blogagent.services.changes import change
from blogagent.services.posts import editing, posts, revisions, submissions, working_copies
from blogagent.services.readers.mailings import listing as mailings
from blogagent.services.site import settings as site_settings
from blogagent.services.site import share_links
from blogagent.services.times import show_time
from blogagent.web.api.common import RowId
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Visit, done, reveal

router = screen()
Opened = Annotated[CopyId | None, Query()]


class Saved(Outcome):
    """`stored` is absent if the edit clashes. `version` is then the colleague's, and `dialog` asks."""

    id: int
    version: int
    stored: Values | None = None
    warning: str | None = None


class Preview(Input):
    content: Content


class Dropped(Input):
    copy_id: CopyId


@router.get("/posts/new")
def new_page(here: Here, kind: Kind = "post", copy: Opened = None) -> Response:
    with here.db.read() as session:
        opened = working_copies.get_copy(session, here.actor, copy) if copy else None
        if opened and opened.post_id:
            return RedirectResponse(f"/admin/posts/{opened.post_id}?copy={opened.id}", 303)
        return _page(here, session, None, editing.blank_fields(here.actor, kind), opened)


@router.get("/posts/{post_id}")
def editor_page(post_id: RowId, here: Here, copy: Opened = None) -> Response:
    with here.db.read() as session:
        post = posts.get_post(session, here.actor, post_id)
        try:
            posts.editable_row(session, here.actor, post_id)
        except Forbidden:
            return RedirectResponse(post.url, 303)  # they can see it without editing it, so it is public
        opened = working_copies.get_copy(session, here.actor, copy) if copy else None
        return _page(here, session, post, editing.fields_of(session, post), opened)


@router.post("/copies")
def autosave(body: Typing, here: Here) -> Outcome:
    with here.db.write() as session:
        working_copies.keep(session, here.actor, body)
    return Outcome()


@router.post("/copies/drop")
def drop_copy(body: Dropped, here: Here) -> Outcome:
    with here.db.write() as session:
        working_copies.drop(session, here.actor, body.copy_id)
    return done("The unsaved typing is dropped.")


@router.post("/posts")
def save(body: Save, here: Here) -> Saved:
    try:
        with change(here.db, here.actor) as write:
            written = editing.save_writing(write.session, write.actor, body)
    except editing.Clashed as error:
        return _ask(here, error)
    post_id, result = written.post.id, write.change
    if written.publication:
        with change(here.db, here.actor) as write:
            editing.publish(write.session, write.actor, post_id, written.publication)
        result = write.change
    elif result and (body.post_id is None or (body.action != "save" and body.typed.given())):
        result = result.model_copy(update={"can_undo": False})  # it would take back more than they expect
    with here.db.read() as session:
        post = posts.get_post(session, here.actor, post_id)
        saved = Saved(id=post.id, version=post.version, stored=editing.fields_of(session, post))
    if written.held:
        saved.warning = (
            "Saved, but it went no further: the text now holds a colleague's edits. Read it first."
        )
    else:
        saved.toast = done(result or "There was nothing new to save.").toast
    return saved


@router.post("/posts/{post_id}/share")
def share(post_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        path, expiry = share_links.create_link(session, here.actor, post_id)
        until = show_time(expiry, site_settings.zone(session))
        advice = f"Anyone with it can read the post, as last saved, until {until}."
        return reveal("Preview link", here.address(session) + path, advice)


@router.post("/posts/{post_id}/share/{link_id}/withdraw")
def withdraw(post_id: RowId, link_id: RowId, here: Here) -> Outcome:
    with here.db.write() as session:
        share_links.withdraw_link(session, here.actor, post_id, link_id)
    return done("The link is withdrawn.")


@router.post("/preview")
def preview(body: Preview, _here: Here) -> Response:
    return HTMLResponse(render_post(body.content, remote_images=False))


def _ask(here: Visit, error: editing.Clashed) -> Saved:
    post, clashes = error.post, error.clashes
    with here.db.read() as session:
        last = revisions.list_revisions(session, here.actor, post.id)[0]
        ids = [i for clash in clashes if clash.field == "author_id" for i in (clash.mine, clash.theirs)]
        names = choices.names(session, ids)
        dialog = here.part(session, "parts/edit_conflict.html", clashes=clashes, last=last, names=names)
    return Saved(id=post.id, version=post.version, dialog=dialog)


def _page(
    here: Visit, session: Session, post: PostOut | None, stored: Values, opened: CopyOut | None
) -> Response:
    copies = working_copies.copies_of_post(session, here.actor, post.id) if post else []
    whole = [*copies, *filter(None, [opened])]
    offered = copies if post else working_copies.list_copies(session, here.actor, stored["kind"])
    named = [stored, *(copy.typed for copy in whole)]
    ids = {i for values in named for i in (values.get("author_id", 0), *values.get("coauthor_ids", ()))}
    return here.page(
        session,
        "editor.html",
        post=post,
        stored=stored,
        copies=[copy.model_dump(mode="json") for copy in whole],
        offered=[copy for copy in offered if post or not copy.post_id],
        names=choices.names(session, ids),
        links=share_links.list_links(session, here.actor, post.id) if post else [],
        mailing=post and mailings.latest(session, here.actor, post.id),
        submission=post and submissions.latest(session, here.actor, post.id),
    )
