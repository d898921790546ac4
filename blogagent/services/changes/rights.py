"""Who may write what, judged by the rows touched. Proposing, approving and undoing all come here."""

from collections.abc import Callable, Sequence

from blogagent.errors import Forbidden
from blogagent.services.changes.delta import Delta
from blogagent.services.people.access import Actor


def authorize(actor: Actor, deltas: Sequence[Delta]) -> None:
    for delta in deltas:
        _RULES[delta.table](actor, delta)


def is_submission(actor: Actor, deltas: Sequence[Delta]) -> bool:
    """A contributor's request to publish is not refused: it waits for an editor."""
    return actor.role == "contributor" and any(
        delta.table == "posts" and delta.now("status") == "published" for delta in deltas
    )


def had_byline(actor: Actor, post: Delta) -> bool:
    if post.action == "create":
        return bool(post.now("author_id") == actor.id)
    return actor.id in (post.was("author_id"), *post.was("coauthor_ids"))


def _post(actor: Actor, post: Delta) -> None:
    if actor.is_at_least("editor"):
        return
    if not had_byline(actor, post):
        actor.require("editor", "write or change someone else's post")
    if post.changed("author_id"):
        actor.require("editor", "hand a post to someone else")
    if actor.role == "contributor":
        was = post.was("trashed_from") or post.was("status")
        if was not in (None, "draft") or "private" in (post.now("status"), post.now("trashed_from")):
            actor.require("author", "change anything but their own drafts")


def _user(actor: Actor, user: Delta) -> None:
    if "owner" in (user.was("role"), user.now("role")):
        actor.require("owner", "edit the owner")
        if user.action != "update" or user.changed("role", "suspended"):
            raise Forbidden("The blog keeps its one owner: that role is never granted, removed or suspended.")
    if user.id != actor.id:
        actor.require("admin", "add, edit or remove other people")
    elif user.action == "delete" or user.changed("suspended"):
        raise Forbidden("You cannot delete or suspend your own account. Ask an admin.")
    elif user.changed("role"):
        actor.require("admin", "change a role")


def _tag(actor: Actor, tag: Delta) -> None:
    # Anyone may create one, and deleting one that posts still use fails on its foreign key.
    if tag.action == "update":
        actor.require("editor", "rename a tag")


def _site(actor: Actor, _site: Delta) -> None:
    actor.require("admin", "change the blog's settings")


def _image(actor: Actor, image: Delta) -> None:
    if image.last("user_id") != actor.id:
        actor.require("editor", "remove or restore someone else's image")


def _personal(actor: Actor, row: Delta) -> None:
    if row.last("user_id") is None:
        actor.require("editor", "keep or forget a note for everyone")
    elif row.last("user_id") != actor.id:
        raise Forbidden("That is someone else's, and only they can change it.")


_RULES: dict[str, Callable[[Actor, Delta], None]] = {
    "posts": _post,
    "users": _user,
    "tags": _tag,
    "site": _site,
    "redirects": _site,
    "notes": _personal,
    "research_plans": _personal,
    "images": _image,
}
