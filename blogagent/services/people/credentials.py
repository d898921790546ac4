"""Secrets that stand for a person. They are random, so a plain hash is enough to store them by."""

import secrets
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import Forbidden, NotFound, Unauthenticated
from blogagent.models import OWNER_ID, Channel, Credential
from blogagent.schemas.credentials import NewToken, TokenCreate, TokenOut
from blogagent.services.people.access import Actor, actor_for
from blogagent.services.people.users import user_row
from blogagent.services.rows import total
from blogagent.services.upkeep.origin import database_mark

TOKEN_KINDS = ("api", "mcp")
_LIVE = select(Credential).where(
    Credential.digest == bindparam("digest"),
    Credential.expires_at.is_(None) | (Credential.expires_at > bindparam("now")),
)


def issue(
    session: Session, user_id: int, kind: str, *, label: str = "", life: timedelta | None = None
) -> tuple[Credential, str]:
    secret = f"blog_{secrets.token_urlsafe(32)}"
    expiry = clock.now() + life if life else None
    credential = Credential(
        user_id=user_id, kind=kind, digest=_digest(secret), label=label, expires_at=expiry
    )
    session.add(credential)
    session.flush()
    return credential, secret


def lookup(session: Session, secret: str) -> Credential | None:
    return session.scalar(_LIVE, {"digest": _digest(secret), "now": clock.now()})


def authenticate(session: Session, token: str, channel: Channel) -> Actor:
    credential = lookup(session, token)
    if credential is None or credential.kind not in TOKEN_KINDS:
        raise Unauthenticated("That token is unknown or was revoked. `blogagent token` makes a new one.")
    if credential.kind == "mcp" and channel != "mcp":
        raise Forbidden("This token is for /mcp only, so that a client cannot approve its own changes.")
    return actor_for(session, credential.user_id, channel)


def create_token(session: Session, actor: Actor, data: TokenCreate) -> NewToken:
    user = user_row(session, data.user_id or actor.id)
    _check_manages(actor, user.id)
    credential, secret = issue(session, user.id, data.kind, label=data.label)
    credential.origin = database_mark(session)
    return NewToken(**dict(TokenOut.model_validate(credential, from_attributes=True)), token=secret)


def list_tokens(session: Session, actor: Actor) -> list[TokenOut]:
    """One's own; for an admin, everyone's."""
    query = select(Credential).where(Credential.kind.in_(TOKEN_KINDS)).order_by(Credential.id.desc())
    if not actor.is_at_least("admin"):
        query = query.where(Credential.user_id == actor.id)
    return [TokenOut.model_validate(row, from_attributes=True) for row in session.scalars(query)]


def revoke_token(session: Session, actor: Actor, token_id: int) -> None:
    credential = session.get(Credential, token_id)
    if credential is None or credential.kind not in TOKEN_KINDS:
        raise NotFound(f"There is no token {token_id}.")
    _check_manages(actor, credential.user_id)
    session.delete(credential)


def adopt_tokens(session: Session) -> int:
    """How many came here in a backup or a copy, which cannot know if they were revoked since. Told once."""
    here, is_token = database_mark(session), Credential.kind.in_(TOKEN_KINDS)
    brought = total(session, Credential, is_token, Credential.origin != here)
    session.execute(update(Credential).where(is_token).values(origin=here))
    return brought


def _check_manages(actor: Actor, user_id: int) -> None:
    if user_id != actor.id:
        actor.require("owner" if user_id == OWNER_ID else "admin", "manage that person's tokens")


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
