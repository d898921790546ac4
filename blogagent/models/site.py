from sqlalchemy import false, true
from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Tracked


class Site(Tracked):
    """The blog's settings: one row, made on first start."""

    __tablename__ = "site"

    title: Mapped[str] = mapped_column(default="My blog")
    description: Mapped[str] = mapped_column(default="")
    address: Mapped[str] = mapped_column(default="")
    timezone: Mapped[str]
    language: Mapped[str] = mapped_column(default="en", server_default="en")  # a BCP 47 tag
    menu: Mapped[str] = mapped_column(default="", server_default="")  # a label and an address on each line
    subscribing: Mapped[bool] = mapped_column(default=False, server_default=false())  # readers may sign up
    count_views: Mapped[bool] = mapped_column(default=True, server_default=true())
    comments: Mapped[bool] = mapped_column(default=False, server_default=false())  # readers see and send them


class Redirect(Tracked):
    """An address that leads to another. A post's own earlier addresses are its `old_paths`."""

    __tablename__ = "redirects"

    path: Mapped[str] = mapped_column(unique=True)  # as `links.old_path` gives it
    target: Mapped[str]  # a path on this blog in the same form, or a whole address elsewhere
