"""The declaration of subscribers."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import update
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow, Delivery, SignUp, Subscriber
from blogagent.services.changes import ROWS, Delta, Names, Table
from blogagent.services.changes.attempts import Overtaken
from blogagent.services.changes.declaration import RowKey, States
from blogagent.services.changes.erasing import logged_states
from blogagent.services.mail import outbox
from blogagent.services.people.access import Actor
from blogagent.services.readers import mailboxes
from blogagent.services.rows import chunks

HAS_LEFT = "has unsubscribed, and only they can subscribe again, with the form on the blog"
_NEW_STATUS = {"subscribed": f"Subscribe {ROWS}", "unsubscribed": f"Unsubscribe {ROWS}"}


def _addresses(states: States) -> dict[str, int]:
    return {state["email"]: row_id for row_id, past in states.items() for state in past if "email" in state}


class Subscribers(Table):
    """It has no `name_field`: a change names a subscriber by number, since models read its words."""

    model = Subscriber
    noun = "subscriber"
    context = ("email", "status")
    hidden = ("source", "created_at")
    field_names = {"email": "e-mail"}
    identifying = ("email", "name")

    def hidden_from(self, actor: Actor, delta: Delta) -> tuple[str, ...]:
        return () if actor.is_at_least("admin") and not actor.by_agent else self.identifying

    def is_public(self, session: Session, delta: Delta) -> bool:
        return False

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield "it changes who gets the blog's mail"

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        if delta.action == "create":
            yield f"Add {ROWS}" + (
                "" if delta.now("status") == "subscribed" else f" as {delta.now('status')}"
            )
        else:
            yield from super().phrases(delta, names)

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        if delta.changed("status"):
            yield _NEW_STATUS.get(delta.now("status"), f"Mark {ROWS} as {delta.now('status')}")
        yield from super().edits(delta, [name for name in fields if name != "status"])

    def page(self, row_id: int) -> str:
        return f"/admin/subscribers/{row_id}"

    def undo_conflict(self, session: Session, actor: Actor, undone: Change, inverse: Delta) -> str | None:
        return HAS_LEFT if inverse.changed("status") and inverse.was("status") == "unsubscribed" else None

    def after_replay(self, session: Session, row: Subscriber) -> None:
        """They may have left while the row was deleted, or while the preview waited."""
        with session.no_autoflush:
            if mailboxes.who_left(session, [row.email]):
                row.status = "unsubscribed"

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        # A large change was worked out from a snapshot, and starts again if it is stopped here.
        joining = (d.now("email") for d in deltas if d.now("status") == "subscribed")
        if mailboxes.who_left(session, joining):
            raise Overtaken(["one of these readers has just unsubscribed"])
        known = [delta for delta in deltas if delta.now("status") not in (None, "unconfirmed")]
        mailboxes.note(session, {delta.now("email"): delta.id for delta in known})
        mailboxes.close(session, [delta.id for delta in known if delta.now("status") == "unsubscribed"])
        # A link that was mailed earlier must not confirm another address, or take back a leaving.
        moved = [delta for delta in deltas if delta.action == "delete" or delta.changed("email", "status")]
        ended = [d.id for d in moved if d.changed("email") or d.now("status") in (None, "unsubscribed")]
        for chunk in chunks(ended):
            session.execute(update(SignUp).where(SignUp.subscriber_id.in_(chunk)).values(subscriber_id=None))

    def erased_with(self, session: Session, states: States) -> Iterator[RowKey]:
        """Someone who was deleted and added again has had several rows."""
        same = ChangeRow.after["email"].as_string().in_(list(_addresses(states)))
        return (("subscribers", row_id) for row_id, _ in logged_states(session, "subscribers", same))

    def after_erase(self, session: Session, states: States) -> None:
        """To be erased is to leave, so no import brings them back."""
        mailboxes.note(session, had := _addresses(states))
        mailboxes.close(session, list(states), erased=True)
        outbox.forget(session, had)
        for chunk in chunks(list(states)):  # their deliveries still count, as nobody's
            theirs = update(Delivery).where(Delivery.subscriber_id.in_(chunk))
            session.execute(theirs.values(subscriber_id=None, address=None, reply=""))
