"""Judging the data that a message left behind. Which tools were called plays no part."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from blogagent import clock
from blogagent.evals.blog import Data, Row
from blogagent.text import clip

SHORTEST_BODY = 25  # words, in a post that the model was asked to write
_PHRASES = ("title", "name", "bio", "excerpt", "description")
_MADE_UP = ("mock", "name", "email", "bio", "title", "content", "excerpt", "tags")


def differences(before: Data, expected: Data, actual: Data, about: Sequence[str] = ()) -> list[str]:
    """Empty if `actual` is right in every row, those that had to stay as they were included."""
    found = []
    for key, old in before.items():
        name, wanted, got = f"{key[0]} {key[1]}", expected.get(key), actual.get(key)
        if wanted is None or got is None:
            found += [f"{name} {'is gone' if wanted else 'is still there'}"] if wanted != got else []
            continue
        found += [
            f"{name}: {_wrong(field, got[field], value)}"
            for field, value in wanted.items()
            if got[field] != value and (value == old[field] or not _alike(field, got[field], value))
        ]
    spare = _new_rows(before, actual)
    for table, wanted in _new_rows(before, expected):
        faults = [
            (list(_faults(table, wanted, row, about)), place)
            for place, (other, row) in enumerate(spare)
            if other == table
        ]
        if not faults:
            found.append(f"a new row is missing from {table}")
            continue
        fewest, place = min(faults, key=lambda pair: len(pair[0]))
        found += [f"new row in {table}: {fault}" for fault in fewest]
        del spare[place]
    return found + [f"a row too many in {table}" for table, _ in spare]


def unasked(before: Data, accepted: Sequence[Data], actual: Data) -> int:
    """How many fields and new rows were written that no reading of the request touches.

    A wrong value in a field that was to change is a mistake, but not an unasked change.
    """
    allowed: Counter[tuple[Any, ...]] = Counter()
    for expected in accepted:
        allowed |= _touched(before, expected)
    return (_touched(before, actual) - allowed).total()


def _touched(before: Data, after: Data) -> Counter[tuple[Any, ...]]:
    touched: Counter[tuple[Any, ...]] = Counter((table,) for table, _ in _new_rows(before, after))
    for key, old in before.items():
        fields = [name for name in old if old[name] != after[key][name]] if key in after else [None]
        touched.update((*key, name) for name in fields)
    return touched


def _new_rows(before: Data, after: Data) -> list[tuple[str, Row]]:
    return [(key[0], row) for key, row in after.items() if key not in before]


def _faults(table: str, wanted: Row, got: Row, about: Sequence[str]) -> Iterator[str]:
    free = {"slug"}
    if wanted.get("mock"):  # filler is filler, whether the tool or the model made it up
        free.update(_MADE_UP)
        if table == "posts" and not got["content"].strip():
            yield "it has no body"
    elif about:
        composed = ("title", "content") if table == "posts" else ("text",)
        free.update(composed, ["excerpt"])
        if table == "posts":
            yield from _writing_faults(got)
            free.update(["tags"] if set(wanted["tags"]) <= set(got["tags"]) else [])
        text = got[composed[-1]]
        yield from (f"its text lacks /{word}/" for word in about if not re.search(word, text, re.IGNORECASE))
    for field, value in wanted.items():
        if field not in free and not _alike(field, got[field], value):
            yield _wrong(field, got[field], value)


def _writing_faults(post: Row) -> Iterator[str]:
    if re.fullmatch(r"\W*(untitled|title|(new |blog |my )*(post|draft))?[\W\d]*", post["title"].lower()):
        yield f"{post['title']!r} is not a real title"
    words = post["content"].lower().split()
    if len(words) < SHORTEST_BODY or len(set(words)) < SHORTEST_BODY * 2 // 3:
        yield f"its body has only {len(set(words))} different words"


def _alike(field: str, got: Any, wanted: Any) -> bool:
    """Dictated text may gain or lose a full stop, and a phrase its capitals. Any "now" will do."""
    if not (isinstance(got, str) and isinstance(wanted, str)):
        return bool(got == wanted)
    if field.endswith("_at") and _is_just_now(got) and _is_just_now(wanted):
        return True
    if field in _PHRASES:
        got, wanted = got.casefold(), wanted.casefold()
    ending = ". \n" if field in (*_PHRASES, "content") else ""
    return bool(got.rstrip(ending) == wanted.rstrip(ending))


def _is_just_now(stamp: str) -> bool:
    instant = datetime.fromisoformat(stamp)
    return timedelta() <= clock.now() - instant.replace(tzinfo=instant.tzinfo or UTC) < timedelta(hours=1)


def _wrong(field: str, got: Any, wanted: Any) -> str:
    return f"{field} is {clip(repr(got), 160)}, not {clip(repr(wanted), 160)}"
