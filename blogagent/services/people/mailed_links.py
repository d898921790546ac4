"""Sign-in links that go by mail: invitations, and resets of a forgotten password."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Credential, User
from blogagent.services.mail import outbox, setup
from blogagent.services.people import signin
from blogagent.services.people.access import Actor
from blogagent.services.rows import total
from blogagent.services.site.settings import get_site
from blogagent.text import clip

RESETS = {timedelta(minutes=5): 1, timedelta(days=1): 5}  # the most that one person is sent


def send_invitation(session: Session, actor: Actor, user: User, path: str) -> bool:
    """Whether it is on its way."""
    if setup.why_off(session) or not user.email or user.mock:
        return False
    title, life = get_site(session).title, signin.INVITATION_LIFE
    text = (
        f"{clip(actor.name)} has sent you a link to {title}, where your role is {user.role}. "
        f"Open it to choose a password:\n\n{setup.link(session, path)}\n\n"
        f"It works once, within {life.days} days."
    )
    outbox.queue(session, user.email, f"Your sign-in link for {title}", text, life=life)
    return True


def send_reset(session: Session, email: str) -> None:
    """Only to someone who has a password: an imported author was never let in."""
    user = session.scalar(select(User).filter_by(email=email, suspended=False))
    if user is None or not signin.has_password(session, user.id):
        return
    theirs = Credential.user_id == user.id, Credential.kind == "reset link"
    for span, most in RESETS.items():
        if total(session, Credential, *theirs, Credential.created_at > clock.now() - span) >= most:
            return
    title, link = get_site(session).title, setup.link(session, signin.reset_link(session, user.id, email))
    text = (
        f"Someone asked to reset your password for {title}. Open this link to choose a new one:\n\n{link}\n\n"
        "It works once, within an hour. If it was not you, do nothing: your password stays as it is."
    )
    outbox.queue(session, email, f"Reset your password for {title}", text, life=signin.RESET_LIFE)
