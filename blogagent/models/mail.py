from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import NEVER_REUSE_IDS, Base


class QueuedMail(Base):
    """A single mail. It may hold a sign-in link, so the row goes once it is sent or given up."""

    __tablename__ = "queued_mails"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    recipient: Mapped[str]
    subject: Mapped[str]
    text: Mapped[str]
    html: Mapped[str | None]
    origin: Mapped[str]  # the mark of the database in which it was queued
    tries: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime]
    expires_at: Mapped[datetime]
