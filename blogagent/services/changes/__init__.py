"""The change: the one mechanism behind receipts, previews, approval, undo, revisions and the log."""

from blogagent.services.changes.decisions import approve, last_turn, reject, undo
from blogagent.services.changes.log import generation, get_change, list_changes
from blogagent.services.changes.record import Overlap, Write, change

__all__ = [
    "Overlap",
    "Write",
    "approve",
    "change",
    "generation",
    "get_change",
    "last_turn",
    "list_changes",
    "reject",
    "undo",
]
