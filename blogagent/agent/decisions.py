"""A person's answer to a preview. Code reads it, so no model stands between them and their approval."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from blogagent.db import Database
from blogagent.errors import BlogError
from blogagent.models import Message
from blogagent.services import changes
from blogagent.services.people.access import Actor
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


@dataclass(frozen=True)
class Decision:
    change_id: int
    approved: bool
    note: str | None = None

    def carry_out(self, db: Database, person: Actor) -> Result:
        try:
            if self.approved:
                change = changes.approve(db, person, self.change_id)
                text = receipt(change)
            else:
                change = changes.reject(db, person, self.change_id, self.note)
                text = (
                    f"Rejected change {change.id}{', with your note' if self.note else ''}. Nothing changed."
                )
        except BlogError as error:
            return Result(str(error), str(error), ok=False)
        return Result(text, text, change=change)


def read_decisions(message: str, history: Sequence[Message]) -> list[Decision]:
    """A bare yes or no answers the previews in the last answer, and no others."""
    if found := _NUMBERED.fullmatch(message.strip()):
        return [Decision(int(found[1] or found[2]), bool(found[1]), found[3])]
    approved = _BARE.get(" ".join(re.sub(r"[.!,]", " ", message.lower()).split()))
    if approved is None:
        return []
    previews = _last_previews(history)
    folded = {earlier for step in previews for earlier in (step["data"] or {}).get("replaces", ())}
    ids = dict.fromkeys(step["change_id"] for step in previews if step["change_id"] not in folded)
    return [Decision(change_id, approved) for change_id in ids]


def _last_previews(history: Sequence[Message]) -> list[dict[str, Any]]:
    """A job or a routine can answer at any moment, also while the person is typing their yes."""
    asked = {said.turn_id for said in history if said.role == "user"}
    previews: list[dict[str, Any]] = []
    for answer in (said for said in history if said.role == "assistant"):
        waiting = [step for step in answer.steps if step["waiting"]]
        if answer.turn_id in asked:
            previews = [] if answer.unread else waiting
        elif waiting and not (previews and answer.unread):
            previews = waiting
    return previews
