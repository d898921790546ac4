from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Base


class SignInAttempt(Base):
    """A recent try at a password that has not proved right. Who and from where are kept as hashes."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    account: Mapped[str] = mapped_column(index=True)
    client: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(index=True)
