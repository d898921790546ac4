"""Merging two edits that were made to the same post."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from merge3 import Merge3

from blogagent.schemas.editor import Side, Values

_PROSE = ("content", "excerpt")
_MOST_LINES = 10_000  # matching can take quadratic time, so a longer text is compared as a whole
Parts = Sequence[str]


@dataclass(frozen=True)
class Clash:
    field: str
    mine: Any
    theirs: Any

    @property
    def can_keep_both(self) -> bool:
        return self.field in _PROSE


@dataclass
class Merge:
    """`keep` decides the clashes only. All that does not clash is kept from both sides."""

    keep: Side
    clashes: list[Clash] = field(default_factory=list)

    def fields(self, base: Values, mine: Values, theirs: Values) -> Values:
        return {name: self._field(name, base[name], mine[name], theirs[name]) for name in mine}

    def _field(self, name: str, base: Any, mine: Any, theirs: Any) -> Any:
        if theirs in (base, mine):
            return mine
        if mine == base:
            return theirs
        if isinstance(mine, list):
            removed = set(base) - (set(mine) & set(theirs))
            return [item for item in dict.fromkeys([*theirs, *mine]) if item not in removed]
        if name in _PROSE and max(text.count("\n") for text in (base, mine, theirs)) <= _MOST_LINES:
            return "".join(self._passages(name, base, mine, theirs))
        return self._decide(Clash(name, mine, theirs))

    def _passages(self, name: str, *texts: str) -> Iterator[str]:
        # Line ends are parts of their own, so that edits to neighbouring lines do not touch.
        base, mine, theirs = ([part for part in re.split(r"(\n+)", text) if part] for text in texts)
        for group in Merge3(base, mine, theirs).merge_groups():
            if group[0] != "conflict":
                yield from group[1]
            elif (both := _side_by_side(*group[1:])) is not None:
                yield from both
            else:
                yield self._decide(Clash(name, "".join(group[2]), "".join(group[3])))

    def _decide(self, clash: Clash) -> Any:
        self.clashes.append(clash)
        if self.keep == "both" and clash.can_keep_both:
            return "\n\n".join(filter(None, [clash.theirs, clash.mine]))
        return clash.theirs if self.keep == "theirs" else clash.mine


def _side_by_side(base: Parts, *sides: Parts) -> list[str] | None:
    """Merge3 also reports edits that only touch, such as a new paragraph next to a rewritten one."""
    (start, end, first), (later, last, second) = sorted(_edit(base, side) for side in sides)
    if end > later or start == last:  # they overlap, or both add at one place
        return None
    return [*base[:start], *first, *base[end:later], *second, *base[last:]]


def _edit(base: Parts, side: Parts) -> tuple[int, int, Parts]:
    """The stretch of `base` that was replaced, and what stands there now."""
    head = _common(base, side)
    tail = _common(base[head:][::-1], side[head:][::-1])
    return head, len(base) - tail, side[head : len(side) - tail]


def _common(one: Parts, other: Parts) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
