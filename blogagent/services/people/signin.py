"""Signing in to the console: one-time links, passwords, throttling and sessions.

All of it lives in rows, so every replica gives the same answer.
"""

import math
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Conflict, Forbidden, Invalid, NotFound, RateLimited, Unauthenticated
from blogagent.models import OWNER_ID, Credential, SignInAttempt, User
from blogagent.schemas.signin import Link, Welcome
from blogagent.schemas.users import UserUpdate, normal_email
from blogagent.services.people import credentials, users
from blogagent.services.people.access import Actor, actor_for, current
from blogagent.services.rows import exists
from blogagent.services.throttling import client_mark, seconds_to_wait
from blogagent.services.upkeep.tombstones import mark
from blogagent.text import counted

SESSION_LIFE = timedelta(days=30)
LOGIN_LINK_LIFE = timedelta(days=1)
INVITATION_LIFE = timedelta(days=7)
RESET_LIFE = timedelta(hours=1)
ATTEMPT_WINDOW = timedelta(minutes=15)
ATTEMPTS_PER_PAIR = 10  # for one account from one client
ATTEMPTS_PER_ACCOUNT = 100  # more, so that one stranger cannot block a password
ATTEMPTS_PER_CLIENT = 50

# 19 MiB a hash, so that a burst of attempts cannot exhaust a small server's memory.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_LINKS = ("login link", "invitation", "reset link")
_ANOTHER = "Ask an admin for another, or run `blogagent login` on the server."


def login_link(session: Session, user_id: int) -> str:
    """The path of a link for anyone, the owner included. Only commands on the server may call this."""
    return _path(credentials.issue(session, user_id, "login link", life=LOGIN_LINK_LIFE)[1])


def invite(session: Session, actor: Actor, user_id: int) -> str:
    """The path of a link on which a colleague sets a password. It replaces any earlier one."""
    if actor.by_agent:
        raise Forbidden("A model can never make a sign-in link. An admin does it in the console.")
    current(session, actor).require("admin", "invite people")
    if user_id == OWNER_ID:
        raise Forbidden("The owner's link is made only on the server, with `blogagent login`.")
    if user_id == actor.id:
        raise Forbidden("Change your own password on your profile.")
    if users.user_row(session, user_id).suspended:
        raise Conflict("This person is suspended. Reinstate them first.")
    _revoke(session, user_id, "invitation")
    _, secret = credentials.issue(session, user_id, "invitation", label=str(actor.id), life=INVITATION_LIFE)
    return _path(secret)


def begin_reset(session: Session, email: str, client: str) -> str:
    """Counts the request, whoever it names and apart from tries at a password. Gives the address."""
    email = _address(email)
    _count_attempt(session, f"reset {email}", f"reset {client_mark(client)}")
    return email


def reset_link(session: Session, user_id: int, email: str) -> str:
    """The path of a link that must go to that address alone, and works only while it is theirs."""
    return _path(credentials.issue(session, user_id, "reset link", label=mark(email), life=RESET_LIFE)[1])


def read_link(session: Session, secret: str) -> Link:
    """Uses nothing up: mail and chat programs fetch a link before its reader does."""
    link = credentials.lookup(session, secret)
    if link and link.kind == "used link":
        raise NotFound(f"This link has been used, and works only once. {_ANOTHER}")
    if link is None or link.kind not in _LINKS or not _is_still_valid(session, link):
        raise NotFound(f"This link has expired or was replaced. {_ANOTHER}")
    return Link(
        user=users.get_user(session, actor_for(session, link.user_id, "console"), link.user_id),
        has_password=has_password(session, link.user_id),
        needs_password=link.kind != "login link",
    )


def link_actor(session: Session, secret: str) -> Actor:
    return actor_for(session, read_link(session, secret).user.id, "console")


def use_link(session: Session, secret: str, given: Welcome) -> str:
    """Returns a session's secret. Call it in a change, whose write lock is what makes the link work once."""
    link = read_link(session, secret)
    if link.needs_password and not given.password:
        raise Invalid("Choose a password.")
    if given.password and not (email := given.email or link.user.email):
        raise Invalid("Give an e-mail address to sign in with.")
    actor = actor_for(session, link.user.id, "console")
    users.update_user(session, actor, actor.id, UserUpdate(name=given.name, email=given.email))
    links = update(Credential).where(Credential.user_id == actor.id, Credential.kind.in_(_LINKS))
    session.execute(links.values(kind="used link"))
    if given.password:
        _set_password(session, actor.id, given.password)
        _clear_attempts(session, email or "")
    return _start_session(session, actor.id)


@dataclass(frozen=True)
class Attempt:
    """A try at a password. It is counted and committed first, so that attempts made at once all count."""

    user_id: int
    email: str
    digest: str | None
    correct: bool = False

    def check(self, password: str) -> "Attempt":
        """Slow, so do it between transactions. An account with no password takes the same work."""
        if self.digest is None:
            _hash(password)
            return self
        with suppress(VerifyMismatchError):
            return replace(self, correct=_HASHER.verify(self.digest, _typed(password)))
        return self


def begin_attempt(session: Session, email: str, client: str) -> Attempt:
    email = _address(email)
    _count_attempt(session, email, client_mark(client))
    user_id = session.scalar(select(User.id).where(User.email == email)) or 0
    return Attempt(user_id, email, _password_of(session, user_id))


def sign_in(session: Session, attempt: Attempt) -> str:
    """Returns a session's secret. An unknown address gets the same answer as a wrong password."""
    if not _passes(session, attempt):
        raise Unauthenticated("The e-mail address or the password is wrong.")
    return _start_session(session, actor_for(session, attempt.user_id, "console").id)


def begin_password_change(session: Session, actor: Actor, client: str) -> Attempt:
    if (email := users.user_row(session, actor.id).email) is None:
        raise Invalid("Save an e-mail address first: it is what you sign in with.")
    if has_password(session, actor.id):
        return begin_attempt(session, email, client)
    return Attempt(actor.id, email, None)


def change_password(session: Session, attempt: Attempt, password: str) -> str:
    """Ends every session of theirs, and returns the secret of a new one."""
    if has_password(session, attempt.user_id) and not _passes(session, attempt):
        raise Invalid("Your current password is wrong.")
    _set_password(session, attempt.user_id, password)
    return _start_session(session, attempt.user_id)


def session_actor(session: Session, secret: str) -> Actor:
    found = credentials.lookup(session, secret)
    if found is None or found.kind != "session":
        raise Unauthenticated("You are signed out. Sign in again.")
    return actor_for(session, found.user_id, "console")


def sign_out(session: Session, secret: str) -> None:
    if (found := credentials.lookup(session, secret)) and found.kind == "session":
        session.delete(found)


def has_password(session: Session, user_id: int) -> bool:
    return _password_of(session, user_id) is not None


def has_signed_in(session: Session, user_id: int) -> bool:
    """Everyone's first sign-in is by a link, whose row is kept."""
    return exists(session, Credential, Credential.user_id == user_id, Credential.kind == "used link")


def _address(typed: str) -> str:
    try:
        return normal_email(typed[:400])
    except ValueError as error:
        raise Invalid(f"That is {error}") from None


def _path(secret: str) -> str:
    return f"/admin/link/{secret}"


def _is_still_valid(session: Session, link: Credential) -> bool:
    """An admin who is removed must not get back in through an invitation that they kept."""
    if link.kind == "reset link":
        return link.label == mark(session.scalar(select(User.email).filter_by(id=link.user_id)) or "")
    if link.kind != "invitation":
        return True
    inviter = session.get(User, int(link.label))
    return inviter is not None and not inviter.suspended and inviter.role in ("admin", "owner")


def _start_session(session: Session, user_id: int) -> str:
    expired = Credential.kind == "session", Credential.expires_at < clock.now()
    session.execute(delete(Credential).where(Credential.user_id == user_id, *expired))
    return credentials.issue(session, user_id, "session", life=SESSION_LIFE)[1]


def _revoke(session: Session, user_id: int, *kinds: str) -> None:
    session.execute(delete(Credential).where(Credential.user_id == user_id, Credential.kind.in_(kinds)))


def _password_of(session: Session, user_id: int) -> str | None:
    return session.scalar(select(Credential.digest).filter_by(user_id=user_id, kind="password"))


def _set_password(session: Session, user_id: int, password: str) -> None:
    """Whoever had the old one may have made a token with it. A first one leaves tokens alone."""
    tokens = credentials.TOKEN_KINDS if has_password(session, user_id) else ()
    _revoke(session, user_id, "password", "session", *_LINKS, *tokens)
    session.add(Credential(user_id=user_id, kind="password", digest=_hash(password)))


def _hash(password: str) -> str:
    return _HASHER.hash(_typed(password))


def _typed(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _passes(session: Session, attempt: Attempt) -> bool:
    """Not if the password was reset while this one was being checked."""
    if passes := attempt.correct and _password_of(session, attempt.user_id) == attempt.digest:
        _clear_attempts(session, attempt.email)
    return passes


def _count_attempt(session: Session, email: str, client: str) -> None:
    now = clock.now()
    session.execute(delete(SignInAttempt).where(SignInAttempt.at <= now - ATTEMPT_WINDOW))
    same_account, same_client = SignInAttempt.account == mark(email), SignInAttempt.client == mark(client)
    for same, most in (
        (same_account & same_client, ATTEMPTS_PER_PAIR),
        (same_account, ATTEMPTS_PER_ACCOUNT),
        (same_client, ATTEMPTS_PER_CLIENT),
    ):
        if wait := seconds_to_wait(session, SignInAttempt.at, same, most, ATTEMPT_WINDOW):
            minutes = counted(math.ceil(wait / 60), "minute")
            raise RateLimited(f"Too many attempts. Try again in {minutes}, or use a one-time link.", wait)
    session.add(SignInAttempt(account=mark(email), client=mark(client), at=now))


def _clear_attempts(session: Session, email: str) -> None:
    session.execute(delete(SignInAttempt).where(SignInAttempt.account == mark(email)))
