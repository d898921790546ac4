"""Who is acting."""

from dataclasses import dataclass, replace

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from blogagent.errors import Forbidden, Unauthenticated
from blogagent.models import ROLES, Channel, Role, User

_ACCOUNT = select(User.name, User.role, User.suspended).where(User.id == bindparam("id"))


@dataclass(frozen=True)
class Actor:
    """Comes from a credential, never from an argument."""

    id: int
    name: str
    role: Role
    channel: Channel
    by_agent: bool = False  # a model is choosing the calls
    exposed: bool = False  # and it has read text that someone else wrote
    turn_id: str | None = None

    def is_at_least(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role, act: str) -> None:
        if not self.is_at_least(role):
            who = "the owner" if role == "owner" else f"an {role}"
            raise Forbidden(f"Only {who} can {act}, and your role is {self.role}.")

    def sees_email_of(self, user_id: int) -> bool:
        return self.id == user_id or self.is_at_least("admin")


def actor_for(session: Session, user_id: int, channel: Channel) -> Actor:
    user = session.execute(_ACCOUNT, {"id": user_id}).first()
    if user is None or user.suspended:
        raise Unauthenticated("This account is suspended or gone. Ask an admin.")
    return Actor(user_id, user.name, user.role, channel)


def current(session: Session, actor: Actor) -> Actor:
    """The same actor with the role that they hold now."""
    return replace(actor, role=actor_for(session, actor.id, actor.channel).role)


def name_of(session: Session, user_id: int) -> str:
    user = session.get(User, user_id)
    return user.name if user else f"deleted user {user_id}"
