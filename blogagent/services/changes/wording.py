"""A change in words. Every receipt and preview is rendered from the rows, and never by a model."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.models import Change, ChangeRow
from blogagent.services.changes.declaration import ROWS, TABLES
from blogagent.services.changes.delta import Delta
from blogagent.services.changes.structure import depth
from blogagent.services.site.settings import zone
from blogagent.services.times import show_time
from blogagent.text import counted, listed

_IRREGULAR = {"Undo": "Undid", "Withdraw": "Withdrew", "Make": "Made", "Set": "Set", "Give": "Gave"}
_MOST_CLAUSES = 8


class Namer:
    """Names for the ids and times in a change, also of rows that are gone or only proposed."""

    def __init__(self, session: Session, deltas: Sequence[Delta] = (), now: datetime | None = None) -> None:
        self.session, self.now = session, now or clock.now()
        self._names = {d.key: d.last(field) for d in deltas if (field := TABLES[d.table].name_field)}

    @cached_property
    def zone(self) -> ZoneInfo:
        return zone(self.session)

    def name(self, table: str, row_id: int) -> str:
        if not self._names.get((table, row_id)):
            self._names[table, row_id] = self._look_up(table, row_id) or f"{TABLES[table].noun} {row_id}"
        return str(self._names[table, row_id])

    def time(self, value: str) -> str:
        return show_time(datetime.fromisoformat(value), self.zone)

    def _look_up(self, table: str, row_id: int) -> str | None:
        if not (field := TABLES[table].name_field):
            return None
        if row := self.session.get(TABLES[table].model, row_id):
            return str(getattr(row, field))
        logged = select(ChangeRow.after, ChangeRow.before).filter_by(table_name=table, row_id=row_id)
        latest_first = self.session.execute(logged.order_by(ChangeRow.change_id.desc()))
        return next((state[field] for pair in latest_first for state in pair if field in (state or ())), None)


def sentence(clauses: Sequence[str], *, done: bool) -> str:
    """Clauses are stored as orders ("Publish…"), and become past ("Published…") once applied."""

    def past(clause: str) -> str:
        verb, _, rest = clause.partition(" ")
        return f"{_IRREGULAR.get(verb, verb.removesuffix('e') + 'ed')} {rest}"

    return " ".join(f"{past(clause) if done else clause}." for clause in clauses)


def label(delta: Delta) -> str:
    return TABLES[delta.table].label(delta)


def clauses_for(
    session: Session, record: Change, deltas: Sequence[Delta], at: datetime | None = None
) -> list[str]:
    numbers = [str(number) for number in record.undoes]
    undo = f"Undo {'part of ' * record.partial}change{'s' * (len(numbers) > 1)} {listed(numbers)}"
    return [
        *filter(None, [record.headline, undo * bool(numbers)]),
        *_describe(deltas, Namer(session, deltas, at)),
    ]


def _describe(deltas: Sequence[Delta], namer: Namer) -> list[str]:
    """One clause for each kind of thing done, with its count and the first few rows."""
    groups: dict[tuple[str, str], list[Delta]] = defaultdict(list)
    for delta in sorted(deltas, key=lambda d: (TABLES[d.table].incidental, depth(d.table), d.table, d.id)):
        table = TABLES[delta.table]
        for phrase in table.phrases(delta, namer):
            groups[phrase, table.kind(delta, namer)].append(delta)
    clauses = [_clause(phrase, noun, rows, namer) for (phrase, noun), rows in groups.items()]
    if len(clauses) > _MOST_CLAUSES:
        clauses[_MOST_CLAUSES - 1 :] = [f"Make {len(clauses) - _MOST_CLAUSES + 1:,} more kinds of edit"]
    return clauses


def _clause(phrase: str, noun: str, rows: list[Delta], namer: Namer) -> str:
    if ROWS not in phrase or (len(rows) == 1 and rows[0].action != "create"):
        return phrase.replace(ROWS, label(rows[0]))
    phrase += TABLES[rows[0].table].in_common(rows, namer)
    names = listed([label(row) for row in rows[:5]], len(rows))
    return f"{phrase.replace(ROWS, counted(len(rows), noun))}: {names}"
