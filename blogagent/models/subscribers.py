from datetime import datetime
from typing import Literal, get_args

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import Base, Tracked

SubscriberStatus = Literal["unconfirmed", "subscribed", "unsubscribed", "bounced"]
SUBSCRIBER_STATUSES: tuple[SubscriberStatus, ...] = get_args(SubscriberStatus)
SubscriberSource = Literal["form", "admin", "import"]


class Subscriber(Tracked):
    __tablename__ = "subscribers"

    email: Mapped[str] = mapped_column(unique=True)  # always lower case
    name: Mapped[str] = mapped_column(default="")
    status: Mapped[SubscriberStatus] = mapped_column(Text, index=True)
    source: Mapped[SubscriberSource] = mapped_column(Text, default="admin")
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())


class Mailbox(Base):
    """What outlives a subscriber's row, and no undo reaches. It holds a hash of the address, and no text."""

    __tablename__ = "mailboxes"

    mark: Mapped[str] = mapped_column(primary_key=True)
    # In every mail's leaving link. Leaving is all that it allows, so it is stored as it is.
    key: Mapped[str] = mapped_column(unique=True)
    subscriber_id: Mapped[int | None] = mapped_column(index=True)  # the last row that had the address
    left_at: Mapped[datetime | None]
    erased: Mapped[bool] = mapped_column(default=False)  # so an import leaves the address out altogether


class SignUp(Base):
    """A recent use of the sign-up form. Who, from where and the link's secret are kept as hashes."""

    __tablename__ = "sign_ups"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(index=True)
    client: Mapped[str]
    inbox: Mapped[str] = mapped_column(index=True)  # the same for addresses that reach one person
    # These are null if the address had been sent enough, and so no mail went.
    subscriber_id: Mapped[int | None] = mapped_column(index=True)
    digest: Mapped[str | None] = mapped_column(unique=True)
