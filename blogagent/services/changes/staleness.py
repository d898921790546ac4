"""A preview goes stale when something that it writes or shows has moved, and only then."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Change, ChangeRow, Tracked
from blogagent.services.changes.declaration import TABLES, RowKey
from blogagent.services.changes.delta import Delta, snapshot, stored_deltas
from blogagent.services.changes.log import is_waiting, logged_rows
from blogagent.services.changes.public_text import shown_fields
from blogagent.services.changes.replay import changed_since, overwrites
from blogagent.services.changes.structure import add_context, context_of, newly_referred_to
from blogagent.services.changes.wording import clauses_for
from blogagent.services.people.access import Actor
from blogagent.services.rows import chunks, load
from blogagent.text import listed


def retire_previews(session: Session, actor: Actor, applied: Change, deltas: Sequence[Delta]) -> None:
    moved = {delta.key: delta for delta in deltas if delta.before}
    deleted = {key for key, delta in moved.items() if delta.after is None}
    # Those who could publish a submission themselves may mend it, since it shows its row as it is now.
    deliberate = actor.is_at_least("author") and not applied.unasked
    # An undo names nothing that it brings back, so nobody has seen the members that it adds to a set.
    with_sets = not deliberate or bool(applied.undoes)

    def problem(preview: Change, delta: Delta, row: Tracked) -> str | None:
        table, delta.context = TABLES[delta.table], snapshot(row, context_of(delta.table))
        bound = {*table.relies_on(delta)} - {*delta.fields}
        if table.reveals(delta, clock.now()) and not (preview.submitted and deliberate):
            bound |= shown_fields(delta.table, with_sets=with_sets)
        lost = [name for name in moved[delta.key].fields if name in bound]
        return overwrites(delta, row) or (changed_since(delta.table, lost) if lost else None)

    dropped: dict[Change, dict[RowKey, str]] = defaultdict(dict)
    for preview, delta, row in _touched(session, moved):
        if why := problem(preview, delta, row) if row else "no longer exists":
            if preview.divisible and not TABLES[delta.table].incidental:
                dropped[preview][delta.key] = why
            else:
                _retire(preview, delta.key, why)
    for preview, rows in dropped.items():
        _leave_out(session, preview, rows)
    for preview in session.scalars(select(Change).where(is_waiting())).all() if deleted else ():
        needed = {key for d in stored_deltas(session, preview.id) for key in newly_referred_to(d)}
        for key in needed & deleted:
            _retire(preview, key, "no longer exists")


def clash(ours: Delta, theirs: Delta) -> str | None:
    """Why a delta cannot follow one that it was worked out without."""
    if theirs.after is None:
        return "no longer exists"
    table = TABLES[ours.table]
    bound = {*ours.fields} - {*(table.model.set_fields if ours.after else ())} | {*table.relies_on(ours)}
    if table.reveals(ours, clock.now()):
        bound |= shown_fields(ours.table, with_sets=True)
    lost = [name for name in theirs.fields if name in bound]
    return changed_since(ours.table, lost) if lost else None


def _touched(session: Session, moved: dict[RowKey, Delta]) -> Iterator[tuple[Change, Delta, Tracked | None]]:
    """What waiting previews would do to the rows that moved."""
    affected: dict[tuple[int, str], list[int]] = defaultdict(list)
    waiting = select(Change.id, ChangeRow.table_name, ChangeRow.row_id).join(ChangeRow).where(is_waiting())
    for change_id, table, row_id in session.execute(waiting) if moved else ():
        if (table, row_id) in moved:
            affected[change_id, table].append(row_id)
    for (change_id, table), ids in affected.items():
        preview = session.get_one(Change, change_id)
        for chunk in chunks(ids):
            if preview.status == "pending":
                rows = {row.id: row for row in load(session, TABLES[table].model, chunk)}
                wanted = ChangeRow.table_name == table, ChangeRow.row_id.in_(chunk)
                yield from ((preview, d, rows.get(d.id)) for d in stored_deltas(session, change_id, *wanted))


def _leave_out(session: Session, preview: Change, rows: dict[RowKey, str]) -> None:
    rest = [delta for delta in stored_deltas(session, preview.id) if delta.key not in rows]
    if all(TABLES[delta.table].incidental for delta in rest):
        _retire(preview, *next(iter(rows.items())))
        return
    for left_out in logged_rows(preview.id, rows):
        session.execute(delete(ChangeRow).where(left_out))
    preview.row_count, preview.clauses = len(rest), clauses_for(session, preview, add_context(session, rest))
    named = [f"{TABLES[table].noun} {row_id} {why}" for (table, row_id), why in rows.items()]
    preview.remark = f"{preview.remark} Skipped, since {listed(named, most=20)}.".strip()


def _retire(preview: Change, key: RowKey, why: str) -> None:
    preview.status, preview.note = "stale", f"{TABLES[key[0]].noun.capitalize()} {key[1]} {why}."
