from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base

FindingKind = Literal[
    "broken link",
    "missing image",
    "duplicate person",
    "joint byline",
    "duplicate tag",
    "duplicate post",
    "missing",
    "extra",
    "different",
]


class Finding(Base):
    """Something for a person to look at. It is not part of the blog, so no change logs it."""

    __tablename__ = "findings"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    origin: Mapped[str]  # the check or comparison that raised it, whose next run replaces it
    key: Mapped[str] = mapped_column(unique=True)  # a hash of what it is about, so that a dismissal lasts
    kind: Mapped[FindingKind] = mapped_column(Text)
    dismissed: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    about_people: Mapped[bool]  # it may hold e-mail addresses, so it is for admins
    post_id: Mapped[int | None]  # no foreign key: a finding must not stand in the way of an undo
    message: Mapped[str]
    proposal: Mapped[str | None]
    fix: Mapped[dict[str, Any] | None]
