from datetime import datetime
from typing import Literal

from sqlalchemy import Index, Text, text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import NEVER_REUSE_IDS, Base, Tracked
from blogagent.models.changes import Channel

DeliveryStatus = Literal["waiting", "sending", "sent", "unknown", "bounced", "refused", "skipped"]
MAY_HAVE_GONE = ("sending", "sent", "unknown")
_ONCE = text(f"status IN {MAY_HAVE_GONE}")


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


class Mailing(Tracked):
    """A post as the mail that was previewed. Creating one always waits, and it is sent once approved."""

    __tablename__ = "mailings"

    post_id: Mapped[int] = mapped_column(index=True)
    user_id: Mapped[int]
    channel: Mapped[Channel] = mapped_column(Text)
    asked_in: Mapped[str | None]
    source: Mapped[str]  # a hash of what it took from the post
    planned_at: Mapped[datetime | None]  # the post's date in the preview, if that was ahead
    recipients: Mapped[int]  # in the preview
    newest_subscriber: Mapped[int | None]  # later ones were not counted, and are left out; null if planned
    subject: Mapped[str]
    text: Mapped[str]
    html: Mapped[str]


class MailingProgress(Base):
    """How far an approved mailing is. It is under way for as long as its job is."""

    __tablename__ = "mailing_progress"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)  # the mailing's
    post_id: Mapped[int] = mapped_column(index=True)
    job_id: Mapped[int]
    origin: Mapped[str]  # the mark of the database in which it was approved
    due_at: Mapped[datetime]  # when it is to go on
    began_at: Mapped[datetime | None]
    last_mail_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None]  # once nobody is left to try
    pauses: Mapped[int] = mapped_column(default=0)  # for the server's sake, since it last took a mail
    note: Mapped[str] = mapped_column(default="")


class Delivery(Base):
    """One mailing to one subscriber. It says `sending` before the server is handed the mail."""

    __tablename__ = "deliveries"
    __table_args__ = (
        Index(None, "mailing_id", "status", "id"),
        Index(
            "uq_deliveries_once",
            "post_id",
            "address",
            unique=True,
            sqlite_where=_ONCE,
            postgresql_where=_ONCE,
        ),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    mailing_id: Mapped[int]
    post_id: Mapped[int]
    # Both, since an address can be deleted and added again, or edited. They are null after an erasure.
    subscriber_id: Mapped[int | None]
    address: Mapped[int | None]  # a part of its hash
    status: Mapped[DeliveryStatus] = mapped_column(Text, default="waiting")
    tries: Mapped[int] = mapped_column(default=0)
    retry_at: Mapped[datetime | None]
    reply: Mapped[str] = mapped_column(default="")
