"""One change with its rows, as a person looks at it before approving."""

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow
from blogagent.schemas.changes import ChangeDetail, Returned, RowDiff
from blogagent.services.changes.declaration import TABLES, main_table
from blogagent.services.changes.delta import Delta, snapshot, stored_deltas
from blogagent.services.changes.diff import field_diffs, row_diff
from blogagent.services.changes.history import before, history, written_by_others
from blogagent.services.changes.log import change_out, find, status_of
from blogagent.services.changes.public_text import Preview, shown_fields
from blogagent.services.changes.structure import add_context
from blogagent.services.changes.wording import Namer
from blogagent.services.people.access import Actor, name_of
from blogagent.services.rows import total

_CARD_ROWS, _CARD_MOST_ROWS = 5, 10


def get_change(
    session: Session, actor: Actor, change_id: int, *, rows: int = 50, start: int | None = None
) -> ChangeDetail:
    return change_detail(session, actor, find(session, actor, change_id), rows=rows, start=start)


def get_card(session: Session, actor: Actor, change_id: int) -> ChangeDetail:
    """For a place among other things. One with many rows that have to be read shows only the first."""
    record = find(session, actor, change_id)
    is_long = total(session, ChangeRow, ChangeRow.change_id == change_id, _to_read(record)) > _CARD_MOST_ROWS
    return change_detail(session, actor, record, rows=_CARD_ROWS, start=0 if is_long else None)


def change_detail(
    session: Session, actor: Actor, record: Change, *, rows: int, start: int | None = None
) -> ChangeDetail:
    """Its first rows, and while it waits, any others with a model's words. From `start`, only a page."""
    waiting = status_of(record) == "pending"
    deltas = {delta.key: delta for delta in stored_deltas(session, record.id, limit=rows, start=start or 0)}
    to_read = (
        {delta.key: delta for delta in stored_deltas(session, record.id, _to_read(record))}
        if waiting and rows
        else {}
    )
    if start is None:
        deltas |= to_read
    namer = Namer(
        session,
        add_context(session, list(deltas.values()), record.sequence),
        None if waiting else record.happened_at,
    )
    preview = Preview(session, record, namer) if waiting else None
    diffs = [_row(actor, delta, namer, preview) for delta in deltas.values()]
    elsewhere = len(to_read.keys() - deltas.keys())
    return ChangeDetail(**dict(change_out(session, actor, record)), rows=diffs, more_by_model=elsewhere)


def optional_rows(session: Session, change_id: int) -> tuple[str, set[int]]:
    """The table whose rows an approval can leave out, and their ids."""
    query = select(ChangeRow.table_name, ChangeRow.row_id).filter_by(change_id=change_id)
    rows = session.execute(query.order_by(ChangeRow.table_name)).all()
    main = main_table(table for table, _ in rows)
    return main, {row_id for table, row_id in rows if table == main}


def shows_others_text(session: Session, actor: Actor, detail: ChangeDetail) -> bool:
    """Whether its rows hold prose that someone else wrote, which may steer a model that reads them."""

    def has_prose(row: RowDiff) -> bool:
        prose = {TABLES[row.table].field_name(name) for name in TABLES[row.table].prose}
        return bool(row.text) or (row.action != "delete" and any(f.field in prose for f in row.fields))

    return any(
        detail.actor_id != actor.id or written_by_others(session, actor, row.table, row.id)
        for row in filter(has_prose, detail.rows)
    )


def _to_read(record: Change) -> ColumnElement[bool]:
    """Where each row is an edit of its own, none can stand for another."""
    return true() if record.divisible else ChangeRow.always_shown.is_(True)


def _row(actor: Actor, delta: Delta, namer: Namer, preview: Preview | None) -> RowDiff:
    table = TABLES[delta.table]
    fields = field_diffs(delta, namer, [n for n in delta.fields if n not in table.hidden_from(actor, delta)])
    row = row_diff(delta, fields.values())
    if preview:
        for name in fields.keys() & {*table.public_fields, *table.prose}:
            fields[name].by_model = preview.is_by_model(delta, name)
        row.text = preview.text_of(delta)
        row.returned = _returned(preview, delta) if preview.record.submitted else None
    return row


def _returned(preview: Preview, delta: Delta) -> Returned | None:
    """The editor's note on the row's last submission, and what has changed since."""
    session = preview.session
    earlier = select(Change).join(ChangeRow).filter_by(table_name=delta.table, row_id=delta.id)
    earlier = earlier.where(Change.submitted, Change.decided_by != Change.actor_id)
    last = session.scalar(earlier.order_by(Change.decided_at.desc()).limit(1))
    row = session.get(TABLES[delta.table].model, delta.id)
    if not (row and last and last.decided_by and last.status == "rejected"):
        return None
    since = [edit for edit in history(session, *delta.key) if edit[0].happened_at >= last.happened_at]
    moved = Delta(*delta.key, before(snapshot(row), since), snapshot(row))
    fields = [name for name in moved.fields if name in shown_fields(delta.table, with_sets=True)]
    changed = list(field_diffs(moved, preview.namer, fields).values())
    return Returned(change_id=last.id, by=name_of(session, last.decided_by), note=last.note, since=changed)
