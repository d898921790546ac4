"""Changes as the Markdown that a reply carries."""

from collections.abc import Iterator

from blogagent.models import Channel
from blogagent.schemas.changes import ChangeDetail, ChangeOut, FieldDiff, PublicText, RowDiff, Span
from blogagent.services.changes.diff import new_words
from blogagent.text import counted, listed, plain, quoted

_MARKS = {"same": "", "removed": "~~", "added": "**"}
_MOST_SPANS, _LONGEST_SPAN = 15, 300


def for_model(change: ChangeOut) -> str:
    """Without the diff, which may be long and may hold someone else's words."""
    if change.status == "pending":
        who = "an editor" if change.submitted else "the person"
        return f"NOT applied yet. Change {change.id} waits for {who} to approve: {change.summary}"
    return f"Change {change.id} is {change.status}: {change.summary}"


def receipt(change: ChangeOut, remark: str = "", channel: Channel = "chat") -> str:
    if not isinstance(change, ChangeDetail) or change.status != "pending":
        return f"{change.summary} (Change {change.id}.) {remark}".strip()
    blocks = [
        remark,
        f"**Waiting for approval, change {change.id}:** {change.summary}",
        differences(change),
        f"It touches {counted(change.row_count, 'row')}, and waits because {listed(change.reasons)}.",
    ]
    if channel in ("chat", "routine"):
        blocks[-1] += f" {how_to_decide(change)}"
    return "\n\n".join(filter(None, blocks))


def how_to_decide(change: ChangeOut) -> str:
    if not change.can_approve:
        return "An editor will approve it or return it with a note."
    refuse = f"**return {change.id}:** and a note" if change.submitted else "**no** to drop it"
    return f"Say **yes** to apply it or {refuse}, or `POST /api/changes/{change.id}/approve`."


def differences(change: ChangeDetail) -> str:
    rows = [row for row in change.rows if (row.fields or row.text) and row.action != "delete"]
    lines = [line for row in rows for line in _row(row)]
    if lines and change.row_count > len(change.rows):
        lines.append(f"- and {counted(change.row_count - len(change.rows), 'more row')}")
    return "\n".join(lines)


def _row(row: RowDiff) -> Iterator[str]:
    yield f"- {row.label}: {row_difference(row)}"
    if row.returned:
        note = f": {quoted(row.returned.note, 2000)}" if row.returned.note else "."
        yield f"  - {plain(row.returned.by)} returned it before{note}"
        since = "; ".join(f"{field.field} {_marked(field)}" for field in row.returned.since)
        yield f"  - Changed since then: {since or 'nothing'}"
    if row.text:
        by_model = any(passage.by_model for text in row.text for passage in text.passages)
        link = f" ([read it whole]({row.page}))" if row.page else ""
        yield f"  - Readers would get this{', with a model’s words in bold' * by_model}{link}:"
        yield from (f"    - {text.field}: {_passages(text)}" for text in row.text)


def _passages(text: PublicText) -> str:
    parts = [(_whole(passage.text), "**" * passage.by_model) for passage in text.passages]
    return " ".join(f"{mark}{words}{mark}" for words, mark in parts if words)


def _whole(text: str) -> str:
    return plain(text, len(text) + 1)


def row_difference(row: RowDiff) -> str:
    return "; ".join(f"{field.field} {_marked(field)}" for field in row.fields)


def _marked(field: FieldDiff) -> str:
    """Removed words are struck through and added ones bold. Whatever is left out is counted."""
    spans = field.spans[:_MOST_SPANS] + (_new_edits(field.spans) if field.by_model else [])
    parts = []
    for span in spans:
        clipped = len(span.text) > _LONGEST_SPAN and not (field.by_model and span.kind == "added")
        mark, text = _MARKS[span.kind], plain(span.text, _LONGEST_SPAN) if clipped else _whole(span.text)
        length = f" ({len(span.text):,} characters)" if clipped else ""
        parts.append(f"{mark}{text or '␣'}{mark}{length}" if mark else text)
    if more := _edits(field.spans) - _edits(spans):
        parts.append(f"(and {counted(more, 'more edit')})")
    return " ".join(filter(None, parts))


def _new_edits(spans: list[Span]) -> list[Span]:
    """Those past the first few that do not repeat an earlier one, each after the words before it."""
    seen, found = set(), []
    for at, span in enumerate(spans):
        if span.kind == "added":
            replaces = at > 0 and spans[at - 1].kind == "removed"
            words = new_words(spans[at - 1].text * replaces, span.text)
            if at >= _MOST_SPANS and words not in seen:
                found += spans[max(_MOST_SPANS, at - 1 - replaces) : at + 1]
            seen.add(words)
    return found


def _edits(spans: list[Span]) -> int:
    return sum(span.kind != "same" for span in spans)
