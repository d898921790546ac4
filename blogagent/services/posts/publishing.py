"""How a post moves between statuses."""

from datetime import datetime

from blogagent import clock
from blogagent.errors import Invalid
from blogagent.models import Post, Status


def status_of(post: Post) -> str:
    """`shown_status`, for a row in hand."""
    is_future = post.published_at is not None and post.published_at > clock.now()
    return "scheduled" if post.status == "published" and is_future else post.status


def set_status(post: Post, status: Status, at: datetime | None = None) -> None:
    """A post that has been public keeps its date through withdrawal, unless `at` gives it another."""
    now = clock.now()
    post.published_at = at or post.published_at
    is_future = post.published_at is not None and post.published_at > now
    if status == "trashed":
        if post.status != "trashed":
            post.trashed_from, post.status = post.status, "trashed"
        return
    if status == "scheduled" and not is_future:
        raise Invalid("A scheduled post needs a `published_at` in the future.")
    if status == "published" and not at and (is_future or post.published_at is None):
        post.published_at = now
    if status in ("draft", "private") and is_future and not at:
        post.published_at = None
    post.status, post.trashed_from = "published" if status == "scheduled" else status, None


def restore(post: Post) -> None:
    """Back to the status that it had before the trash."""
    if post.status == "trashed":
        was_public = post.trashed_from == "published"
        post.published_at = post.published_at or (clock.now() if was_public else None)
        post.status, post.trashed_from = post.trashed_from or "draft", None
