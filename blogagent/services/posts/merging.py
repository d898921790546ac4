"""Merging two edits that were made to the same post."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, NamedTuple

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
        base, mine, theirs = map(_parts, texts)
        done = 0
        for group in _overlapping([*_edits(base, mine, "mine"), *_edits(base, theirs, "theirs")]):
            start, end = min(edit.start for edit in group), max(edit.end for edit in group)
            ours, others = (_applied(base, start, end, group, side) for side in ("mine", "theirs"))
            yield from base[done:start]
            if len({edit.side for edit in group}) > 1 and ours != others:
                yield self._decide(Clash(name, ours, others))
            else:
                yield ours if group[0].side == "mine" else others
            done = end
        yield from base[done:]

    def _decide(self, clash: Clash) -> Any:
        self.clashes.append(clash)
        if self.keep == "both" and clash.can_keep_both:
            return "\n\n".join(filter(None, [clash.theirs, clash.mine]))
        return clash.theirs if self.keep == "theirs" else clash.mine


class _Edit(NamedTuple):
    """A stretch of the base's parts, and what one side has there."""

    start: int
    end: int
    text: str
    side: Side
    reach: range  # the parts that the other side cannot edit without a clash


def _parts(text: str) -> Parts:
    """Lines and the gaps around them, so that edits to neighbouring lines do not overlap."""
    return ["", *filter(None, re.split(r"(\n+)", text)), ""]


def _is_gap(part: str) -> bool:
    return not part.strip("\n")


def _edits(base: Parts, edited: Parts, side: Side) -> Iterator[_Edit]:
    for _, start, end, first, last in SequenceMatcher(_is_gap, base, edited).get_opcodes():
        parts = edited[first:last]
        if len(parts) == end - start:  # line for line
            for at, part in enumerate(parts, start):
                if part != base[at]:
                    yield _Edit(at, at + 1, part, side, range(at, at + 1))
        elif len(parts) < end - start:
            yield _Edit(start, end, "".join(parts), side, range(start, end))
        else:  # the new lines could have gone into the gap on either side
            before, after = start > 0 and _is_gap(base[start - 1]), end < len(base) and _is_gap(base[end])
            yield _Edit(start, end, "".join(parts), side, range(start - before, end + after))


def _overlapping(edits: Sequence[_Edit]) -> list[list[_Edit]]:
    groups: list[list[_Edit]] = []
    reached = 0
    for edit in sorted(edits, key=lambda edit: (edit.reach.start, edit.start, edit.end)):
        if edit.reach.start >= reached:
            groups.append([])
        groups[-1].append(edit)
        reached = max(reached, edit.reach.stop)
    return groups


def _applied(base: Parts, start: int, end: int, edits: Sequence[_Edit], side: Side) -> str:
    """The stretch as one side has it."""
    parts: list[str] = []
    for edit in edits:
        if edit.side == side:
            parts += [*base[start : edit.start], edit.text]
            start = edit.end
    return "".join([*parts, *base[start:end]])
