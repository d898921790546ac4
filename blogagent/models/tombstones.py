from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Base


class Tombstone(Base):
    """What an import would know an erased post or person by. It holds hashes, and none of their text."""

    __tablename__ = "tombstones"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    source_key: Mapped[str | None]
    identity: Mapped[str | None]  # of a post's feed id and creation time, or of an e-mail address
