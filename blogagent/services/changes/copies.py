"""Editing many rows without the ORM, which would take most of a large change's time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Base, Tracked
from blogagent.services.changes.batches import delete_all, insert_all, update_all
from blogagent.services.changes.capture import Recorder, characters_in
from blogagent.services.changes.delta import BOOKKEEPING, Values, columns_of, encode
from blogagent.services.changes.structure import context_of, link_columns
from blogagent.services.rows import Row, chunks


def to_edit(session: Session, model: type[Row], ids: Sequence[int]) -> Iterator[Row]:
    """Like `load`, but each row is a plain copy that has only its fields. Loop over them to the end.

    What was assigned to them is written and recorded a chunk at a time.
    """
    recorder: Recorder = session.info["recorder"]
    recorder.expect(len(ids))
    for chunk in chunks(ids):
        session.flush()
        copies = _Copies(recorder, model, chunk)
        yield from cast(Sequence[Row], copies.rows.values())
        copies.save()


class _Copy:
    _copies: "_Copies"
    _old: Values  # of the fields that were assigned

    def __getattr__(self, name: str) -> Any:
        """A field is read when it is first wanted, for the whole chunk."""
        self._copies.read(name)
        return self.__dict__[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self._old.setdefault(name, getattr(self, name))
        self.__dict__[name] = sorted(set(value)) if name in self.set_fields else value


class _Copies:
    def __init__(self, recorder: Recorder, model: type[Tracked], ids: Sequence[int]) -> None:
        self._recorder, self._session = recorder, recorder.session
        self._model, self._connection = model, recorder.session.connection()
        self._table = table = Base.metadata.tables[model.__tablename__]
        names = [
            name for name in dict.fromkeys(["id", *BOOKKEEPING, *context_of(table.name)]) if name in table.c
        ]
        shared = {"_copies": self, "__tablename__": table.name, "set_fields": model.set_fields}
        query = select(*(table.c[name] for name in names)).where(table.c.id.in_(ids)).order_by(table.c.id)
        self.rows: dict[int, _Copy] = {}
        for values in self._connection.execute(query).all():
            row = self.rows[values[0]] = _Copy()
            row.__dict__.update(zip(names, values, strict=True), _old={}, **shared)

    def read(self, name: str) -> None:
        if name in self._model.set_fields:
            owner, member = link_columns(self._table.name, name)
            found: dict[int, Any] = defaultdict(list)
            for row_id, value in self._connection.execute(
                select(owner, member).where(owner.in_(self.rows))
            ).all():
                found[row_id].append(value)
            found = {row_id: sorted(found[row_id]) for row_id in self.rows}
        elif name in self._table.c:
            query = select(self._table.c.id, self._table.c[name]).where(self._table.c.id.in_(self.rows))
            found = dict(self._connection.execute(query).all())
            self._recorder.expect(len(found), characters_in(found.values()))
        else:
            raise AttributeError(name)
        for row_id, row in self.rows.items():
            row.__dict__[name] = found[row_id]

    def save(self) -> None:
        self._session.flush()  # new rows that these refer to, and edits to loaded rows that are expired below
        order = (*self._model.set_fields, *columns_of(self._table.name))  # in which a preview shows them
        edits: dict[tuple[str, ...], list[Values]] = defaultdict(list)
        for row_id, row in self.rows.items():
            old, new = row._old, row.__dict__
            differing = [name for name in order if name in old and old[name] != new[name]]
            if before := {name: encode(old[name]) for name in differing}:
                self._recorder.updated(cast(Tracked, row), before)
                names = tuple(name for name in row._old if name not in row.set_fields)
                edits[names].append({"id": row_id, **{name: row.__dict__[name] for name in names}})
        for values in edits.values():
            update_all(self._connection, self._table, values)
        for name in self._model.set_fields:
            self._save_links(name)
        for loaded in list(self._session.identity_map.values()) if edits else ():
            if isinstance(loaded, self._model) and loaded in self._session:
                self._session.expire(loaded)
        self.rows.clear()  # which frees them at once

    def _save_links(self, name: str) -> None:
        owner, member = link_columns(self._table.name, name)
        added: list[Values] = []
        removed: list[Values] = []
        for row_id, row in self.rows.items():
            if name in row._old:
                old, new = row._old[name], row.__dict__[name]
                added += [{owner.name: row_id, member.name: value} for value in new if value not in old]
                removed += [{owner.name: row_id, member.name: value} for value in old if value not in new]
        delete_all(self._connection, owner.table, removed)
        insert_all(self._connection, owner.table, added)
