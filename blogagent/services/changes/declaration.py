"""What the engine is told about a tracked table. Every default is the cautious one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Protocol
from zoneinfo import ZoneInfo

from sqlalchemy import Select
from sqlalchemy.orm import Session

from blogagent.models import Audience, Base, Change, Tracked
from blogagent.services.changes.delta import Delta, Values
from blogagent.services.people.access import Actor
from blogagent.services.rows import Writing
from blogagent.services.subjects import EVERYTHING
from blogagent.text import quoted

ROWS = "\x00"  # where a phrase names its rows; stored text cannot hold it
RowKey = tuple[str, int]  # a table and an id
States = Mapping[int, Sequence[Values]]  # by id, all that the table and the log hold of some rows


class Names(Protocol):
    """Words for the ids and times in a change."""

    now: datetime  # when the change happens, or happened

    @property
    def zone(self) -> ZoneInfo: ...

    def name(self, table: str, row_id: int) -> str: ...

    def time(self, value: str) -> str: ...


class Table:
    model: ClassVar[type[Tracked]]
    noun: ClassVar[str]

    # What is recorded

    context: ClassVar[
        tuple[str, ...]
    ] = ()  # fields, besides ids, that the rules below read even if unchanged
    hashed: ClassVar[tuple[str, ...]] = ()  # long text that a new row holds itself, so the log need not
    links: ClassVar[Mapping[str, str]] = {}  # fields that hold another table's id without a foreign key
    # Its rows exist for the sake of others. Undo and approval leave alone one that is still in use.
    incidental: ClassVar[bool] = False
    natural_key: ClassVar[str | None] = None  # two previews that each create a row with this value share one

    # Who may read and write

    def audience(self, delta: Delta) -> Audience:
        """Who sees the change in the log, besides the person who made it."""
        return "admins"

    def editable_ids(self, actor: Actor) -> Select[int] | None:
        """The rows whose changes someone below editor may see."""
        return None

    def hidden_from(self, actor: Actor, delta: Delta) -> tuple[str, ...]:
        return ()

    def authorize(self, actor: Actor, delta: Delta) -> None:
        """Raises `Forbidden`. Proposing, approving and undoing all come here."""
        actor.require("admin", f"change a {self.noun}")

    def needs_editor(self, actor: Actor, delta: Delta) -> bool:
        """Whether the write is not refused but submitted, for an editor to approve."""
        return False

    # What makes a model's write wait

    counted_in_turn: ClassVar[bool] = True  # towards the number of rows that one turn may edit unasked

    def is_public(self, session: Session, delta: Delta) -> bool:
        """Whether a page shows the difference. If so a model's write waits."""
        return True

    def subjects(self, delta: Delta) -> Iterable[str]:
        """What pages show of a public difference. Those that show any of it leave the cache."""
        return [EVERYTHING]

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield f"it {'removes' if delta.action == 'delete' else f'{delta.action}s'} a {self.noun}"

    def reasons_over_turn(self, so_far: Delta) -> Iterator[str]:
        """Given all that this turn has done to the row, as one delta."""
        yield from ()

    # What a preview shows

    public_fields: ClassVar[tuple[str, ...]] = ()  # text that readers get
    prose: ClassVar[tuple[str, ...]] = ()  # running text: compared word by word, and able to steer a model
    hidden: ClassVar[tuple[str, ...]] = ()  # left out of differences
    by_strangers: ClassVar[bool] = False  # anyone may write its text, so a preview shows all that it reveals
    shows_referred: ClassVar[bool] = True  # the rows that it refers to go public with it, as an author does

    def reveals(self, delta: Delta, at: datetime) -> bool:
        """Whether it brings the row's text before readers, or does so sooner."""
        return False

    def relies_on(self, delta: Delta) -> Iterable[str]:
        """Fields that it does not write, but whose change would give its preview another meaning."""
        return ()

    def public_text(self, values: Values) -> dict[str, str]:
        return {name: values[name] for name in self.public_fields if values.get(name)}

    def is_generated(self, delta: Delta) -> bool:
        """Whether code wrote its text, even if a model asked for it."""
        return False

    def is_foreign(self, actor: Actor, row: Any) -> bool:
        """Whether its prose counts as someone else's, whoever the log says wrote it."""
        return False

    # Wording

    name_field: ClassVar[str | None] = None
    field_names: ClassVar[Mapping[str, str]] = {}
    told_by_value: ClassVar[tuple[str, ...]] = ()  # short fields, whose new value the summary gives

    def field_name(self, field: str) -> str:
        return self.field_names.get(field) or field.removesuffix("_id").replace("_", " ")

    def label(self, delta: Delta) -> str:
        """Such as: post 3 “Hello”."""
        name = self.name_field and delta.first(self.name_field)
        return f"{self.noun} {delta.id} {quoted(name) if name else ''}".rstrip()

    def kind(self, delta: Delta, names: Names) -> str:
        """The noun under which it is counted with others."""
        return self.noun

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        """Orders, such as "Publish ROWS". Rows with the same phrase are told together."""
        if delta.action == "update":
            yield from self.edits(delta, [name for name in delta.fields if name not in self.hidden])
        else:
            yield f"{delta.action.capitalize()} {ROWS}"

    def edits(self, delta: Delta, fields: Iterable[str]) -> Iterator[str]:
        for name in fields:
            if name in self.told_by_value:
                yield f"Change the {self.field_name(name)} of {ROWS} to {quoted(str(delta.now(name)))}"
            else:
                yield f"Edit the {self.field_name(name)} of {ROWS}"

    def in_common(self, deltas: Sequence[Delta], names: Names) -> str:
        """What to add about rows that are told together."""
        return ""

    def shown_value(self, field: str, values: Values, names: Names) -> Any:
        return values.get(field)

    def page(self, row_id: int) -> str | None:
        """Where the console shows the row."""
        return None

    # Approval and undo

    final: ClassVar[bool] = False  # a change to it cannot be undone

    def in_use(self, session: Session, deltas: Sequence[Delta]) -> Mapping[int, str]:
        """By id, why some of these rows cannot be deleted, where no foreign key would say so."""
        return {}

    def undo_conflict(self, session: Session, actor: Actor, undone: Change, inverse: Delta) -> str | None:
        return None

    def undo_remark(self, deltas: Sequence[Delta]) -> str:
        """What an undo that writes these rows cannot bring back."""
        return ""

    def after_replay(self, session: Session, row: Any) -> None:
        """Mend what is left inconsistent when only some of a row's fields are written."""

    def on_approval(self, session: Session, preview: Change, deltas: Sequence[Delta]) -> None:
        """Adjust the approved rows for the time that they waited."""

    def after_review(self, session: Session, submission: Change, ids: Sequence[int]) -> None:
        """A submission of these rows has been made, approved or rejected."""

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        """Keep what is derived from these rows in step. What takes long is `put_off`."""

    def catch_up(self, session: Session) -> Writing | None:
        """The next slice of what was put off, worked out in a reading session. None when it is all done."""
        return None

    # Erasing

    outlives: ClassVar[tuple[str, ...]] = ()  # a row is erased with one that it refers to, except by these
    identifying: ClassVar[
        tuple[str, ...]
    ] = ()  # short values, taken out of conversations wherever they stand
    personal: ClassVar[tuple[str, ...]] = ()  # those of them that are taken out even if they are one word

    def erased_with(self, session: Session, states: States) -> Iterable[RowKey]:
        """Rows of other tables that must go too, though they do not refer to these."""
        return ()

    def forgotten_with(self, session: Session, states: States) -> Iterable[RowKey]:
        """Rows of other tables that stay, but whose past names these and so leaves the log."""
        return ()

    def after_erase(self, session: Session, states: States) -> None:
        """Clear what is kept of these rows outside the table and the log."""


TABLES: dict[str, Table] = {}


def declare(*tables: Table) -> None:
    """Called at start-up, which a tracked table with no declaration stops."""
    TABLES.update({table.model.__tablename__: table for table in tables})
    tracked = {m.class_.__tablename__ for m in Base.registry.mappers if issubclass(m.class_, Tracked)}
    if missing := [name for name in Base.metadata.tables if name in tracked and name not in TABLES]:
        raise RuntimeError(f"The tracked table {missing[0]} has no declaration")


def put_off(session: Session) -> None:
    """Has `catch_up` called once this transaction is committed. A server does that in the background."""
    session.info["put off"] = True


def by_table(deltas: Iterable[Delta]) -> Iterator[tuple[Table, list[Delta]]]:
    groups: dict[str, list[Delta]] = {}
    for delta in deltas:
        groups.setdefault(delta.table, []).append(delta)
    return ((TABLES[name], group) for name, group in groups.items())


def main_table(tables: Iterable[str]) -> str:
    """Given the table of each of a change's rows, the one that it is mainly about."""
    sizes = Counter(tables)
    return max(sizes, key=lambda table: (not TABLES[table].incidental, sizes[table]), default="")
