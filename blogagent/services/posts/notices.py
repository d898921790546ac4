"""Telling editors by mail of a submission, and its writer of their decision."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Change, Credential, Post, User
from blogagent.services.mail import outbox, setup
from blogagent.services.people.access import name_of
from blogagent.services.rows import total
from blogagent.text import clip

MOST_IN_AN_HOUR = 10  # of one person's submissions, so that nobody can flood the editors
# Imported and mock people have addresses too, but have never signed in.
_USES_THE_BLOG = User.id.in_(
    select(Credential.user_id).where(Credential.kind.in_(["used link", "api", "mcp"]))
)


def send(session: Session, record: Change, post_ids: Sequence[int]) -> None:
    if setup.why_off(session) or record.decided_by == record.actor_id:
        return
    post = session.get(Post, post_ids[0])
    what = f"“{clip(post.title, 150)}”" if post else "a new post"
    what += f" and {len(post_ids) - 1:,} more" if post_ids[1:] else ""
    who, path = clip(name_of(session, record.decided_by or record.actor_id)), f"/admin/changes/{record.id}"
    told = User.id == record.actor_id
    if record.status == "applied":
        subject, text = f"{who} approved {what}", "See what was approved:"
    elif record.status == "rejected":
        note = f"Their note:\n\n{record.note}\n\n" if record.note else ""
        subject, text = f"{who} returned {what}", f"{note}Work on it, and submit it again:"
        path = f"/admin/posts/{post.id}" if post else path
    else:
        lately = Change.created_at > clock.now() - timedelta(hours=1)
        if (
            total(session, Change, Change.actor_id == record.actor_id, Change.submitted & lately)
            > MOST_IN_AN_HOUR
        ):
            return
        subject, text = f"{who} submitted {what} for review", "Approve it, or return it with a note:"
        told = User.role.in_(["editor", "admin", "owner"])
    for email in session.scalars(select(User.email).where(told, ~User.suspended, _USES_THE_BLOG)).all():
        if email:
            outbox.queue(session, email, subject, f"{subject}. {text}\n\n{setup.link(session, path)}")
