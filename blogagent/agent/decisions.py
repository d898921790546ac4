"""A person's answer to a preview. Code reads it, so no model stands between them and their approval."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from blogagent.db import Database
from blogagent.errors import Ambiguous, BlogError
from blogagent.models import Message
from blogagent.services import changes
from blogagent.services.people.access import Actor
from blogagent.text import listed
from blogagent.tools import Result
from blogagent.tools.receipts import receipt

_BARE = {
    **dict.fromkeys(["yes", "y", "yes please", "approve", "approve it"], True),
    **dict.fromkeys(["no", "n", "no thanks", "reject", "reject it", "cancel"], False),
}
_NUMBERED = re.compile(
    r"(?:approve (?:change )?#?([0-9]{1,15})[.!]?"
    r"|(?:reject|return) (?:change )?#?([0-9]{1,15})(?:[.!]|:(.{0,2000}))?)",
    re.IGNORECASE | re.DOTALL,
)
_ROW = r"(?:(?:post|page|row|number)s? )?#?[0-9]{1,15}"
_EXCEPT = re.compile(
    r"(?P<yes>.{1,40}?)[ ,.;:!]+(?:but |and )?(?:all )?"
    r"(?:except(?: for)?|skip|leave out|without|apart from|but|not) "
    rf"(?P<rows>{_ROW}(?:(?:,? (?:and |or |& )?|,){_ROW})*)(?:,? please)?[.!]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Decision:
    change_id: int
    approved: bool
    note: str | None = None
    skip: tuple[int, ...] = ()
    among: int = 1  # the previews that one message answers

    def carry_out(self, db: Database, person: Actor) -> Result:
        try:
            if self.skip and self.among > 1:
                raise Ambiguous(
                    f"Several previews wait. Name one: “approve {self.change_id} except {self.skip[0]}”."
                )
            if self.approved:
                change = changes.approve(db, person, self.change_id, self.skip)
                left_out = f"Left out: {listed([str(row) for row in self.skip], most=20)}." * bool(self.skip)
                text = receipt(change, left_out)
            else:
                change = changes.reject(db, person, self.change_id, self.note)
                text = (
                    f"Rejected change {change.id}{', with your note' if self.note else ''}. Nothing changed."
                )
        except BlogError as error:
            return Result(str(error), str(error), ok=False)
        return Result(text, text, change=change)


def read_decisions(message: str, history: Sequence[Message], still_open: Collection[int]) -> list[Decision]:
    """A bare yes or no answers the previews in the last answer, and no others."""
    if found := _EXCEPT.fullmatch(" ".join(message.split())):
        skip = tuple(dict.fromkeys(map(int, re.findall("[0-9]+", found["rows"]))))
        meant = [each for each in read_decisions(found["yes"], history, still_open) if each.approved]
        return [replace(each, skip=skip, among=len(meant)) for each in meant[:1]]
    if found := _NUMBERED.fullmatch(message.strip()):
        return [Decision(int(found[1] or found[2]), bool(found[1]), found[3])]
    approved = _BARE.get(" ".join(re.sub(r"[.!,]", " ", message.lower()).split()))
    if approved is None:
        return []
    previews = _last_previews(history, still_open)
    folded = {earlier for step in previews for earlier in (step["data"] or {}).get("replaces", ())}
    ids = dict.fromkeys(step["change_id"] for step in previews if step["change_id"] not in folded)
    return [Decision(change_id, approved) for change_id in ids]


def _last_previews(history: Sequence[Message], still_open: Collection[int]) -> list[dict[str, Any]]:
    """A job or a routine can answer at any moment, also while the person is typing their yes."""
    asked = {said.turn_id for said in history if said.role == "user"}
    previews: list[dict[str, Any]] = []
    is_open = False  # the yes has something earlier to answer
    for answer in (said for said in history if said.role == "assistant"):
        waiting = [step for step in answer.steps if step["waiting"]]
        if answer.steps and all(step["tool"] == "approve" and not step["ok"] for step in answer.steps):
            previews = [step for step in previews if step["change_id"] in still_open]  # to be said again
        elif answer.turn_id in asked:
            previews = [] if answer.unread else waiting
        elif waiting and not (is_open and answer.unread):
            previews = waiting
        else:
            continue
        is_open = any(step["change_id"] in still_open for step in previews) or answer.content.endswith("?")
    return previews
