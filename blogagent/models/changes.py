from datetime import datetime
from typing import Any, Literal, get_args

from sqlalchemy import ForeignKey, Index, Text, false, true
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base

ChangeStatus = Literal["pending", "applied", "rejected", "stale", "undone"]
Channel = Literal["chat", "mcp", "rest", "console", "command", "routine"]
Audience = Literal["editors", "admins", "nobody"]  # who may read a change, besides the person who made it
AUDIENCES: tuple[Audience, ...] = get_args(Audience)


class Change(Base):
    """One write to blog data: who asked, through what, and whether it happened."""

    __tablename__ = "changes"
    __table_args__ = (Index(None, "actor_id", "sequence"), Index(None, "public", "sequence"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    status: Mapped[ChangeStatus] = mapped_column(Text, index=True)
    # The order of application, which a late approval makes differ from the order of ids.
    sequence: Mapped[int | None] = mapped_column(unique=True)
    # People are named without foreign keys, since the log outlives them.
    actor_id: Mapped[int]
    channel: Mapped[Channel] = mapped_column(Text)
    by_agent: Mapped[bool]
    turn_id: Mapped[str | None] = mapped_column(index=True)
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    decided_by: Mapped[int | None]
    decided_at: Mapped[datetime | None]
    submitted: Mapped[bool] = mapped_column(default=False)  # a contributor's request to publish
    audience: Mapped[Audience] = mapped_column(Text, server_default="admins")
    public: Mapped[bool] = mapped_column(default=False, server_default=true())  # pages changed with it
    subjects: Mapped[list[Any] | None]  # what of them changed, or null for anything: see services/subjects.py
    final: Mapped[bool] = mapped_column(default=False)  # cannot be undone, as when its rows were erased
    note: Mapped[str] = mapped_column(default="")
    undoes: Mapped[list[Any]] = mapped_column(default=list)
    partial: Mapped[bool] = mapped_column(default=False, server_default=false())  # it left some rows out
    # Its rows do not depend on each other, so while it waits, one that goes stale is only left out.
    divisible: Mapped[bool] = mapped_column(default=False, server_default=false())
    partly_undone: Mapped[bool] = mapped_column(default=False, server_default=false())
    reasons: Mapped[list[Any]] = mapped_column(default=list)  # why it had to wait
    headline: Mapped[str | None]  # the first of its clauses, if that does not come from its rows
    remark: Mapped[str] = mapped_column(default="", server_default="")
    clauses: Mapped[list[Any]]  # what it does, as imperative sentences
    row_count: Mapped[int]

    @property
    def happened_at(self) -> datetime:
        return self.decided_at or self.created_at

    @property
    def unasked(self) -> bool:
        """A model made it, and no person saw it first."""
        return self.by_agent and not self.reasons


class ChangeRow(Base):
    """One row's changed fields. `before` is null for a creation and `after` for a deletion."""

    __tablename__ = "change_rows"
    __table_args__ = (Index(None, "table_name", "row_id"),)

    change_id: Mapped[int] = mapped_column(ForeignKey("changes.id"), primary_key=True)
    table_name: Mapped[str] = mapped_column(primary_key=True)
    row_id: Mapped[int] = mapped_column(primary_key=True)
    before: Mapped[dict[str, Any] | None]
    after: Mapped[dict[str, Any] | None]
    undone: Mapped[bool] = mapped_column(server_default=false())
    always_shown: Mapped[bool] = mapped_column(server_default=false())  # in a preview: it has a model's words
