"""Word-level differences, for previews and revisions."""

import re
from collections.abc import Iterable
from typing import Any

from rapidfuzz.distance import LCSseq, Levenshtein, MatchingBlock

from blogagent.schemas.changes import FieldDiff, RowDiff, Span
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, Values
from blogagent.services.changes.structure import references
from blogagent.services.changes.wording import Namer
from blogagent.text import CJK

_TOKEN = re.compile(f"[{CJK}]|[^\\W{CJK}]+\\s?|\\s+|.", re.DOTALL)
_CONTEXT = 60  # characters kept on each side of an edit
_MOST_PAIRS = 2_000_000_000  # of tokens, to compare each with each
_MOST_EDITS = 50_000  # in a longer text, past which the changed stretch counts as replaced


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def new_words(removed: str, added: str) -> frozenset[str]:
    return frozenset(word.strip() for word in tokens(added)) - {word.strip() for word in tokens(removed)}


def shared_runs(a: list[str], b: list[str]) -> list[tuple[int, int, int]]:
    """Each as its start in `a`, its start in `b` and its length. The first and last are the common ends."""
    head = _common(a, b)
    tail = _common(a[head:][::-1], b[head:][::-1])
    left, right = a[head : len(a) - tail], b[head : len(b) - tail]
    inner = [(head + block.a, head + block.b, block.size) for block in _matching(left, right) if block.size]
    return [(0, 0, head), *inner, (len(a) - tail, len(b) - tail, tail)]


def _matching(a: list[str], b: list[str]) -> list[MatchingBlock]:
    """The first way finds the most, but would need too much memory for a very long text."""
    if len(a) * len(b) <= _MOST_PAIRS:
        return LCSseq.opcodes(a, b).as_matching_blocks()
    edits = Levenshtein.distance(a, b, score_cutoff=_MOST_EDITS, score_hint=1)
    return Levenshtein.opcodes(a, b, score_hint=edits).as_matching_blocks() if edits <= _MOST_EDITS else []


def _common(a: list[str], b: list[str]) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def word_diff(old: str, new: str) -> list[Span]:
    """Every edit in full, with long unchanged stretches shortened."""
    a, b = tokens(old), tokens(new)
    head, *inner, tail = shared_runs(a, b)
    # A space or one short word between two edits reads better as part of one edit.
    inner = [(x, y, size) for x, y, size in inner if len("".join(a[x : x + size])) > 4]
    parts: list[tuple[str, list[str]]] = []
    i = j = 0
    for x, y, size in [head, *inner, tail]:
        parts += [("removed", a[i:x]), ("added", b[j:y]), ("same", a[x : x + size])]
        i, j = x + size, y + size
    spans = [Span.model_validate({"kind": kind, "text": "".join(words)}) for kind, words in parts if words]
    for span in spans:
        if span.kind == "same" and len(span.text) > 2 * _CONTEXT:
            start = "" if span is spans[0] else span.text[:_CONTEXT]
            span.text = f"{start} … {'' if span is spans[-1] else span.text[-_CONTEXT:]}"
    return spans


def field_diffs(delta: Delta, namer: Namer, fields: Iterable[str] | None = None) -> dict[str, FieldDiff]:
    table, diffs = TABLES[delta.table], {}
    states = [state and delta.context | state for state in (delta.before, delta.after)]
    for name in delta.fields if fields is None else fields:
        old, new = (shown(delta.table, name, state or {}, namer) for state in states)
        if old != new and name not in table.hidden:
            whole = [Span(kind="removed", text=old), Span(kind="added", text=new)]
            by_word = name in table.prose or name == table.name_field
            spans = word_diff(old, new) if by_word else [span for span in whole if span.text]
            diffs[name] = FieldDiff(field=table.field_name(name), spans=spans)
    return diffs


def row_diff(delta: Delta, fields: Iterable[FieldDiff]) -> RowDiff:
    table = TABLES[delta.table]
    return RowDiff(
        table=delta.table,
        id=delta.id,
        label=table.label(delta),
        action=delta.action,
        fields=list(fields),
        page=table.page(delta.id),
    )


def shown(table: str, field: str, values: Values, namer: Namer) -> str:
    def one(value: Any) -> str:
        if not value or isinstance(value, dict):  # a dict is the digest of a new row's text
            return ""
        if target := references(table).get(field):
            return namer.name(target, value)
        return namer.time(value) if field.endswith("_at") else "yes" if value is True else str(value)

    value = TABLES[table].shown_value(field, values, namer)
    return ", ".join(map(one, value)) if isinstance(value, list) else one(value)
