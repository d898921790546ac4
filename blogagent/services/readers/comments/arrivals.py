"""A reader's comment, from the form to the queue."""

import math
import re
import unicodedata
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Conflict, Invalid, RateLimited
from blogagent.models import Comment, CommentArrival, Post, User, is_public
from blogagent.schemas.comments import Submission
from blogagent.services.changes.visitors import by_visitor
from blogagent.services.posts.visibility import has_byline
from blogagent.services.readers.comments import threads
from blogagent.services.readers.comments.finding import outside_trash
from blogagent.services.rows import exists, total
from blogagent.services.site.settings import get_site
from blogagent.services.throttling import client_mark, seconds_to_wait
from blogagent.text import counted, fold

_WINDOW = timedelta(minutes=limits.COMMENT_MINUTES)
_HELD = Comment.status == "pending"
_STAFF_MARK = "staff"  # as the theme words it


def is_new(session: Session, post_id: int, parent_id: int | None, sent: Submission, client: str) -> bool:
    """Raises if it is refused. This only reads, so junk that fails it never takes the write lock."""
    threads.open_post(session, post_id)
    if parent_id and not threads.answerable(session, post_id, parent_id):
        raise Conflict(
            "The comment that you answered is gone. Send yours again, and it will stand by itself."
        )
    same = Comment.parent_id == parent_id, Comment.name == sent.name, Comment.content == sent.content
    if exists(session, Comment, Comment.post_id == post_id, *same):
        return False
    _check_rate(session, client)
    if is_full(session, post_id):
        raise RateLimited("So many comments are waiting that no more can be taken. Try again later.", 3600)
    if _passes_for_staff(session, sent.name):
        raise Invalid("That name could be taken for one of the blog's own. Please use another.")
    return True


def receive(session: Session, post_id: int, parent_id: int | None, sent: Submission, client: str) -> None:
    """It is held, so no page changes with it."""
    if is_new(session, post_id, parent_id, sent, client):
        session.execute(delete(CommentArrival).where(CommentArrival.at <= clock.now() - _WINDOW))
        session.add(CommentArrival(client=client_mark(client), at=clock.now()))
        with by_visitor(session):
            session.add(Comment(post_id=post_id, parent_id=parent_id, **sent.model_dump()))


def is_full(session: Session, post_id: int | None) -> bool:
    """One post's share is limited too, so that junk sent there does not shut every other."""
    return (
        total(session, Comment, _HELD, Comment.post_id == post_id) >= limits.HELD_COMMENTS_PER_POST
        or total(session, Comment, _HELD, outside_trash()) >= limits.HELD_COMMENTS
    )


def _check_rate(session: Session, client: str) -> None:
    theirs = CommentArrival.client == client_mark(client)
    if wait := seconds_to_wait(session, CommentArrival.at, theirs, limits.COMMENTS_PER_CLIENT, _WINDOW):
        minutes = counted(math.ceil(wait / 60), "minute")
        raise RateLimited(f"That is a lot of comments in a short time. Try again in {minutes}.", wait)


def _passes_for_staff(session: Session, name: str) -> bool:
    """Only names that readers know already count, so that the form gives away nobody's account."""
    letters = _letters(name)
    has_mark = any(_looks_like(word, _STAFF_MARK) for word in re.findall(r"\w+", fold(name)))
    if has_mark or _looks_like(letters, _letters(get_site(session).title)):
        return True
    return any(
        exists(session, Post, has_byline(user_id), is_public())
        or exists(session, Comment, Comment.user_id == user_id, Comment.status == "approved")
        for user_id, known in session.execute(select(User.id, User.name)).all()
        if _looks_like(letters, _letters(known))
    )


def _looks_like(one: str, other: str) -> bool:
    """The same, except that some letters may come from another alphabet, as Cyrillic has an o of its own."""
    if len(one) != len(other):
        return False
    swapped = [(_alphabet(a), _alphabet(b)) for a, b in zip(one, other, strict=True) if a != b]
    return len(swapped) < len(one) and all(a and b and a != b for a, b in swapped)


def _alphabet(letter: str) -> str:
    """Only of those with capitals, since a Japanese name mixes scripts in good faith."""
    return unicodedata.name(letter, "").partition(" ")[0] if letter.lower() != letter.upper() else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name)) or name
