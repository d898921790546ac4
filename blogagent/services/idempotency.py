"""Requests that run at most once for each `Idempotency-Key`.

A key is claimed, in a transaction of its own, before its request runs. If the process dies, the claim stays
without an answer, and a retry is refused: the write may have happened.
"""

import hmac
import re
from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, Invalid, TryLater
from blogagent.models import KeyedRequest

LIFE = timedelta(days=1)
LOCK = "idempotency keys"
_LONGEST_RUN = timedelta(minutes=2)
_SECRET = re.compile(rb"blog_[\w-]{43}")  # as `credentials.issue` makes them


class StillRunning(Conflict, TryLater):
    """An earlier request with the same key has not been answered yet."""


@dataclass(frozen=True)
class Attempt:
    user_id: int
    credential: str  # the token or cookie that it came with
    key: str
    request: bytes

    @property
    def id(self) -> str:
        return self._signed(b"user %d" % self.user_id).hex()

    @property
    def fingerprint(self) -> str:
        return self._signed(b"request " + self.request).hex()

    @property
    def cipher(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self._signed(b"answer " + self.credential.encode())))

    def _signed(self, text: bytes) -> bytes:
        """The key is never stored, so a fingerprint is of no use for guessing a password in the request."""
        return hmac.digest(self.key.encode(), text, "sha256")


def claim(session: Session, attempt: Attempt) -> tuple[int, bytes] | None:
    """The status and answer that the request had before, or None if it is now the caller's to run."""
    session.execute(delete(KeyedRequest).where(KeyedRequest.created_at < clock.now() - LIFE))
    earlier = session.get(KeyedRequest, attempt.id)
    if earlier is None:
        session.add(KeyedRequest(key=attempt.id, fingerprint=attempt.fingerprint))
        return None
    if earlier.fingerprint != attempt.fingerprint:
        raise Invalid("This Idempotency-Key was used for a different request. Use a new key for each.")
    if earlier.status is None and earlier.created_at > clock.now() - _LONGEST_RUN:
        raise StillRunning("This request was sent before, and has not finished. Try again shortly.")
    if earlier.status is None or earlier.status >= 500:
        raise Conflict(
            "This request was sent before and was cut short, so it may have been done. "
            "Look in the change log before you ask for it anew."
        )
    if earlier.answer is not None:
        with suppress(InvalidToken):  # it came with another of the person's tokens
            return earlier.status, attempt.cipher.decrypt(
                earlier.answer
            ) if earlier.encrypted else earlier.answer
    raise Conflict(
        f"This request was answered before, with status {earlier.status}. That answer cannot be shown again."
    )


def finish(session: Session, attempt: Attempt, status: int, answer: bytes) -> None:
    """An answer that holds a new token or link can be read only with the credential that asked for it."""
    encrypted = bool(_SECRET.search(answer))
    stored = attempt.cipher.encrypt(answer) if encrypted else answer
    session.execute(
        update(KeyedRequest)
        .filter_by(key=attempt.id)
        .values(status=status, encrypted=encrypted, answer=stored)
    )


def release(session: Session, attempt: Attempt) -> None:
    """For a request that failed without writing anything, and so may be tried again."""
    session.execute(delete(KeyedRequest).filter_by(key=attempt.id))


def forget_answers(session: Session) -> None:
    """Answers may quote what is being erased. Their keys stay used."""
    session.execute(update(KeyedRequest).where(KeyedRequest.answer.is_not(None)).values(answer=None))
