"""Bounded lists that state their true total."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from blogagent.tools.base import Arguments


class Paged(Arguments):
    limit: Annotated[int, AfterValidator(lambda asked: min(asked, 30))] = Field(
        10, ge=1, description="Up to 30"
    )
    page: int = Field(1, ge=1, le=1_000_000)

    @property
    def skip(self) -> int:
        return (self.page - 1) * self.limit


def numbered(heading: str, lines: Sequence[str], total: int, paged: Paged) -> str:
    if not lines:
        return f"{heading}." + (f" There is no page {paged.page}." if total else "")
    first, last = paged.skip + 1, paged.skip + len(lines)
    shown = f"; showing {first} to {last}" if len(lines) < total else ""
    items = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, first))
    return f"{heading}{shown}:\n\n{items}" + (
        "\n\nAsk for the next page to see more." if last < total else ""
    )
