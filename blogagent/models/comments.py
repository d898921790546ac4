from datetime import datetime
from typing import Literal, get_args
from uuid import uuid4

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base, Tracked

CommentStatus = Literal["pending", "approved", "spam"]
COMMENT_STATUSES: tuple[CommentStatus, ...] = get_args(CommentStatus)


class Comment(Tracked):
    __tablename__ = "comments"
    __table_args__ = (Index(None, "post_id", "status"), Index(None, "status", "post_id"), NEVER_REUSE_IDS)

    post_id: Mapped[int] = mapped_column(ForeignKey("posts.id"))
    # No foreign keys: a reply outlives the comment that it answers, and the account that wrote it.
    parent_id: Mapped[int | None]
    user_id: Mapped[int | None] = mapped_column(index=True)  # this alone marks it as the staff's
    status: Mapped[CommentStatus] = mapped_column(Text, default="pending")
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    key: Mapped[str] = mapped_column(default=lambda: uuid4().hex)  # by which an import knows it on its post
    name: Mapped[str]
    email: Mapped[str | None]
    content: Mapped[str]


class CommentArrival(Base):
    """That a comment came lately from a client, of whose address only a hash is kept."""

    __tablename__ = "comment_arrivals"

    id: Mapped[int] = mapped_column(primary_key=True)
    client: Mapped[str]
    at: Mapped[datetime]
