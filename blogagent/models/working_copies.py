from datetime import datetime
from typing import Any

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from blogagent.models.base import Base
from blogagent.models.posts import Kind


class WorkingCopy(Base):
    """What one browser tab has typed and not saved. It is not blog data, and has no foreign keys.

    Once it is saved or dropped, the row stays for a while without its text, so that an autosave
    that arrives late cannot bring the text back.
    """

    __tablename__ = "working_copies"

    user_id: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)  # chosen by the tab
    origin: Mapped[str]  # shared by all copies of one new post, so that they become one post
    serial: Mapped[int]  # rises with each keystroke
    post_id: Mapped[int | None] = mapped_column(index=True)
    version: Mapped[int | None]  # of the post, when the typing began
    kind: Mapped[Kind] = mapped_column(Text)
    set_aside: Mapped[bool] = mapped_column(default=False)  # the editor offers it, but does not open with it
    updated_at: Mapped[datetime]
    typed: Mapped[dict[str, Any] | None]  # the fields that were changed
    base: Mapped[dict[str, Any] | None]  # what those fields held before
