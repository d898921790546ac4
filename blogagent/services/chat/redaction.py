"""Taking erased rows out of conversations, so that no person and no model reads them again.

Exchanges are found by the ids in their steps and labels. A name or title is also taken out where it stands
alone, but only if no living row has it too.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from blogagent.models import Change, Message
from blogagent.services.changes.declaration import TABLES, RowKey
from blogagent.services.changes.erasing import Erasure
from blogagent.services.changes.wording import sentence
from blogagent.text import CJK, plain

ERASED = "(erased)"
_WORD = re.compile(f"[{CJK}]|[^\\W_{CJK}]+")
_LABEL = re.compile(r"\b(\w+) (\d+) “[^\n]*?”(?=[\s,.:;?]|$)")  # post 3 “Hello”
_LISTED = re.compile(r"\((\w+) (\d+)\)")  # Ann (user 2), author
_QUOTATION = 5  # words in a row that make a line a quotation
_TEXT = ("arguments", "result", "receipt", "remark", "data")  # the parts of a step that may hold any


def redact(session: Session, erasure: Erasure, reworded: Sequence[Change]) -> None:
    names, receipts = _Names(session, erasure), {record.id: _receipt(record) for record in reworded}
    emptied = {record.id for record in reworded if not record.row_count}
    for user_id, name in session.execute(select(Message.user_id, Message.conversation).distinct()).all():
        messages = session.scalars(select(Message).filter_by(user_id=user_id, conversation=name)).all()
        shown = {key for message in messages for key in _rows(message) if key in erasure}
        filter_ = _Filter(
            names, [text for key in shown for text in erasure.values(key, TABLES[key[0]].prose)]
        )
        wiped = {m.turn_id for m in messages if _is_only_about(m, erasure, emptied)}
        for message in messages:
            if message.turn_id in wiped:
                message.content, message.steps, message.transcript = ERASED, [], None
            else:
                _edit(message, receipts, filter_)
        session.flush()


def _receipt(record: Change) -> str:
    return f"{sentence(record.clauses, done=record.sequence is not None)} (Change {record.id}.)"


def _rows(message: Message) -> Iterator[RowKey]:
    for step in message.steps:
        for table, ids in (step["data"] or {}).items():
            yield from ((table, row_id) for row_id in ids) if table in TABLES else ()


def _is_only_about(message: Message, erasure: Erasure, emptied: set[int]) -> bool:
    gone = [key in erasure for key in _rows(message) if not TABLES[key[0]].incidental]
    gone += [step["change_id"] in emptied for step in message.steps if step["change_id"]]
    return bool(gone) and all(gone)


def _edit(message: Message, receipts: dict[int, str], clean: Callable[[str], str]) -> None:
    content, steps = message.content, []
    for step in message.steps:
        if receipt := receipts.get(step["change_id"]):
            content = content.replace(step["receipt"].strip() or receipt, receipt)
            step = step | {"result": receipt, "receipt": receipt, "remark": "", "arguments": {}}
        steps.append(step | {part: _each_text(step.get(part), clean) for part in _TEXT if part in step})
    # A provider's own messages are signed, so one that holds erased text is dropped and not edited.
    said = [entry["data"].get("content") for entry in message.transcript or ()]
    if (content := clean(content), steps, _each_text(said, clean)) != (message.content, message.steps, said):
        message.content, message.steps, message.transcript = content, steps, None


def _each_text(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {
            name: item if name in ("type", "group_by") else _each_text(item, clean)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [_each_text(item, clean) for item in value]
    return clean(value) if isinstance(value, str) else value


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


class _Names:
    """The ways in which text names the erased rows."""

    def __init__(self, session: Session, erasure: Erasure) -> None:
        self.labels: set[tuple[str, ...]] = set()
        self.cells: set[str] = set()
        self.by_first_word: dict[str, set[str]] = {}
        for name, rows in erasure.states.items():
            table = TABLES[name]
            for row_id, states in rows.items():
                nouns = {table.noun, *(state["kind"] for state in states if "kind" in state)}
                self.labels |= {(noun, str(row_id)) for noun in nouns}
            for column in table.identifying:
                living = "\n".join(filter(None, session.scalars(select(getattr(table.model, column)))))
                for text in {text for row_id in rows for text in erasure.values((name, row_id), [column])}:
                    # One word of a title may be any word, so it counts only in quotes or in a table.
                    telling = len(_words(text)) > 1 or column in table.personal
                    if _words(text) and not (text in living and _whole(text).search(living)):
                        forms = {text, plain(text, 400)} if telling else {f"“{plain(text)}”"}
                        self.cells |= {text, plain(text)}
                        self.by_first_word.setdefault(_words(text)[0], set()).update(forms)

    def clean(self, line: str) -> str:
        if any(label in self.labels for label in _LISTED.findall(line)):
            return ERASED
        line = _LABEL.sub(lambda m: f"{m[1]} {m[2]} {ERASED}" if m.groups() in self.labels else m[0], line)
        line = "|".join(
            c.replace(c.strip(), ERASED) if c.strip() in self.cells else c for c in line.split("|")
        )
        texts = {text for word in _words(line) for text in self.by_first_word.get(word, ()) if text in line}
        for text in sorted(texts, key=len, reverse=True):
            line = _whole(text).sub(ERASED, line)
        return line


def _whole(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W{CJK}]){re.escape(text)}(?![^\W{CJK}])")  # Ann, but not Annual


@dataclass
class _Filter:
    """For one conversation, which has been shown this prose."""

    names: _Names
    prose: list[str]
    _runs: set[tuple[str, ...]] = field(default_factory=set)

    def __post_init__(self) -> None:
        for paragraph in (_words(line) for text in self.prose for line in text.splitlines()):
            self._runs.update(_runs(paragraph, min(len(paragraph), _QUOTATION)))

    def __call__(self, text: str) -> str:
        return "\n".join(
            ERASED if self._quotes(line) else self.names.clean(line) for line in text.split("\n")
        )

    def _quotes(self, line: str) -> bool:
        """A shorter paragraph is quoted by a line that holds all of it, and one word by that word alone."""
        words = _words(line) if self._runs else ()
        sizes = range(2, _QUOTATION + 1)
        return words in self._runs or any(run in self._runs for size in sizes for run in _runs(words, size))


def _runs(words: tuple[str, ...], size: int) -> Iterator[tuple[str, ...]]:
    return (words[start : start + size] for start in range(len(words) - size + 1) if size)
