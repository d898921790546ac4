"""Tools for the log. None approves: only a person does."""

from pydantic import Field

from blogagent.errors import Conflict
from blogagent.schemas.base import Id, Paging
from blogagent.schemas.changes import ChangeFilter, ChangeOut
from blogagent.services import changes
from blogagent.text import counted, listed, plain
from blogagent.tools.base import Arguments, Call, Result, Tool
from blogagent.tools.receipts import receipt


class Which(Arguments):
    change: Id | None = Field(None, description="Its number. Default: the whole last turn")


class LogFilter(Arguments):
    waiting: bool = Field(False, description="Only what awaits this person's approval")


def undo(call: Call, given: Which) -> Result:
    """Take back a change, creations included."""
    assert call.write
    ids = [given.change] if given.change else []
    if not ids:
        last = changes.last_turn(call.session, call.actor)
        if not (ids := [change.id for change in last if change.status == "applied"]):
            raise Conflict(
                f"That was only a preview, and changed nothing. To drop it, say “reject {last[0].id}”."
            )
    if conflicts := changes.undo(call.write, ids, skip_conflicts=True):
        call.write.wait_because("it can undo only part")
        return Result(
            f"Nothing is undone yet, because {listed(conflicts)}. The rest can be undone without that."
        )
    return Result()


def list_changes(call: Call, given: LogFilter) -> Result:
    """The latest changes, or what is waiting for approval."""
    wanted = ChangeFilter(waiting_for_me=given.waiting)
    page = changes.list_changes(call.session, call.actor, wanted, Paging(limit=10))
    heading = counted(page.total, "change") + (" waiting for you" if given.waiting else "")
    text = "\n".join(
        [f"{heading}, newest first:\n" if page.items else f"{heading}.", *map(_line, page.items)]
    )
    result = Result(text, data={"changes": [change.id for change in page.items], "total": page.total})
    if given.waiting and page.total == 1:
        result.change = changes.get_change(call.session, call.actor, page.items[0].id, rows=5)
        result.receipt = receipt(
            result.change, f"{heading}, from {plain(result.change.actor)}.", call.actor.channel
        )
    elif given.waiting:
        first = page.items and page.items[0].id
        result.receipt = text + (
            f"\n\nSay **approve {first}**, or **return {first}:** and a note." if first else ""
        )
    return result


def _line(change: ChangeOut) -> str:
    who = plain(change.actor) + (" through the agent" if change.by_agent else "")
    note = f" Note: {plain(change.note)}" if change.note else ""
    return f"- change {change.id}, {change.status}, by {who}: {change.summary[:400]}{note}"


TOOLS = [Tool(undo, writes=True, destructive=True), Tool(list_changes)]
