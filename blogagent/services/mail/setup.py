"""Whether a blog can send mail, and what to set if it cannot."""

from dataclasses import dataclass, replace
from email.headerregistry import Address

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from blogagent.errors import Conflict
from blogagent.mail_settings import MailServer, read_sender, read_server
from blogagent.services.site.settings import get_site
from blogagent.settings import Settings

NO_SERVER = "Mail is not set up. Set BLOGAGENT_SMTP_URL and BLOGAGENT_MAIL_FROM, and restart the server."
NO_ADDRESS = "Links in mail need the blog's public address. An admin sets it under Settings → General."


@dataclass(frozen=True)
class Setup:
    server: MailServer
    sender: Address
    per_hour: int | None


def attach(engine: Engine, settings: Settings) -> None:
    """As an option of the engine, which every session of this blog then carries."""
    if settings.smtp_url and settings.mail_from:
        server = read_server(settings.smtp_url.get_secret_value())
        setup = Setup(server, read_sender(settings.mail_from), settings.mail_per_hour)
        engine.update_execution_options(mail=setup)


def has_server(session: Session) -> bool:
    return "mail" in session.get_bind().get_execution_options()


def current(session: Session) -> Setup:
    """A sender with no name of its own goes by the blog's title."""
    if not has_server(session):
        raise Conflict(NO_SERVER)
    setup: Setup = session.get_bind().get_execution_options()["mail"]
    name = setup.sender.display_name or " ".join(get_site(session).title.split())
    return replace(setup, sender=Address(name, setup.sender.username, setup.sender.domain))


def why_off(session: Session) -> str | None:
    """Why a mail with links in it cannot be sent, if it cannot."""
    if not has_server(session):
        return NO_SERVER
    return None if get_site(session).address else NO_ADDRESS


def link(session: Session, path: str) -> str:
    """From the blog's configured address, since a request's Host header is the sender's to choose."""
    if not (address := get_site(session).address):
        raise Conflict(NO_ADDRESS)
    return address.rstrip("/") + path
