from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import NEVER_REUSE_IDS, Base


class Upload(Base):
    """A file for a job. It is in the database so that any replica can read it, and a backup holds it."""

    __tablename__ = "uploads"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    as_subscribers: Mapped[bool]  # kept here, so that the import does what its dry run showed
    is_whole: Mapped[bool] = mapped_column(default=False)
    keep_until: Mapped[datetime]  # and then for as long as an unfinished job needs it


class UploadPart(Base):
    """Small enough that writing one holds up nobody."""

    __tablename__ = "upload_parts"

    upload_id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]
