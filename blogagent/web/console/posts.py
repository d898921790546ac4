from typing import Annotated

from fastapi import Query, Response
from sqlalchemy.orm import Session

from blogagent.models import STATUSES
from blogagent.schemas.base import Id, Paging, as_list
from blogagent.schemas.rework import Rework, Wish
from blogagent.schemas.selection import FIELDS, Selection
from blogagent.services import choices
from blogagent.services.changes import Write, change
from blogagent.services.people.access import Actor
from blogagent.services.posts import posts, revisions, search, stats, working_copies
from blogagent.services.posts.rework import planning
from blogagent.services.posts.selection import choose, order_name
from blogagent.web.api.common import RowId
from blogagent.web.api.selection import EXCLUDE
from blogagent.web.console import filters
from blogagent.web.console.guard import screen
from blogagent.web.console.visit import Here, Outcome, Seen, Visit, done, filled
from blogagent.web.deps import TheAgent

router = screen()
_IN_THE_BAR = ("kind", "status", "q", "byline_id", "tag")


@router.get("/posts")
def posts_page(here: Here, cursor: str = "") -> Response:
    query = here.request.query_params
    more = {
        "More filters": [*filters.controls(query, FIELDS, apart_from=_IN_THE_BAR)],
        "Leave out those that match all of these": [*filters.controls(query, FIELDS, EXCLUDE)],
    }
    with here.db.read() as session:
        wanted = _listed(session, here)
        found = posts.list_posts(session, here.actor, wanted, filled(Paging, limit=30, cursor=cursor))
        people = [
            user_id
            for each in (wanted, *wanted.exclude)
            for name, value in each.given().items()
            if FIELDS[name].names == "person"
            for user_id in as_list(value)
        ]
        order = f", {order_name(session, wanted)} first" if wanted.order and not wanted.limit else ""
        return here.page(
            session,
            "posts.html",
            wanted=wanted,
            posts=found,
            snippets=search.snippets(session, wanted.q or "", [post.id for post in found.items]),
            more=more,
            echo=choose(session, here.actor, wanted).phrase(found.total) + order,
            is_filtered=bool(wanted.exclude or wanted.given().keys() - {"kind", "status"}),
            counts=_tab_counts(session, here.actor, wanted),
            names=choices.names(session, [*people, *(post.author_id for post in found.items)]),
            copies=working_copies.list_copies(
                session, here.actor, "page" if wanted.kind == "page" else "post"
            ),
        )


@router.post("/rework")
def rework(body: Wish, here: Here, agent: TheAgent) -> Outcome:
    """For the posts of a list, whose query it takes."""
    with change(here.db, here.actor) as write:
        data = Rework(**dict(body), posts=_listed(write.session, here))
        started = planning.ask(write, data, agent.provider.pace)
    return (
        Outcome(location=f"/admin/changes/{write.change.id}")
        if write.change
        else done(started, "/admin/jobs")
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


def _listed(session: Session, here: Visit) -> Selection:
    query = here.request.query_params
    given = {"byline_id": query.get("author"), **filters.typed(query, FIELDS)}
    wanted = filled(Selection, **given, exclude=filters.typed(query, FIELDS, EXCLUDE))
    return _as_typed(session, here.actor, wanted)


def _as_typed(session: Session, actor: Actor, wanted: Selection) -> Selection:
    """An unfinished word is completed alike in each tab that "All" covers, so that their counts agree."""
    if not wanted.q:
        return wanted
    status = wanted.status if wanted.status == "trashed" else None
    among = choose(session, actor, wanted.model_copy(update={"q": None, "status": status, "limit": None}))
    return wanted.model_copy(update={"q": search.as_typed(session, wanted.q, *among.where)})


def _tab_counts(session: Session, actor: Actor, wanted: Selection) -> dict[str, int]:
    def under(status: str | None) -> Selection:
        return wanted.model_copy(update={"status": status})

    by_status = stats.count_posts(session, actor, under(None), ["status"])
    counts = {"": by_status.total} | {group.keys[0]: group.count for group in by_status.groups}
    # A limit counts anew under each tab.
    is_limited = any(each.limit for each in (wanted, *wanted.exclude))
    alone = STATUSES if is_limited else ("trashed",)
    return counts | {status: stats.count_posts(session, actor, under(status)).total for status in alone}
