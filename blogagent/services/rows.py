"""Loading, naming and paging rows of any table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, TypeVar

import sqlalchemy
from sqlalchemy import ColumnElement, func, inspect, select
from sqlalchemy.orm import InstrumentedAttribute, Session, selectinload

from blogagent.errors import Invalid
from blogagent.models import Base, Tracked
from blogagent.schemas.base import Paging

T = TypeVar("T")
Row = TypeVar("Row", bound=Tracked)
AnyRow = sqlalchemy.Row[*tuple[Any, ...]]
Writing = Callable[[Session], None]  # stores what was worked out beforehand, without the write lock
BAD_CURSOR = "That cursor is not one that this list gave. Start again without it."


def chunks(items: Sequence[T], size: int = 250) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]


def load(session: Session, model: type[Row], ids: Sequence[int]) -> Iterator[Row]:
    """Whole rows, a chunk at a time, so that a change to any number of them needs little memory."""
    links = [relationship.class_attribute for relationship in inspect(model).relationships]
    for chunk in chunks(ids):
        query = select(model).where(model.id.in_(chunk)).options(*map(selectinload, links))
        yield from session.scalars(query.order_by(model.id)).all()


def total(session: Session, model: type[Base], *where: ColumnElement[bool]) -> int:
    return session.execute(select(func.count()).select_from(model).where(*where)).scalar_one()


def exists(session: Session, model: type[Base], *where: ColumnElement[bool]) -> bool:
    return session.scalar(select(1).select_from(model).where(*where).limit(1)) is not None


def free_slug(wanted: str, taken: Callable[[str], bool]) -> str:
    candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(slug for slug in candidates if not taken(slug))


def unique_slug(session: Session, column: InstrumentedAttribute[str], wanted: str) -> str:
    similar = set(session.scalars(select(column).where(column.startswith(wanted, autoescape=True))))
    return free_slug(wanted, similar.__contains__)


def cursor_number(paging: Paging) -> int | None:
    if paging.cursor is None:
        return None
    if not (paging.cursor.isascii() and paging.cursor.isdigit() and len(paging.cursor) < 16):
        raise Invalid(BAD_CURSOR)
    return int(paging.cursor)


def split_page(
    rows: Sequence[T], paging: Paging, cursor: Callable[[T], Any]
) -> tuple[Sequence[T], str | None]:
    """Given up to one row more than a page, the page and the cursor of the next."""
    page = rows[: paging.limit]
    return page, str(cursor(page[-1])) if len(rows) > paging.limit else None
