from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Tracked


class Site(Tracked):
    """The blog's settings: one row, made on first start."""

    __tablename__ = "site"

    title: Mapped[str] = mapped_column(default="My blog")
    description: Mapped[str] = mapped_column(default="")
    address: Mapped[str] = mapped_column(default="")
    timezone: Mapped[str]
