"""The text that a preview would bring before readers: all that a model wrote, and the opening of the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import false, or_, select
from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import TooLarge
from blogagent.models import Change, ChangeRow
from blogagent.schemas.changes import Passage, PublicText
from blogagent.services.changes.declaration import TABLES, RowKey
from blogagent.services.changes.delta import Delta, Values, snapshot
from blogagent.services.changes.diff import new_words, shown
from blogagent.services.changes.history import Edit, Stretch, authorship, history, is_by_model
from blogagent.services.changes.structure import newly_referred_to, references, referred_to
from blogagent.services.changes.wording import Namer

_LABEL = re.compile(r"(?<=\])\[[^\[\]]+\]")
_BULK = 100  # rows
_OPENING, _AROUND = 300, 60  # characters of people's text: at the start, and beside a model's


def shown_fields(table: str, *, with_sets: bool) -> set[str]:
    """Those that a preview shows when it reveals a row.

    A person who adds a member to a set, or approves that, has seen it. So sets do not always bind.
    """
    fields = {*TABLES[table].public_fields, *references(table)}
    return fields if with_sets else fields - set(TABLES[table].model.set_fields)


@dataclass
class Preview:
    """Reads the blog as it is without the change, so use it while the change waits."""

    session: Session
    record: Change
    namer: Namer
    _introduced: set[RowKey] = field(default_factory=set)

    def text_of(self, delta: Delta) -> list[PublicText]:
        """What readers would get besides the fields that the delta itself writes."""
        table, found = TABLES[delta.table], []
        if self._reveals(delta):
            values, edits = self._row(delta)
            for name, text in table.public_text(values).items():
                stretches = authorship(edits, name, text)
                if name in table.prose or any(stretch.by_model for stretch in stretches):
                    passages = _abridged(stretches, whole=table.by_strangers)
                    found.append(PublicText(field=table.field_name(name), passages=list(passages)))
            for name in references(delta.table):
                if names := shown(delta.table, name, values, self.namer):
                    found.append(PublicText(field=table.field_name(name), passages=[Passage(text=names)]))
        for key in self._newly_shown(delta):
            found += [text for name, text in self._model_text(key) if name != TABLES[key[0]].name_field]
        return found

    def is_by_model(self, delta: Delta, name: str) -> bool:
        """Whether the new value of a field holds a model's words, so that its difference is shown whole."""
        if not (self.record.by_agent and isinstance(delta.now(name), str)):
            return False
        edits = [*history(self.session, *delta.key), (self.record, delta)]
        return any(stretch.by_model for stretch in authorship(edits, name, delta.now(name)))

    def rows_to_show(self, deltas: Sequence[Delta]) -> set[RowKey]:
        """Enough rows to show every word of a model's, however many the change has."""
        by_model = self._written_by_model({delta.table for delta in deltas if self._reveals(delta)})
        seen: set[str] = set()
        rows, room = set(), limits.PREVIEW_CHARACTERS
        for delta in sorted(deltas, key=lambda delta: delta.key):  # as they are listed
            pieces = self._new_words(delta)
            if delta.key in by_model and self._reveals(delta):
                pieces |= _pieces(self._model_text(delta.key))
            if (table := TABLES[delta.table]).by_strangers and self._reveals(delta):
                pieces.add(" ".join(table.public_text(self._row(delta)[0]).values()))
            for key in self._newly_shown(delta):
                pieces |= _pieces(self._model_text(key))
            if pieces - seen:
                rows.add(delta.key)
                room -= sum(map(len, pieces - seen))
                seen |= pieces
            if room < 0:
                raise TooLarge(
                    f"One preview can show {limits.PREVIEW_CHARACTERS:,} characters that a model or a reader "
                    "wrote, and this has more. Ask for fewer at a time, or use the console."
                )
        return rows

    def _written_by_model(self, tables: set[str]) -> set[RowKey]:
        """Leaving out those that only an approved bulk edit touched, whose own preview showed its words."""
        found: set[RowKey] = set()
        for table in tables:
            has_text = [
                ChangeRow.after[name].as_string().is_not(None) for name in TABLES[table].public_fields
            ]
            unapproved = Change.decided_by.is_(None) | (Change.row_count <= _BULK)
            query = select(ChangeRow.row_id).filter_by(table_name=table).join(Change)
            query = query.where(
                Change.by_agent, Change.sequence.is_not(None), unapproved, or_(false(), *has_text)
            )
            found.update((table, row_id) for row_id in self.session.scalars(query))
        return found

    def _reveals(self, delta: Delta) -> bool:
        return delta.action == "update" and TABLES[delta.table].reveals(delta, self.namer.now)

    def _row(self, delta: Delta) -> tuple[Values, list[Edit]]:
        row = self.session.get_one(TABLES[delta.table].model, delta.id)
        return snapshot(row) | (delta.after or {}), [*history(self.session, *delta.key), (self.record, delta)]

    def _new_words(self, delta: Delta) -> set[str]:
        if not (delta.after and is_by_model((self.record, delta))):
            return set()
        if self.record.undoes and delta.action == "create":  # it comes back as it was
            return set()
        fields = filter(delta.after.get, TABLES[delta.table].public_fields)
        return {word for name in fields for word in _gained(delta.was(name) or "", delta.now(name))}

    def _newly_shown(self, delta: Delta) -> list[RowKey]:
        """Rows whose text comes along with this one's, such as its author. Each is given once."""
        if not TABLES[delta.table].shows_referred:
            return []
        if self._reveals(delta):
            keys = set(referred_to(delta.table, delta.context | (delta.after or {})))
        else:
            keys = newly_referred_to(delta)
        fresh = sorted(keys - self._introduced)
        self._introduced |= keys
        return fresh

    def _model_text(self, key: RowKey) -> Iterator[tuple[str, PublicText]]:
        table = TABLES[key[0]]
        if row := self.session.get(table.model, key[1]):
            edits = history(self.session, *key)
            for name, text in table.public_text(snapshot(row, table.public_fields)).items():
                stretches = authorship(edits, name, text)
                if any(stretch.by_model for stretch in stretches):
                    heading = f"{table.field_name(name)} of {self.namer.name(*key)}"
                    yield name, PublicText(field=heading, passages=list(_abridged(stretches)))


def _gained(old: str, new: str) -> frozenset[str]:
    """The words that the new text has more of. Counting is far faster than comparing."""
    # A link's text that was kept as its label, as in [new words][old words], is not shown to readers.
    new = _LABEL.sub(lambda label: "" if label[0] in old and f"]{label[0]}" not in old else label[0], new)
    before, after = Counter(old.split()), Counter(new.split())
    differing = sorted({word for word, _ in before.items() ^ after.items()})
    lost = " ".join(word for word in differing if before[word] > after[word])
    return new_words(lost, " ".join(word for word in differing if before[word] < after[word]))


def _pieces(texts: Iterator[tuple[str, PublicText]]) -> set[str]:
    return {passage.text.strip() for _, text in texts for passage in text.passages if passage.by_model}


def _abridged(stretches: Sequence[Stretch], *, whole: bool = False) -> Iterator[Passage]:
    for number, stretch in enumerate(stretches):
        text, head = stretch.text, _AROUND if number else _OPENING
        tail = _AROUND if number < len(stretches) - 1 else 0
        if not (whole or stretch.by_model) and len(text) > head + tail:
            text = f"{text[:head].rstrip()} … {text[len(text) - tail :].lstrip()}"
        yield Passage(text=text, by_model=stretch.by_model)
