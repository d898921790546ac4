"""Removing rows for good: from their tables, and from every change in the log."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from blogagent.errors import Forbidden
from blogagent.models import Change, ChangeRow
from blogagent.services.changes.declaration import TABLES, RowKey, by_table
from blogagent.services.changes.delta import Values, snapshot, stored_deltas
from blogagent.services.changes.log import is_waiting
from blogagent.services.changes.record import Write
from blogagent.services.changes.structure import add_context, depth, references, referred_to
from blogagent.services.changes.wording import clauses_for
from blogagent.services.rows import chunks, load


@dataclass
class Erasure:
    """Rows that go together. By table and id, it has every state of them that is stored."""

    states: dict[str, dict[int, list[Values]]] = field(default_factory=dict)

    def __contains__(self, key: RowKey) -> bool:
        return key[1] in self.states.get(key[0], ())

    def __iter__(self) -> Iterator[RowKey]:
        return ((table, row_id) for table, rows in self.states.items() for row_id in rows)

    def values(self, key: RowKey, fields: Iterable[str]) -> set[str]:
        found = (state.get(name) for name in fields for state in self.states[key[0]][key[1]])
        return {value for value in found if value and isinstance(value, str)}


def only_in_log(session: Session, table: str) -> list[int]:
    """Rows that were deleted, undone or never approved. Those that a waiting preview holds are left out."""
    logged = select(ChangeRow.row_id).filter_by(table_name=table)
    waiting = logged.join(Change).where(is_waiting())
    gone = ChangeRow.row_id.not_in(select(TABLES[table].model.id)), ChangeRow.row_id.not_in(waiting)
    return list(session.scalars(logged.where(*gone).distinct().order_by(ChangeRow.row_id)))


def logged_states(session: Session, table: str, *where: ColumnElement[bool]) -> Iterator[tuple[int, Values]]:
    query = select(ChangeRow.row_id, ChangeRow.before, ChangeRow.after).filter_by(table_name=table)
    for row_id, *states in session.execute(query.where(*where).execution_options(yield_per=250)):
        yield from ((row_id, state) for state in states if state)


def plan_erasure(session: Session, rows: Iterable[RowKey]) -> Erasure:
    """The rows, with all that must go with them. It changes nothing."""
    erasure, wanted = Erasure(), set(rows)
    while wanted:
        fresh: dict[str, list[int]] = defaultdict(list)
        for table, row_id in sorted(wanted):
            fresh[table].append(row_id)
        for table, ids in fresh.items():
            erasure.states.setdefault(table, {}).update(_states(session, table, ids))
        found = [key for table, ids in fresh.items() for key in _dependants(session, table, ids)]
        found += [key for table in fresh for key in TABLES[table].erased_with(session, erasure.states[table])]
        wanted = {key for key in found if key not in erasure}
    return erasure


def erase(write: Write, erasure: Erasure, headline: str) -> list[Change]:
    """Only the erased rows become final. Returns the earlier changes that it had to reword."""
    if write.actor.by_agent:
        raise Forbidden("A model can never erase anything. An admin does it in the console or over the API.")
    write.actor.require("admin", "erase")
    session, affected = write.session, set(_mentioning(write.session, erasure))
    write.headline, write.record.final = headline, True
    write.erased.update(erasure)
    for table in sorted(erasure.states, key=depth, reverse=True):
        for chunk in chunks(sorted(erasure.states[table], reverse=True)):
            for row in sorted(load(session, TABLES[table].model, chunk), key=lambda row: -row.id):
                session.delete(row)
                if table in references(table).values():  # a later row may refer to an earlier one
                    session.flush()
            affected.update(_unlog(session, table, chunk))
    for table, states in erasure.states.items():
        for other, row_id in list(TABLES[table].forgotten_with(session, states)):
            affected.update(_unlog(session, other, [row_id]))
    write.record.public = True  # pages may have shown what only referred to them
    for declared, deltas in by_table(write.recorder.deltas()):
        declared.after_apply(session, deltas)
    for table, states in erasure.states.items():
        TABLES[table].after_erase(session, states)
    return [_reword(session, session.get_one(Change, change_id)) for change_id in sorted(affected)]


def _unlog(session: Session, table: str, ids: Collection[int]) -> Sequence[int]:
    """Returns the changes that held them."""
    logged = delete(ChangeRow).where(ChangeRow.table_name == table, ChangeRow.row_id.in_(ids))
    return session.scalars(logged.returning(ChangeRow.change_id)).all()


def _states(session: Session, table: str, ids: list[int]) -> dict[int, list[Values]]:
    states: dict[int, list[Values]] = {row_id: [] for row_id in ids}
    for row in load(session, TABLES[table].model, ids):
        states[row.id].append(snapshot(row))
    for chunk in chunks(ids):
        for row_id, state in logged_states(session, table, ChangeRow.row_id.in_(chunk)):
            states[row_id].append(state)
    return states


def _dependants(session: Session, table: str, ids: Collection[int]) -> Iterator[RowKey]:
    """Rows that belong to these: by what they hold now, or if they are gone, by what the log says."""
    for name, declared in TABLES.items():
        for column in references(name).keys() - {*declared.outlives, *declared.model.set_fields}:
            if references(name)[column] != table:
                continue
            live = select(declared.model.id)
            gone = select(ChangeRow.row_id).where(ChangeRow.table_name == name, ChangeRow.row_id.not_in(live))
            for chunk in chunks(list(ids)):
                holds = live.where(getattr(declared.model, column).in_(chunk))
                held = gone.where(ChangeRow.after[column].as_integer().in_(chunk))
                yield from ((name, row_id) for row_id in session.scalars(holds.union(held)))


def _mentioning(session: Session, erasure: Erasure) -> Iterator[int]:
    """Changes whose words may name an erased row, since a row of theirs that stays referred to it."""
    for name, table in TABLES.items():
        if any(references(name)[column] in erasure.states for column in table.outlives):
            query = select(ChangeRow.change_id, ChangeRow.before, ChangeRow.after).filter_by(table_name=name)
            for change_id, *states in session.execute(query.execution_options(yield_per=250)):
                if any(key in erasure for state in states for key in referred_to(name, state)):
                    yield change_id


def _reword(session: Session, record: Change) -> Change:
    """From the rows that remain, which can still be approved or undone."""
    deltas = add_context(session, stored_deltas(session, record.id), record.sequence)
    if len(deltas) < record.row_count:
        record.row_count, record.note, record.remark = len(deltas), "", ""
    if deltas:
        record.clauses = clauses_for(session, record, deltas, record.happened_at)
    else:
        record.clauses, record.headline, record.final = (
            ["Change rows that have since been erased"],
            None,
            True,
        )
        record.status = "stale" if record.status == "pending" else record.status
    return record
