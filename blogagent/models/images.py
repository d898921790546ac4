from datetime import datetime

from sqlalchemy import LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from blogagent import clock
from blogagent.models.base import Base, Tracked


def folder_of(file: str) -> str:
    return "images" if file.endswith((".gif", ".jpg", ".png", ".svg", ".webp")) else "files"


class Image(Tracked):
    """A picture, or a file that posts link to. It is served while this row exists."""

    __tablename__ = "images"

    file: Mapped[str] = mapped_column(unique=True)  # a hash of its bytes, and its format's extension
    name: Mapped[str]  # what it was called, which readers see only as a file's download name
    width: Mapped[int]  # 0 for a file
    height: Mapped[int]
    size: Mapped[int]
    user_id: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(default=lambda: clock.now())

    @property
    def url(self) -> str:
        return f"/{folder_of(self.file)}/{self.file}"


class Blob(Base):
    """An image's bytes. They stay out of the log, and outlast an undo so that it can itself be undone."""

    __tablename__ = "blobs"
    __table_args__ = ({"info": {"named_by_content": True}},)

    file: Mapped[str] = mapped_column(primary_key=True)
    small: Mapped[bytes | None] = mapped_column(LargeBinary)  # for lists of posts, if it is large
    data: Mapped[bytes] = mapped_column(LargeBinary)
