"""A change in words. Every receipt and preview is rendered here, from the rows and never by a model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.models import Tracked
from blogagent.services.changes.delta import Delta, model_of
from blogagent.services.site.settings import zone
from blogagent.services.times import show_time
from blogagent.text import counted, listed, plain, quoted

FIELD_NAMES = {
    "content": "text",
    "tag_ids": "tags",
    "author_id": "author",
    "coauthor_ids": "co-authors",
    "published_at": "date",
    "old_paths": "redirects",
    "cover_alt": "cover description",
    "email": "e-mail",
    "timezone": "time zone",
}
_IRREGULAR = {"Undo": "Undid", "Withdraw": "Withdrew", "Make": "Made", "Set": "Set", "Give": "Gave"}
_MOST_CLAUSES = 8
_ROWS = "\x00"  # where a clause names its rows; stored text cannot hold it
_ORDER = {"users": 0, "posts": 1}


def sentence(clauses: Sequence[str], *, done: bool) -> str:
    """Clauses are stored as orders ("Publish…"), and become past ("Published…") once applied."""

    def past(clause: str) -> str:
        verb, _, rest = clause.partition(" ")
        return f"{_IRREGULAR.get(verb, verb.removesuffix('e') + 'ed')} {rest}"

    return " ".join(f"{past(clause) if done else clause}." for clause in clauses)


def label(delta: Delta, row: Tracked | None = None) -> str:
    """Such as: post 3 “Hello”."""
    if delta.table == "site":
        return "the blog"
    if delta.table == "notes":
        return f"note {delta.id} {quoted(_value(delta, row, 'text'), limits.NOTE_CHARACTERS)}"
    kind, name = (_value(delta, row, "kind"), _value(delta, row, "title") or _value(delta, row, "name"))
    kind = kind or delta.table.removesuffix("s").replace("_", " ")
    return f"{kind} {delta.id} {quoted(name) if name else ''}".rstrip()


def _value(delta: Delta, row: Tracked | None, name: str) -> Any:
    return delta.was(name) or delta.now(name) or getattr(row, name, None)


class Namer:
    """Names for the ids and times in a change, also of rows that the change removes or only proposes."""

    def __init__(self, session: Session, deltas: Sequence[Delta]) -> None:
        self.session = session
        self._names = {(d.table, d.id): d.last("name") for d in deltas if d.table in ("users", "tags")}

    @cached_property
    def zone(self) -> ZoneInfo:
        return zone(self.session)

    def name(self, table: str, row_id: int) -> str:
        if not self._names.get((table, row_id)):
            row = self.session.get(model_of(table), row_id)
            self._names[table, row_id] = getattr(row, "name", f"{table[:-1]} {row_id}")
        return str(self._names[table, row_id])

    def time(self, value: str) -> str:
        return show_time(datetime.fromisoformat(value), self.zone)


def describe(session: Session, deltas: Sequence[Delta]) -> list[str]:
    """One clause for each kind of thing done, with its count and the first few rows."""
    namer = Namer(session, deltas)
    groups: dict[tuple[str, str], list[Delta]] = defaultdict(list)
    for delta in sorted(deltas, key=lambda delta: (_ORDER.get(delta.table, 2), delta.id)):
        for form in _forms(delta, namer):
            groups[form, _noun(delta)].append(delta)
    clauses = [_clause(form, noun, rows, namer) for (form, noun), rows in groups.items()]
    if len(clauses) > _MOST_CLAUSES:
        clauses[_MOST_CLAUSES - 1 :] = [f"Make {len(clauses) - _MOST_CLAUSES + 1:,} more kinds of edit"]
    return clauses


def _clause(form: str, noun: str, rows: list[Delta], namer: Namer) -> str:
    if rows[0].table == "research_plans":
        return _plan(rows[0])
    if len(rows) == 1 and rows[0].action != "create":
        return form.replace(_ROWS, label(rows[0]))
    names = [label(row) for row in rows[:5]]
    if rows[0].action == "create" and rows[0].table == "posts":
        authors = {row.now("author_id") for row in rows}
        form += f" by {plain(namer.name('users', authors.pop()))}" if len(authors) == 1 else ""
    return f"{form.replace(_ROWS, counted(len(rows), noun))}: {listed(names, len(rows))}"


def _plan(plan: Delta) -> str:
    """Nothing is clipped, since this is what the person lets out."""
    question, *queries = (
        quoted(text, limits.RESEARCH_CHARACTERS) for text in (plan.last("question"), *plan.last("queries"))
    )
    draft = " for a draft" if plan.last("draft") else ""
    return f"Allow web research{draft} on {question}, searching for {listed(queries)}"


def _noun(delta: Delta) -> str:
    if delta.table == "notes":
        return "personal note" if delta.last("user_id") else "blog-wide note"
    noun: str = delta.last("kind") or delta.table.removesuffix("s")
    if delta.action == "create" and delta.table == "posts":
        noun = f"{'scheduled' if is_scheduled(delta) else delta.now('status')} {noun}"
    return f"mock {noun}" if delta.last("mock") else noun


def _forms(delta: Delta, namer: Namer) -> Iterator[str]:
    if delta.action == "create":
        role = delta.now("role")
        yield f"Create {_ROWS}" + (f" as {role}" if role not in (None, "author") else "")
    elif delta.action == "delete":
        yield f"Delete {_ROWS}"
    else:
        told = {"trashed_from", "old_paths", "key", "source_key"}
        if delta.table == "posts":
            yield from _post_forms(delta, namer)
            told |= {"status", "published_at", "tag_ids", "author_id", "coauthor_ids"}
        elif delta.table != "site":
            told.add("slug")
        if delta.changed("suspended"):
            yield f"{'Suspend' if delta.now('suspended') else 'Reinstate'} {_ROWS}"
        untold = [name for name in delta.fields if name not in told and name != "suspended"]
        for name in untold:
            word = FIELD_NAMES.get(name, name)
            if name in ("title", "name", "slug", "role", "kind") or delta.table == "site":
                yield f"Change the {word} of {_ROWS} to {quoted(delta.now(name))}"
            else:
                yield f"Edit the {word} of {_ROWS}"


def _post_forms(post: Delta, namer: Namer) -> Iterator[str]:
    was, now = post.was("status"), post.now("status")
    if was != now and now == "trashed":
        yield f"Move {_ROWS} to the trash"
    elif was != now and was == "trashed":
        yield f"Restore {_ROWS} from the trash as {'scheduled' if is_scheduled(post) else now}"
    elif post.changed("status", "published_at") and is_scheduled(post):
        yield f"Schedule {_ROWS} for {namer.time(post.now('published_at'))}"
    elif was != now:
        yield {"published": f"Publish {_ROWS}", "private": f"Make {_ROWS} private"}.get(
            now, f"Withdraw {_ROWS} to draft"
        )
    elif post.changed("published_at"):
        date = post.now("published_at")
        yield f"Set the date of {_ROWS} to {namer.time(date) if date else 'none'}"
    if post.changed("author_id"):
        yield f"Give {_ROWS} to {plain(namer.name('users', post.now('author_id')))}"
    for field, table, noun in (("tag_ids", "tags", "tag"), ("coauthor_ids", "users", "co-author")):
        if post.changed(field):
            old, new = set(post.was(field)), set(post.now(field))
            yield from (
                f"Add the {noun} {quoted(namer.name(table, i))} to {_ROWS}" for i in sorted(new - old)
            )
            yield from (
                f"Remove the {noun} {quoted(namer.name(table, i))} from {_ROWS}" for i in sorted(old - new)
            )
    if post.fields == ["old_paths"]:
        yield f"Edit the redirects of {_ROWS}"


def is_scheduled(post: Delta) -> bool:
    return (
        post.now("status") == "published" and datetime.fromisoformat(post.now("published_at")) > clock.now()
    )
