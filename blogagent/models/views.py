"""How often posts are read. These are counters, not blog data, and are not logged."""

from datetime import date

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Base


class ViewCount(Base):
    """It has no foreign key, so that a post that an undo deletes has its views again after a redo."""

    __tablename__ = "view_counts"
    __table_args__ = (Index(None, "day", "post_id", "count"), {"sqlite_with_rowid": False})

    post_id: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)  # in the zone that the blog had then
    referrer: Mapped[str] = mapped_column(primary_key=True)  # a host, or one of `referrers.UNNAMED`
    count: Mapped[int]


class CountingSpan(Base):
    """Days on which counting was turned on, which tell a post that nobody read from one never counted."""

    __tablename__ = "counting_spans"

    first: Mapped[date] = mapped_column(primary_key=True)
    last: Mapped[date | None]
