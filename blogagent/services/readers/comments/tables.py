"""The declaration of comments."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from blogagent.models import Audience, Comment, Post, Tombstone
from blogagent.services import subjects
from blogagent.services.changes import ROWS, Delta, Names, Table
from blogagent.services.changes.declaration import States
from blogagent.services.people.access import Actor
from blogagent.services.readers.comments.finding import moderated_by
from blogagent.text import quoted

_MOVES = {
    "approved": f"Approve {ROWS}",
    "spam": f"Mark {ROWS} as spam",
    "pending": f"Return {ROWS} to the queue",
}


class Comments(Table):
    """It has no `name_field`: models read a change's summary, so that must hold no word of a stranger's."""

    model = Comment
    noun = "comment"
    context = ("status",)
    hashed = ("content",)
    links = {"parent_id": "comments", "user_id": "users"}
    public_fields = ("name", "content")
    prose = ("name", "content")
    hidden = ("email", "key", "created_at", "user_id")
    by_strangers = True
    shows_referred = False
    field_names = {"content": "text", "parent_id": "reply to", "user_id": "staff"}
    outlives = ("parent_id",)
    identifying = ("name", "email")

    def audience(self, delta: Delta) -> Audience:
        return "editors"

    def editable_ids(self, actor: Actor) -> Select[int]:
        return select(Comment.id).where(moderated_by(actor))

    def authorize(self, actor: Actor, delta: Delta) -> None:
        """The service keeps authors to their own posts, and `editable_ids` their approvals and undos."""
        actor.require("author", "moderate comments")
        if delta.last("user_id") != actor.id and delta.fields != ["status"]:
            actor.require("editor", "add, edit or delete someone else's comment")

    def is_public(self, session: Session, delta: Delta) -> bool:
        return "approved" in (delta.was("status"), delta.now("status"))

    def subjects(self, delta: Delta) -> Iterable[str]:
        return subjects.comments(delta.first("post_id")), subjects.comments(delta.last("post_id"))

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield "it moderates or writes a comment"

    def reveals(self, delta: Delta, at: datetime) -> bool:
        return bool(delta.now("status") == "approved" != delta.was("status"))

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        if delta.action == "create":
            yield f"Add {ROWS}"
        else:
            yield from super().phrases(delta, names)

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        if delta.changed("status"):
            yield _MOVES[delta.now("status")]
        yield from super().edits(delta, [name for name in fields if name != "status"])

    def in_common(self, deltas: Sequence[Delta], names: Names) -> str:
        posts = {delta.last("post_id") for delta in deltas}
        return f" on {quoted(names.name('posts', posts.pop()))}" if len(posts) == 1 else ""

    def page(self, row_id: int) -> str:
        return f"/admin/comments?id={row_id}"

    def after_erase(self, session: Session, states: States) -> None:
        """So that importing again does not bring them back to a post that stays."""
        posts = set(session.scalars(select(Post.id)))
        had = {(s["post_id"], s["key"]) for versions in states.values() for s in versions if "key" in s}
        session.add_all(
            Tombstone(kind="comment", source_key=str(post_id), identity=key)
            for post_id, key in had
            if post_id in posts
        )
