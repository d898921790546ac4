from typing import Any

from sqlalchemy.orm import Mapped

from blogagent.models.base import Tracked


class ResearchPlan(Tracked):
    """All that the reader is told. Creating one always waits, so the row exists only once it is approved."""

    __tablename__ = "research_plans"

    user_id: Mapped[int]
    question: Mapped[str]
    queries: Mapped[list[Any]]
    draft: Mapped[bool]
