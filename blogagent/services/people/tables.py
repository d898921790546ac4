"""The declaration of people."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import delete
from sqlalchemy.orm import Session

from blogagent.errors import Forbidden
from blogagent.models import Change, Credential, Message, Post, User
from blogagent.services import subjects
from blogagent.services.changes import ROWS, Delta, Names, Table
from blogagent.services.changes.declaration import RowKey, States
from blogagent.services.chat import routines
from blogagent.services.mail import outbox
from blogagent.services.people.access import Actor
from blogagent.services.people.signin import has_password
from blogagent.services.posts import working_copies
from blogagent.services.posts.visibility import has_byline
from blogagent.services.rows import chunks, exists
from blogagent.services.site.redirects import redirects_at, redirects_once_at, vacated
from blogagent.services.upkeep import findings


class Users(Table):
    model = User
    noun = "user"
    context = ("role",)
    public_fields = ("name", "bio")
    prose = ("bio",)
    hidden = ("source_key", "mock", "created_at")
    name_field = "name"
    field_names = {"email": "e-mail"}
    told_by_value = ("name", "role")
    identifying = ("name", "email", "slug")
    personal = ("name",)

    def hidden_from(self, actor: Actor, delta: Delta) -> tuple[str, ...]:
        return () if actor.sees_email_of(delta.id) else ("email",)

    def authorize(self, actor: Actor, delta: Delta) -> None:
        if "owner" in (delta.was("role"), delta.now("role")):
            actor.require("owner", "edit the owner")
            if delta.action != "update" or delta.changed("role", "suspended"):
                raise Forbidden(
                    "The blog keeps its one owner: that role is never granted, removed or suspended."
                )
        if delta.id != actor.id:
            actor.require("admin", "add, edit or remove other people")
        elif delta.action == "delete" or delta.changed("suspended"):
            raise Forbidden("You cannot delete or suspend your own account. Ask an admin.")
        elif delta.changed("role"):
            actor.require("admin", "change a role")

    def is_public(self, session: Session, delta: Delta) -> bool:
        shown = delta.changed("name", "bio", "slug")
        return shown and exists(session, Post, has_byline(delta.id), Post.status == "published")

    def subjects(self, delta: Delta) -> Iterator[str]:
        yield subjects.user(delta.id)
        if delta.changed("name", "slug"):
            yield from (subjects.GROUPS, subjects.ADDRESSES)

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        if delta.action == "delete":
            yield "it deletes a person"
        elif delta.action == "create":
            if delta.now("role") in ("editor", "admin"):
                yield f"it adds an {delta.now('role')}"
        elif delta.changed("role", "email", "suspended"):
            yield "it changes a person's role, e-mail or access"
        else:  # one's own too, since it goes public with one's first post
            yield "it changes your profile" if delta.id == actor.id else "it changes someone else's profile"

    def is_generated(self, delta: Delta) -> bool:
        return delta.action == "create" and bool(delta.now("mock"))

    def is_foreign(self, actor: Actor, row: User) -> bool:
        return bool(row.source_key)

    def kind(self, delta: Delta, names: Names) -> str:
        return "mock user" if delta.last("mock") else "user"

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        if delta.action == "create" and delta.now("role") != "author":
            yield f"Create {ROWS} as {delta.now('role')}"
        else:
            yield from super().phrases(delta, names)

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        if delta.changed("suspended"):
            yield f"{'Suspend' if delta.now('suspended') else 'Reinstate'} {ROWS}"
        yield from super().edits(delta, [name for name in fields if name not in ("suspended", "slug")])

    def page(self, row_id: int) -> str:
        return f"/admin/people/{row_id}"

    def undo_conflict(self, session: Session, actor: Actor, undone: Change, inverse: Delta) -> str | None:
        """An undo cannot bring back a password, so it takes nobody's way of signing in."""
        theirs = Credential.user_id == inverse.id, Credential.kind.not_in(["invitation", "login link"])
        if inverse.action == "delete":
            return (
                "has signed in or been given a token since" if exists(session, Credential, *theirs) else None
            )
        if not (inverse.changed("email") and has_password(session, inverse.id)):
            return None
        in_use = undone.actor_id == inverse.id or exists(
            session, Credential, *theirs, Credential.created_at > undone.happened_at
        )
        locks_out = inverse.now("email") is None or (in_use and actor.id != inverse.id)
        return "signs in with that e-mail address, and would be locked out" if locks_out else None

    def undo_remark(self, deltas: Sequence[Delta]) -> str:
        is_back = any(delta.action == "create" and not delta.now("mock") for delta in deltas)
        return (
            "Passwords and tokens are not restored, so signing in takes a new invitation." if is_back else ""
        )

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        for chunk in chunks([delta.id for delta in deltas if delta.action == "delete"]):
            session.execute(delete(Credential).where(Credential.user_id.in_(chunk)))
        routines.follow_owners(
            session, {d.id for d in deltas if d.action != "update" or d.changed("suspended")}
        )
        findings.close_mended(session, User, {delta.id for delta in deltas})

    def erased_with(self, session: Session, states: States) -> Iterator[RowKey]:
        return redirects_at(session, vacated(session, User, states, "authors"))

    def forgotten_with(self, session: Session, states: States) -> Iterator[RowKey]:
        return redirects_once_at(session, vacated(session, User, states, "authors"))

    def after_erase(self, session: Session, states: States) -> None:
        session.execute(delete(Message).where(Message.user_id.in_(states)))
        outbox.forget(session, {state.get("email") or "" for past in states.values() for state in past})
        for user_id in states:
            working_copies.erase_for_user(session, user_id)
