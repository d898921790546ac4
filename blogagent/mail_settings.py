"""Reading the settings for mail. No error quotes the URL, which holds a password."""

from dataclasses import dataclass, field
from email.headerregistry import Address
from ipaddress import ip_address
from typing import Literal
from urllib.parse import unquote, urlsplit

from email_validator import EmailNotValidError, validate_email

_PORTS = {"smtp": 587, "smtps": 465}
_FORM = (
    "use smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465, "
    "and write / ? # % in the password as %2F %3F %23 %25"
)


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    tls: Literal["implicit", "required", "if offered", "off"]
    user: str
    password: str = field(repr=False)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_server(url: str) -> MailServer:
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname or "", parts.port or _PORTS[parts.scheme]
        host.encode("idna")
    except (ValueError, KeyError):
        raise ValueError(_FORM) from None
    if parts.scheme not in _PORTS or not host or parts.path.strip("/") or parts.fragment:
        raise ValueError(_FORM)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if not (user + password).isascii():
        raise ValueError("the user and the password must be ASCII")
    if parts.query and (parts.scheme, parts.query) != ("smtp", "tls=off"):
        raise ValueError(f"the only option is ?tls=off, after an smtp:// address; {_FORM}")
    if parts.scheme == "smtps":
        return MailServer(host, port, "implicit", user, password)
    if parts.query:
        return MailServer(host, port, "off", user, password)
    return MailServer(host, port, "if offered" if _is_loopback(host) else "required", user, password)


def read_sender(text: str) -> Address:
    try:
        found = validate_email(
            text.strip(),
            allow_display_name=True,
            allow_smtputf8=False,
            check_deliverability=False,
            test_environment=True,
        )
    except EmailNotValidError as error:
        raise ValueError(f"use blog@example.com or My blog <blog@example.com>. {error}") from None
    return Address(found.display_name or "", found.local_part, found.ascii_domain)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
