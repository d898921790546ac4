"""Changes as the Markdown that a reply carries."""

from blogagent.models import Channel
from blogagent.schemas.changes import ChangeDetail, ChangeOut, FieldDiff, RowDiff
from blogagent.text import counted, listed, plain

_MARKS = {"same": "", "removed": "~~", "added": "**"}
_MOST_SPANS = 15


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
    if channel == "chat":
        blocks[-1] += f" {how_to_decide(change)}"
    return "\n\n".join(filter(None, blocks))


def how_to_decide(change: ChangeOut) -> str:
    if not change.can_approve:
        return "An editor will approve it or return it with a note."
    refuse = f"**return {change.id}:** and a note" if change.submitted else "**no** to drop it"
    return f"Say **yes** to apply it or {refuse}, or `POST /api/changes/{change.id}/approve`."


def differences(change: ChangeDetail) -> str:
    rows = [row for row in change.rows if row.fields and row.action != "delete"]
    lines = [f"- {row.label}: {row_difference(row)}" for row in rows]
    if lines and change.row_count > len(change.rows):
        lines.append(f"- and {counted(change.row_count - len(change.rows), 'more row')}")
    return "\n".join(lines)


def row_difference(row: RowDiff) -> str:
    return "; ".join(f"{field.field} {_marked(field)}" for field in row.fields)


def _marked(field: FieldDiff) -> str:
    """Removed words are struck through and added ones bold. Whatever is left out is counted."""
    parts = []
    for span in field.spans[:_MOST_SPANS]:
        mark, text = _MARKS[span.kind], plain(span.text, 300)
        length = f" ({len(span.text):,} characters)" if len(span.text) > 300 else ""
        parts.append(f"{mark}{text or '␣'}{mark}{length}" if mark else text)
    if more := sum(span.kind != "same" for span in field.spans[_MOST_SPANS:]):
        parts.append(f"(and {counted(more, 'more edit')})")
    return " ".join(filter(None, parts))
