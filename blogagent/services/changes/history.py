"""One row's past, as the log has it: what it held, and who wrote that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Change, ChangeRow
from blogagent.services.changes.declaration import TABLES
from blogagent.services.changes.delta import Delta, Values
from blogagent.services.changes.diff import shared_runs, tokens
from blogagent.services.changes.policy import EXPOSED
from blogagent.services.people.access import Actor

Edit = tuple[Change, Delta]


@dataclass(frozen=True)
class Stretch:
    text: str
    by_model: bool


def history(session: Session, table: str, row_id: int) -> list[Edit]:
    """The changes that were applied to it, oldest first."""
    query = select(Change, ChangeRow.before, ChangeRow.after).join(ChangeRow).order_by(Change.sequence)
    query = query.where(
        ChangeRow.table_name == table, ChangeRow.row_id == row_id, Change.sequence.is_not(None)
    )
    return [(record, Delta(table, row_id, before, after)) for record, before, after in session.execute(query)]


def before(values: Values, edits: Iterable[Edit]) -> Values:
    """What a row that now holds `values` held before these, its latest edits."""
    for _, delta in reversed(list(edits)):
        values = values | (delta.before or {})
    return values


def is_by_model(edit: Edit) -> bool:
    record, delta = edit
    return record.by_agent and not TABLES[delta.table].is_generated(delta)


def authorship(edits: Sequence[Edit], field: str, text: str) -> list[Stretch]:
    """`text`, which the edits left in a field, split into what a model wrote and what people did."""
    edits = [edit for edit in edits if field in edit[1].fields]
    if not any(map(is_by_model, edits)):
        return [Stretch(text, by_model=False)]
    versions = [text]
    for _, delta in reversed(edits):
        versions.append((delta.before or {}).get(field) or "")
    versions.reverse()
    # Kept by text, so that an undo or a restored revision brings back each word with its author.
    marks = {versions[0]: [False] * len(tokens(versions[0]))}
    for edit, old, new in zip(edits, versions, versions[1:], strict=False):
        if new not in marks:
            marks[new] = [is_by_model(edit)] * len(words := tokens(new))
            # A word that only gained or lost the space after it is the same word.
            for was_at, now_at, size in shared_runs(
                *([w.strip() for w in ws] for ws in (tokens(old), words))
            ):
                marks[new][now_at : now_at + size] = marks[old][was_at : was_at + size]
    marked = groupby(zip(tokens(text), marks[text], strict=True), key=lambda pair: pair[1])
    return [Stretch("".join(word for word, _ in pairs), by_model) for by_model, pairs in marked]


def written_by_others(session: Session, actor: Actor, table: str, row_id: int) -> bool:
    """Whether its prose may be anyone's but the actor's, or a model's that had read someone else's."""
    declared, row = TABLES[table], session.get(TABLES[table].model, row_id)
    edits = [edit for edit in history(session, table, row_id) if not declared.is_generated(edit[1])]
    if edits and row and declared.is_foreign(actor, row):
        return True
    return any(
        (record.actor_id != actor.id or EXPOSED in record.reasons) and any(map(delta.now, declared.prose))
        for record, delta in edits
    )
