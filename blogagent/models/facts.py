"""What is worked out from each post so that it can be selected by, or shown. It is not logged.

There are no foreign keys, since a post is deleted before these rows follow it.
"""

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Base


class PostFacts(Base):
    __tablename__ = "post_facts"
    __table_args__ = (Index(None, "words", "post_id"),)

    post_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    words: Mapped[int]
    lacks_excerpt: Mapped[bool]
    lacks_cover: Mapped[bool]
    lacks_alt: Mapped[bool]
    title: Mapped[str]  # folded, which SQLite cannot do beyond ASCII


class PostLink(Base):
    """Host and domain are empty for a link that names no site."""

    __tablename__ = "post_links"

    post_id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    domain: Mapped[str] = mapped_column(index=True)  # the host's last two labels, so that subdomains share it
    host: Mapped[str]
    path: Mapped[str]


class PostBacklog(Base):
    """A post whose facts and search entry are yet to follow a large change."""

    __tablename__ = "post_backlog"

    post_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)


class PostRendering(Base):
    __tablename__ = "post_renderings"

    post_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    renderer: Mapped[str]
    minutes: Mapped[int]
    opening: Mapped[str]
    html: Mapped[str]
