"""A mail to oneself that is sent at once, so that a failure can be explained."""

from contextlib import closing
from dataclasses import dataclass

from sqlalchemy.orm import Session

from blogagent.errors import Conflict, Invalid
from blogagent.schemas.mailings import Letter
from blogagent.services.mail import messages, setup, smtp
from blogagent.services.people.access import Actor
from blogagent.services.people.users import user_row


@dataclass(frozen=True)
class Trial:
    setup: setup.Setup
    to: str
    subject: str
    text: str
    html: str | None = None

    def send(self) -> str:
        """Slow, so do it between transactions."""
        sender, to = self.setup.sender, messages.routable(self.to)
        message = messages.compose(sender, self.subject, self.text, self.html).as_bytes()
        with closing(smtp.Connection(self.setup)) as connection:
            answer = connection.send(to, messages.addressed(message, sender, to))
        if answer.outcome != "sent":
            raise Conflict(f"{self.setup.server} did not take the mail: {answer.reply}")
        return f"The mail server took a test for {self.to}. If it does not arrive, look among the spam."


def of_server(session: Session, actor: Actor, to: str | None) -> Trial:
    actor.require("admin", "test the mail server")
    text = "This is the test that you asked for. Your blog can send mail."
    return Trial(setup.current(session), to or _own_address(session, actor), "A test from your blog", text)


def of_letter(session: Session, actor: Actor, letter: Letter) -> Trial:
    to = _own_address(session, actor)
    return Trial(setup.current(session), to, f"[Test] {letter.subject}", letter.text, letter.html)


def _own_address(session: Session, actor: Actor) -> str:
    if email := user_row(session, actor.id).email:
        return email
    raise Invalid("You have no e-mail address to send it to. Save one on your profile.")
