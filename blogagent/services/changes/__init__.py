"""The change: the one mechanism behind receipts, previews, approval, undo, revisions, erasure and the log.

Nothing here names a table. Each is declared as a `Table`, in a `tables.py` beside its service.
"""

from blogagent.services.changes.copies import to_edit
from blogagent.services.changes.decisions import approve, reject
from blogagent.services.changes.declaration import ROWS, Names, Table, declare
from blogagent.services.changes.delta import Delta
from blogagent.services.changes.detail import get_card, get_change, optional_rows, shows_others_text
from blogagent.services.changes.history import written_by_others
from blogagent.services.changes.later import catch_up, work_off
from blogagent.services.changes.log import generation, list_changes, site_generation, subjects_since
from blogagent.services.changes.record import Overlap, Write, bulk_change, change
from blogagent.services.changes.undoing import last_turn, undo

__all__ = [
    "ROWS",
    "Delta",
    "Names",
    "Overlap",
    "Table",
    "Write",
    "approve",
    "bulk_change",
    "catch_up",
    "change",
    "declare",
    "generation",
    "get_card",
    "get_change",
    "last_turn",
    "list_changes",
    "optional_rows",
    "reject",
    "shows_others_text",
    "site_generation",
    "subjects_since",
    "to_edit",
    "undo",
    "work_off",
    "written_by_others",
]
