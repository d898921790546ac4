"""Writing stored deltas to the database: a preview that was approved, or the inverse of a change."""

from collections.abc import Callable, Sequence
from itertools import groupby

from sqlalchemy.exc import IntegrityError

from blogagent.models import Image, Post, Tracked
from blogagent.services.changes.capture import Recorder
from blogagent.services.changes.delta import Delta, decode, encode, model_of, same
from blogagent.services.changes.summary import FIELD_NAMES, label
from blogagent.services.rows import chunks, load
from blogagent.services.site.images import files_in_use
from blogagent.text import listed

# Given a delta and its row as it stands, why the delta cannot be written, if it cannot.
Check = Callable[[Delta, Tracked], str | None]


def unchanged_since(delta: Delta, row: Tracked) -> str | None:
    """For approval, any edit counts: a person must not publish a body that they did not see."""
    return None if row.version == delta.was("version") else "was edited after the preview"


def fields_untouched(delta: Delta, row: Tracked) -> str | None:
    """For undo, only later work that would be lost counts. Sets are undone member by member."""
    names = [name for name in delta.fields if delta.action == "delete" or name not in row.set_fields]
    if delta.action == "update" and all(encode(getattr(row, name)) == delta.now(name) for name in names):
        return None  # someone has already put it back
    moved = [name for name in names if not same(encode(getattr(row, name)), delta.was(name))]
    return f"has had its {listed([FIELD_NAMES.get(n, n) for n in moved])} changed since" if moved else None


def replay(recorder: Recorder, deltas: Sequence[Delta], check: Check) -> list[str]:
    """Write each delta that can be written, and say what stopped each of the others."""
    conflicts = []
    for _, group in groupby(sorted(deltas, key=_phase), key=_phase):
        for chunk in chunks(list(group)):
            conflicts += _write_all(recorder, chunk, check)
    return conflicts


def _phase(delta: Delta) -> tuple[int, str, str]:
    """Posts refer to the other tables, so those rows come before posts and go after them."""
    return 1 if delta.table == "posts" else 2 if delta.action == "delete" else 0, delta.table, delta.action


def _write_all(recorder: Recorder, deltas: Sequence[Delta], check: Check) -> list[str]:
    model = model_of(deltas[0].table)
    rows = {row.id: row for row in load(recorder.session, model, [delta.id for delta in deltas])}
    if model is Image and deltas[0].action == "delete":
        # Posts name images in their text, where no foreign key can guard them.
        shown = files_in_use(recorder.session)
        if used := [delta for delta in deltas if delta.was("file") in shown]:
            return [f"{label(delta)} is now shown in a post" for delta in used]
    try:
        with recorder.attempt():
            results = [(delta, _write(recorder, delta, rows.get(delta.id), check)) for delta in deltas]
    except IntegrityError:
        if len(deltas) > 1:  # find out which
            return [conflict for delta in deltas for conflict in _write_all(recorder, [delta], check)]
        clash = "would take an address, slug or name that is now in use, or needs a row that is gone"
        results = [(deltas[0], "is now in use by other posts" if deltas[0].after is None else clash)]
    return [f"{label(delta, rows.get(delta.id))} {why}" for delta, why in results if why]


def _write(recorder: Recorder, delta: Delta, row: Tracked | None, check: Check) -> str | None:
    if delta.action == "create":
        if row is not None:
            return "exists already"
        row = model_of(delta.table)(id=delta.id, version=delta.now("version") + 1)
        recorder.session.add(row)
    elif row is None:
        return "no longer exists"
    elif why := check(delta, row):
        return why
    elif delta.action == "delete":
        recorder.session.delete(row)
        return None
    for name in delta.fields:
        value = decode(delta.table, name, delta.now(name))
        if name in row.set_fields:
            old, new = set(delta.was(name) or ()), set(value)
            value = set(getattr(row, name)) - (old - new) | (new - old)
        setattr(row, name, value)
    if isinstance(row, Post):  # the restored author may have become a co-author since
        row.coauthor_ids = set(row.coauthor_ids) - {row.author_id}
    return None
