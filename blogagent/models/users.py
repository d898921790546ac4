from datetime import datetime
from typing import Literal, get_args

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base, Tracked

Role = Literal["contributor", "author", "editor", "admin", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that the one before it may
OWNER_ID = 1


class User(Tracked):
    __tablename__ = "users"

    name: Mapped[str]
    slug: Mapped[str] = mapped_column(unique=True)
    email: Mapped[str | None] = mapped_column(unique=True)  # always lower case
    role: Mapped[Role] = mapped_column(Text, default="author")
    suspended: Mapped[bool] = mapped_column(default=False)
    mock: Mapped[bool] = mapped_column(default=False)
    source_key: Mapped[str | None] = mapped_column(index=True)
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    bio: Mapped[str] = mapped_column(default="")


class Credential(Base):
    """A token, sign-in, one-time link or password. Only a hash is stored, and never in the log."""

    __tablename__ = "credentials"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    # No foreign key: a previewed deletion of the user must leave these alone.
    user_id: Mapped[int] = mapped_column(index=True)
    kind: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    expires_at: Mapped[datetime | None]
    exposed_at: Mapped[datetime | None]  # when its MCP client last read text that someone else wrote
    origin: Mapped[str | None]  # a token's `database_mark`, which differs in a restored backup
