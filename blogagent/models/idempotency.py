from datetime import datetime

from sqlalchemy import LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import Base


class KeyedRequest(Base):
    """A request that came with an `Idempotency-Key`, and its answer."""

    __tablename__ = "keyed_requests"

    key: Mapped[str] = mapped_column(primary_key=True)  # a hash of the person's id and their key
    fingerprint: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now(), index=True)
    status: Mapped[int | None]  # None while it runs, and for good if its process died
    encrypted: Mapped[bool] = mapped_column(default=False)
    answer: Mapped[bytes | None] = mapped_column(LargeBinary)
