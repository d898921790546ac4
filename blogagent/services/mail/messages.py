"""Writing a mail as it goes over the wire."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, make_msgid

from blogagent import clock
from blogagent.text import clip

_SEVEN_BIT = SMTP.clone(cte_type="7bit")


def routable(address: str) -> str:
    """With its domain in ASCII, which every server takes."""
    if address.isascii():
        return address
    import idna

    name, _, domain = address.rpartition("@")
    return f"{name}@{idna.encode(domain).decode()}"


def compose(sender: Address, subject: str, text: str, html: str | None) -> EmailMessage:
    """All that is the same for every recipient."""
    message = EmailMessage(_SEVEN_BIT)
    message["From"] = Address(_as_text(sender.display_name), sender.username, sender.domain)
    message["Subject"] = _as_text(subject)
    message.set_content(text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message


def addressed(message: bytes, sender: Address, to: str, *headers: str) -> bytes:
    """Put on by hand, since `email` takes longer over one message than the server does."""
    own = [f"To: {to}", f"Date: {format_datetime(clock.now())}"]
    own += [f"Message-ID: {make_msgid(domain=sender.domain)}", *headers]
    if not all(line.isprintable() for line in own):
        raise ValueError("A header holds a control character")
    return "".join(f"{line}\r\n" for line in own).encode() + message


def _as_text(text: str) -> str:
    """One line, in which `email` finds no encoded word to decode: one could hold a line break."""
    return clip(text, 300).replace("=?", "=\u200b?")
