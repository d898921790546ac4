"""Asking to send a post. Whoever asks, and however, it is a preview that waits for them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Conflict, Invalid, TooLarge
from blogagent.models import Change, Mailing, MailingProgress, Post
from blogagent.services.changes import Overlap, Write
from blogagent.services.changes.log import is_waiting, touches
from blogagent.services.mail import setup
from blogagent.services.posts.posts import post_row
from blogagent.services.readers import subscribers
from blogagent.services.readers.mailings import deliveries, letter, progress
from blogagent.services.rows import exists
from blogagent.services.site.settings import get_site
from blogagent.services.upkeep.origin import database_mark
from blogagent.text import counted

FINAL = "mail cannot be undone"
MAILED_BEFORE = "mailed_to_subscribers"  # a field of the export, which an import keeps in `Post.extra`
_GMAIL_CLIPS = 100_000  # bytes of HTML


def propose(write: Write, post_id: int) -> None:
    session, actor = write.session, write.actor
    actor.require("editor", "send a post to subscribers")
    post = post_row(session, actor, post_id)
    check_sendable(session, post)
    if len(post.content) > limits.MAILED_CHARACTERS:
        raise TooLarge(
            f"Post {post.id} is too long to mail: the most is {limits.MAILED_CHARACTERS:,} characters."
        )
    remarks = [_about_earlier(session, post)]
    audience, everyone = deliveries.audience(session, post.id), len(subscribers.recipient_ids(session))
    is_planned = post.dated_at > clock.now()
    if not (audience or is_planned):
        raise Conflict(
            f"Every subscriber has been sent post {post.id} already, and nobody gets a post twice."
            if everyone
            else "The blog has no subscribers to send it to."
        )
    if had := everyone - len(audience):
        remarks.append(f"It leaves out {counted(had, 'subscriber')} to whom it went before.")
    mail = letter.write(get_site(session), post)
    if len(mail.html.encode()) > _GMAIL_CLIPS:
        remarks.append("It is so long that Gmail will show only its beginning at first.")
    mailing = Mailing(
        post_id=post.id,
        user_id=actor.id,
        channel=actor.channel,
        asked_in=actor.turn_id,
        source=letter.source_of(post),
        planned_at=post.dated_at if is_planned else None,
        recipients=len(audience),
        newest_subscriber=None if is_planned else max(audience),
        **dict(mail),
    )
    session.add(mailing)
    session.flush()
    write.wait_because(FINAL)
    write.remark(" ".join(filter(None, [*remarks, f"[See the whole mail](/admin/mailings/{mailing.id})."])))


def join_turn(write: Write, post_id: int) -> None:
    """So that "publish it and send it" is one preview, whose mail is of the post as it will be."""
    earlier = (
        is_waiting(),
        Change.turn_id == (write.actor.turn_id or ""),
        touches(Post.__tablename__, post_id),
    )
    has_joined = bool(write.record.reasons)  # a write has none of its own yet
    if not has_joined and (change_id := write.session.scalar(select(Change.id).where(*earlier))):
        raise Overlap(change_id)


def check_sendable(session: Session, post: Post) -> None:
    if post.kind != "post":
        raise Invalid(f"Page {post.id} is not a post, and only posts are sent to subscribers.")
    if post.status != "published":
        state = {"draft": "a draft", "trashed": "in the trash"}.get(post.status, post.status)
        raise Conflict(f"Post {post.id} is {state}, so it cannot be sent. Publish or schedule it first.")
    if why := setup.why_off(session):
        raise Conflict(why)


def _about_earlier(session: Session, post: Post) -> str:
    for earlier in progress.under_way(session, [post.id]):
        if earlier.began_at or session.get_one(Mailing, earlier.id).source == letter.source_of(post):
            state = "being sent" if earlier.due_at <= clock.now() or earlier.began_at else "set to be sent"
            raise Conflict(
                f"Post {post.id} is {state} already, as mailing {earlier.id}. See it under Mailings."
            )
        return f"It replaces mailing {earlier.id}, which has the post's earlier text."
    cut_off = MailingProgress.ended_at.is_(None), MailingProgress.origin != database_mark(session)
    if exists(session, MailingProgress, MailingProgress.post_id == post.id, *cut_off):
        return (
            "**Some may get it twice:** this blog was restored or copied before an earlier mailing of it had "
            "ended, and does not know whom the original went on to."
        )
    if post.extra.get(MAILED_BEFORE):
        return "**Some may get it twice:** it was mailed before the import, which did not record to whom."
    return ""
