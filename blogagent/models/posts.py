from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any, Literal, get_args
from urllib.parse import quote
from uuid import uuid4

from sqlalchemy import (
    CheckConstraint,
    ColumnElement,
    Computed,
    ForeignKey,
    Index,
    Text,
    and_,
    bindparam,
    case,
    false,
    inspect,
    true,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship
from sqlalchemy.orm.attributes import flag_dirty

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base, Instant, Tracked

Kind = Literal["post", "page"]
Status = Literal["draft", "scheduled", "published", "private", "trashed"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Tag(Tracked):
    __tablename__ = "tags"

    name: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)  # the name, case-folded
    slug: Mapped[str] = mapped_column(unique=True)
    internal: Mapped[bool] = mapped_column(default=False)  # never shown to readers


class PostTag(Base):
    __tablename__ = "post_tags"
    __table_args__ = (Index(None, "tag_id", "post_id"),)

    post_id: Mapped[int] = mapped_column(ForeignKey("posts.id"), primary_key=True)
    tag_id: Mapped[int] = mapped_column(ForeignKey("tags.id"), primary_key=True)


class Coauthor(Base):
    __tablename__ = "coauthors"
    __table_args__ = (Index(None, "user_id", "post_id"),)

    post_id: Mapped[int] = mapped_column(ForeignKey("posts.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)


class OldPath(Base):
    """An address that a post once had. Several posts may have had the same one."""

    __tablename__ = "old_paths"

    post_id: Mapped[int] = mapped_column(ForeignKey("posts.id"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True, index=True)


class LinkSet:
    """A post's links of one kind, read as a sorted list and assigned as a whole."""

    def __init__(self, links: str, model: type[Base], column: str) -> None:
        self.links, self.model, self.column = links, model, column

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @property
    def member_column(self) -> Any:
        return self.model.__table__.c[self.column]

    def __get__(self, post: "Post", owner: type | None = None) -> list[Any]:
        return self if post is None else sorted(self._by_value(post))

    def __set__(self, post: "Post", values: Iterable[Any]) -> None:
        links, wanted = self._by_value(post), sorted(set(values))
        if wanted != sorted(links):
            # Flush events say nothing of link tables, so the old set is left for the recorder.
            inspect(post).info.setdefault(self.name, sorted(links))
            setattr(post, self.links, [links.get(v) or self.model(**{self.column: v}) for v in wanted])
            flag_dirty(post)

    def _by_value(self, post: "Post") -> dict[Any, Base]:
        return {getattr(link, self.column): link for link in getattr(post, self.links)}


class Post(Tracked):
    __tablename__ = "posts"
    __table_args__ = (
        # These cover lists and counts, which then never read a row with its body.
        Index("ix_posts_by_date", "kind", "dated_at", "id", "status", "published_at", "author_id"),
        Index("ix_posts_by_author", "author_id", "kind", "dated_at", "id", "status", "published_at"),
        Index("ix_posts_by_status", "status", "published_at", "kind"),
        CheckConstraint("status <> 'published' OR published_at IS NOT NULL", name="ck_posts_dated"),
        NEVER_REUSE_IDS,
    )
    __mapper_args__ = {"eager_defaults": False}  # noqa: RUF012
    set_fields = ("tag_ids", "coauthor_ids", "old_paths")

    kind: Mapped[Kind] = mapped_column(Text, default="post")
    status: Mapped[str] = mapped_column(default="draft")  # never "scheduled": see `shown_status`
    trashed_from: Mapped[str | None]
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    published_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    updated_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    dated_at: Mapped[datetime] = mapped_column(Computed("coalesce(published_at, created_at)", persisted=True))
    mock: Mapped[bool] = mapped_column(default=False)
    title: Mapped[str]
    slug: Mapped[str] = mapped_column(unique=True)
    guid: Mapped[str] = mapped_column(default=lambda: f"urn:uuid:{uuid4()}")  # its lasting id in the feed
    source_key: Mapped[str | None] = mapped_column(index=True)  # its identity in the export that it came from
    cover: Mapped[str] = mapped_column(default="")
    cover_alt: Mapped[str] = mapped_column(default="")
    excerpt: Mapped[str] = mapped_column(default="")
    extra: Mapped[dict[str, Any]] = mapped_column(default=dict)  # imported fields that mean nothing here
    comment_status: Mapped[Literal["open", "closed"] | None] = mapped_column(Text)  # see `comments_are_open`
    # After all that lists filter by, since SQLite reads a row from its start.
    content: Mapped[str] = mapped_column(default="", active_history=True)
    language: Mapped[str] = mapped_column(default="", server_default="")  # a tag, or empty for the blog's
    translation_of: Mapped[int | None] = mapped_column(index=True)  # never itself a translation

    tag_links: Mapped[list[PostTag]] = relationship(cascade="all, delete-orphan")
    coauthor_links: Mapped[list[Coauthor]] = relationship(cascade="all, delete-orphan")
    path_links: Mapped[list[OldPath]] = relationship(cascade="all, delete-orphan")

    tag_ids = LinkSet("tag_links", PostTag, "tag_id")
    coauthor_ids = LinkSet("coauthor_links", Coauthor, "user_id")
    old_paths = LinkSet("path_links", OldPath, "path")

    @property
    def path(self) -> str:
        return f"/{self.kind}s/{self.slug}"

    @property
    def url(self) -> str:
        return quote(self.path)


def comments_are_open(kind: str, comment_status: str | None) -> bool:
    """Unless someone has said otherwise, a post takes comments and a page does not."""
    return comment_status == "open" if comment_status else kind == "post"


def _now() -> ColumnElement[datetime]:
    """It is read when a statement runs, so a statement can be built once."""
    return bindparam("shown_at", callable_=lambda: clock.now(), type_=Instant, unique=True)


@cache
def shown_status() -> ColumnElement[str]:
    """The status that people see. Deriving `scheduled` here is why no scheduler has to run."""
    return case(
        (and_(Post.status == "published", Post.published_at > _now()), "scheduled"), else_=Post.status
    )


@cache
def is_public() -> ColumnElement[bool]:
    """As a CASE, neither database takes it for a rare condition, and sorts where it could walk an index."""
    return case((and_(Post.status == "published", Post.published_at <= _now()), true()), else_=false())


NEWEST_FIRST = Post.dated_at.desc(), Post.id.desc()
