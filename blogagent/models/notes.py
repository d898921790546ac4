from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Tracked


class Note(Tracked):
    """Something that the agent is told at the start of every turn."""

    __tablename__ = "notes"

    user_id: Mapped[int | None] = mapped_column(index=True)  # null if it is for everyone
    text: Mapped[str]
