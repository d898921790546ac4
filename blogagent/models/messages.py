from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Index, Text, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import NEVER_REUSE_IDS, Base


class Message(Base):
    """What a person said, or what the agent answered."""

    __tablename__ = "messages"
    __table_args__ = (
        Index(None, "user_id", "conversation", "id"),
        Index(None, "user_id", "unread"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int]
    conversation: Mapped[str]
    turn_id: Mapped[str] = mapped_column(index=True)
    role: Mapped[Literal["user", "assistant"]] = mapped_column(Text)
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    content: Mapped[str]
    # The rest belongs to answers.
    unread: Mapped[bool] = mapped_column(server_default=false())  # it came while the person was not asking
    error: Mapped[str | None]
    steps: Mapped[list[Any]] = mapped_column(default=list)  # the tool steps, as people see them
    # The provider's own messages, for replay. Null where code answered and no model was asked.
    # It is empty in a job's answer whose steps the model is to be shown.
    transcript: Mapped[list[Any] | None]


class Turn(Base):
    """One request to the agent.

    It is the conversation's lock, the idempotency record and the meter, so it stays when its
    conversation is forgotten. It holds none of the text.
    """

    __tablename__ = "turns"
    __table_args__ = (
        UniqueConstraint("user_id", "idempotency_key"),
        Index(None, "user_id", "started_at"),
        Index(None, "user_id", "lease_until"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int]
    conversation: Mapped[str]
    idempotency_key: Mapped[str | None]
    fingerprint: Mapped[str]
    started_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())
    lease_until: Mapped[datetime | None]  # renewed while it runs, null once it is answered
    stop_asked: Mapped[bool] = mapped_column(default=False)  # read by whichever replica runs it
    seconds: Mapped[float] = mapped_column(default=0)
    model_calls: Mapped[int] = mapped_column(default=0)
    input_tokens: Mapped[int] = mapped_column(default=0)
    output_tokens: Mapped[int] = mapped_column(default=0)
