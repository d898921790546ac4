"""The declaration of mailings."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from sqlalchemy import delete
from sqlalchemy.orm import Session

from blogagent.models import Audience, Change, Delivery, Mailing, MailingProgress, Post
from blogagent.services.changes import Delta, Names, Table
from blogagent.services.changes.declaration import States
from blogagent.services.people.access import Actor
from blogagent.services.readers.mailings import asking, progress
from blogagent.text import counted, quoted


class Mailings(Table):
    model = Mailing
    noun = "mailing"
    name_field = "subject"
    links: ClassVar = {"post_id": "posts", "user_id": "users"}
    outlives = ("user_id",)
    prose = ("text",)
    hidden = (
        *("post_id", "user_id", "channel", "asked_in", "source"),
        *("planned_at", "recipients", "newest_subscriber", "html"),
    )
    final = True

    def audience(self, delta: Delta) -> Audience:
        return "editors"

    def authorize(self, actor: Actor, delta: Delta) -> None:
        actor.require("editor", "send a post to subscribers")

    def is_public(self, session: Session, delta: Delta) -> bool:
        return False

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield asking.FINAL

    def is_generated(self, delta: Delta) -> bool:
        return True

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        post = f"post {delta.last('post_id')} {quoted(delta.last('subject'))}"
        readers = counted(delta.last("recipients"), "subscriber")
        if at := delta.last("planned_at"):
            when = f"when it is published, on {names.time(at)}"
            yield f"Arrange to mail {post} {when}, to all who are subscribed then (now {readers})"
        else:
            yield f"Start mailing {post} to {readers}"

    def page(self, row_id: int) -> str:
        return f"/admin/mailings/{row_id}"

    def on_approval(self, session: Session, preview: Change, deltas: Sequence[Delta]) -> None:
        for delta in deltas:
            asking.check_sendable(session, session.get_one(Post, delta.now("post_id")))

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        for delta in deltas:
            if delta.action == "create":
                progress.start(session, session.get_one(Mailing, delta.id))

    def after_erase(self, session: Session, states: States) -> None:
        session.execute(delete(Delivery).where(Delivery.mailing_id.in_(states)))
        session.execute(delete(MailingProgress).where(MailingProgress.id.in_(states)))
