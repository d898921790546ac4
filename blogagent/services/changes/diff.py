"""Word-level differences, for previews and revisions."""

import re
from typing import Any

from rapidfuzz.distance import LCSseq

from blogagent.schemas.changes import FieldDiff, RowDiff, Span
from blogagent.services.changes.delta import Delta, model_of
from blogagent.services.changes.summary import FIELD_NAMES, Namer, is_scheduled, label
from blogagent.text import CJK

_TOKEN = re.compile(f"[{CJK}]|[^\\W{CJK}]+\\s?|\\s+|.", re.DOTALL)
_CONTEXT = 60  # characters kept on each side of an edit
_MOST_WORK = 2_000_000_000  # token pairs; beyond it the changed stretch is shown as replaced
_HIDDEN = ("guid", "source_key", "extra", "mock", "created_at", "trashed_from", "key")
_TOLD_IN_FULL = ("notes", "research_plans")  # by the summary
_PROSE = ("title", "content", "excerpt", "bio", "description", "text")


def word_diff(old: str, new: str) -> list[Span]:
    """Every edit in full, with long unchanged stretches shortened."""
    a, b = _TOKEN.findall(old), _TOKEN.findall(new)
    head = _common(a, b)
    tail = _common(a[head:][::-1], b[head:][::-1])
    left, right = a[head : len(a) - tail], b[head : len(b) - tail]
    blocks = LCSseq.opcodes(left, right).as_matching_blocks() if len(left) * len(right) <= _MOST_WORK else []
    # A space or one short word between two edits reads better as part of one edit.
    kept = [(m.a, m.b, m.size) for m in blocks if len("".join(left[m.a : m.a + m.size])) > 4]
    parts = [("same", a[:head])]
    i = j = 0
    for x, y, size in [*kept, (len(left), len(right), 0)]:
        parts += [("removed", left[i:x]), ("added", right[j:y]), ("same", left[x : x + size])]
        i, j = x + size, y + size
    parts.append(("same", a[len(a) - tail :]))
    spans = [Span.model_validate({"kind": kind, "text": "".join(words)}) for kind, words in parts if words]
    for span in spans:
        if span.kind == "same" and len(span.text) > 2 * _CONTEXT:
            start = "" if span is spans[0] else span.text[:_CONTEXT]
            span.text = f"{start} … {'' if span is spans[-1] else span.text[-_CONTEXT:]}"
    return spans


def _common(a: list[str], b: list[str]) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def row_diff(delta: Delta, namer: Namer, *, hide: tuple[str, ...] = ()) -> RowDiff:
    fields = []
    for name in () if delta.table in _TOLD_IN_FULL else delta.fields:
        old, new = _shown(name, delta.was(name), namer), _shown(name, delta.now(name), namer)
        if name == "status" and delta.after and "published_at" in delta.after and is_scheduled(delta):
            new = "scheduled"
        if old != new and name not in _HIDDEN + hide:
            whole = [Span(kind="removed", text=old), Span(kind="added", text=new)]
            spans = word_diff(old, new) if name in _PROSE else [span for span in whole if span.text]
            fields.append(FieldDiff(field=FIELD_NAMES.get(name, name), spans=spans))
    row = namer.session.get(model_of(delta.table), delta.id)
    return RowDiff(
        table=delta.table, id=delta.id, label=label(delta, row), action=delta.action, fields=fields
    )


def _shown(name: str, value: Any, namer: Namer) -> str:
    if not value or isinstance(value, dict):  # a dict is the digest of a created body
        return ""
    if isinstance(value, list):
        return ", ".join(_shown(name.removesuffix("s"), item, namer) for item in value)
    if name.endswith("_at"):
        return namer.time(value)
    if name in ("tag_id", "author_id", "coauthor_id", "user_id"):
        return namer.name("tags" if name == "tag_id" else "users", value)
    return "yes" if value is True else str(value)
