"""Handing mail to the server with `smtplib`, and telling whose fault a refusal is."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import httpx

from blogagent import limits
from blogagent.errors import Conflict
from blogagent.services.mail.setup import Setup
from blogagent.text import clip

# RFC 3463: no such mailbox or domain, a malformed address, one that has moved, or one that is disabled.
_BAD_ADDRESS = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
_STATUS = re.compile(r"[45]\.\d{1,3}\.\d{1,3}")
# Many servers put off what they have against the sender until they are given a recipient.
_ABOUT_US = re.compile(r"sender|relay|auth|quota|limit|spam|block|polic|verif", re.I)
_ADDRESSES = re.compile(r"[^\s<>]+@[^\s<>]+")


class ServerFailure(Conflict):
    """The connection, the login or the sender was refused. No mail was handed over."""

    def __init__(self, message: str, *, may_pass: bool) -> None:
        super().__init__(message)
        self.may_pass = may_pass


@dataclass(frozen=True)
class Answer:
    """`bounced` blames the address and `refused` does not. With `unknown` the mail may have gone."""

    outcome: Literal["sent", "deferred", "bounced", "refused", "unknown"]
    reply: str = ""  # the server's own words, without addresses


class Connection:
    """It connects with the first mail, and again whenever the server has hung up."""

    def __init__(self, setup: Setup) -> None:
        self._server, self._sender = setup.server, setup.sender.addr_spec
        self._name = setup.sender.domain  # smtplib would look up this machine's, which can take seconds
        self._smtp: smtplib.SMTP | None = None

    def send(self, to: str, message: bytes) -> Answer:
        if self._smtp:
            with suppress(ServerFailure):  # servers end a connection that is idle, or has carried many
                return self._send(self._smtp, to, message)
        return self._send(self.open(), to, message)

    def open(self) -> smtplib.SMTP:
        if self._smtp:
            return self._smtp
        server, seconds = self._server, limits.SMTP_SECONDS
        with self._explained():
            if server.tls == "implicit":
                trust = httpx.create_ssl_context()
                smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                    server.host, server.port, self._name, timeout=seconds, context=trust
                )
            else:
                smtp = smtplib.SMTP(server.host, server.port, self._name, seconds)
            self._smtp = smtp
            smtp.ehlo_or_helo_if_needed()
            if server.tls in ("required", "if offered") and smtp.has_extn("starttls"):
                smtp.starttls(context=httpx.create_ssl_context())
                smtp.ehlo_or_helo_if_needed()
            elif server.tls == "required":
                raise ServerFailure(
                    f"{server} offers no encryption, so neither the password nor any mail was sent. Use its "
                    "TLS port, or on a network that you trust add ?tls=off to BLOGAGENT_SMTP_URL.",
                    may_pass=False,
                )
            if server.user:
                smtp.login(server.user, server.password)
        return smtp

    def close(self) -> None:
        if smtp := self._smtp:
            with suppress(OSError):
                smtp.quit()
        self._drop()

    def _send(self, smtp: smtplib.SMTP, to: str, message: bytes) -> Answer:
        options = [] if to.isascii() else ["SMTPUTF8"]
        if options and not smtp.has_extn("smtputf8"):
            return Answer("refused", "The server takes no addresses with letters outside ASCII.")
        with self._explained():
            code, reply = smtp.mail(self._sender, options)
            if code != 250:
                raise smtplib.SMTPSenderRefused(code, reply, self._sender)
            code, reply = smtp.rcpt(to)
            if code in (421, 530):  # it is closing, or wants a login
                raise smtplib.SMTPResponseException(code, reply)
        if code not in (250, 251):
            return self._refusal(smtp, code, reply, _blames_address(code, _words(reply)))
        try:
            code, reply = smtp.data(message)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, _bytes(error.smtp_error)
        except OSError:
            code = 0
        if code == 250:
            return Answer("sent")
        if code >= 400:
            return self._refusal(smtp, code, reply, bounced=False)
        self._drop()
        return Answer("unknown", "The connection broke before the server answered.")

    def _refusal(self, smtp: smtplib.SMTP, code: int, reply: bytes, bounced: bool) -> Answer:
        try:
            smtp.rset()
        except OSError:
            self._drop()
        words = f"{code} {_words(reply)}"
        return Answer("deferred" if code < 500 else "bounced" if bounced else "refused", words)

    def _drop(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            smtp.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ServerFailure:
            self._drop()
            raise
        except OSError as error:  # which smtplib's and ssl's errors are too
            self._drop()
            raise self._failure(error) from None

    def _failure(self, error: OSError) -> ServerFailure:
        server, url = self._server, "BLOGAGENT_SMTP_URL"
        if isinstance(error, smtplib.SMTPResponseException):
            said = f"“{error.smtp_code} {_words(_bytes(error.smtp_error))}”"
            if isinstance(error, smtplib.SMTPAuthenticationError) or error.smtp_code == 530:
                why = f"{server} refused the login: {said}. Check the user and password in {url}."
            elif isinstance(error, smtplib.SMTPSenderRefused):
                why = f"{server} refused the sender {self._sender}: {said}. Check BLOGAGENT_MAIL_FROM."
            else:
                why = f"{server} refused to go on: {said}."
            return ServerFailure(why, may_pass=error.smtp_code < 500)
        if isinstance(error, ssl.SSLCertVerificationError):
            why = (
                f"The certificate of {server} is not trusted: {error.verify_message.rstrip('.')}. Use the "
                "host name that it was issued for, or name your own authority's file in SSL_CERT_FILE."
            )
        elif isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
            why = f"No encrypted connection to {server} was made. Port 465 takes smtps://, and 587 smtp://."
        elif type(error) in (smtplib.SMTPNotSupportedError, smtplib.SMTPException):
            why = f"{server} offers no login with a password. Take the user out of {url}, or use a TLS port."
        else:
            return ServerFailure(
                f"{server} could not be reached: {clip(error.strerror or str(error)).rstrip('.')}. Check the "
                f"host and port in {url} (465 takes smtps://), and that no firewall blocks the port.",
                may_pass=True,
            )
        return ServerFailure(why, may_pass=False)


def _blames_address(code: int, words: str) -> bool:
    if status := _STATUS.match(words):
        return status[0] in _BAD_ADDRESS and "sender" not in words.lower()
    return code in (550, 551, 553) and not _ABOUT_US.search(words)


def _bytes(reply: bytes | str) -> bytes:
    return reply.encode() if isinstance(reply, str) else reply


def _words(reply: bytes) -> str:
    """Replies are stored and shown where erasure would not reach an address in them."""
    return clip(_ADDRESSES.sub("…", reply[:2000].decode(errors="replace")), 200)
