"""Tools for the log. None approves: only a person does."""

from pydantic import Field

from blogagent.errors import Conflict, Invalid, NotFound
from blogagent.schemas.base import Id, Paging
from blogagent.schemas.changes import ChangeFilter, ChangeOut
from blogagent.services import changes
from blogagent.services.changes.policy import EXPOSED
from blogagent.services.posts import submissions
from blogagent.services.references import find_post
from blogagent.text import counted, listed, plain, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool
from blogagent.tools.receipts import receipt


class Which(Arguments):
    change: Id | None = Field(None, description="Its number. Default: the whole last turn")


class LogFilter(Arguments):
    waiting: bool = Field(False, description="Only what awaits this person's approval")


class Returning(Arguments):
    note: str = Field(max_length=2000)
    post: str | None = None
    change: Id | None = Field(None, description="Or the submission's number")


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


def return_submission(call: Call, given: Returning) -> Result:
    """Send a contributor's submitted post back to them with the person's note."""
    call.actor.require("editor", "return a submission")
    submission = _submission(call, given)
    if not (note := " ".join(given.note.split())):
        raise Invalid("The note is empty. Say what should change.")
    if call.actor.exposed:  # a note reaches someone else and cannot be undone, so it waits as a write would
        how = f"say **return {submission.id}:** and the note"
        how = how if call.actor.channel == "chat" else f"return change {submission.id} in the console"
        text = f"NOT returned yet, because {EXPOSED}. To send it, {how}: {quoted(note, 2000)}"
        return Result(text, text, {"changes": [submission.id]})
    returned = changes.reject(call.db, call.actor, submission.id, given.note)
    text = f"Returned change {returned.id} to {plain(returned.actor)}, with the note {quoted(note, 2000)}."
    return Result(text, text, change=returned, remark=text)


def _submission(call: Call, given: Returning) -> ChangeOut:
    if given.change:
        found = changes.get_change(call.session, call.actor, given.change, rows=1)
    elif given.post:
        post_id = find_post(call.session, call.actor, given.post)
        if not (latest := submissions.latest(call.session, call.actor, post_id)):
            raise NotFound(f"Post {post_id} has not been submitted.")
        found = latest
    else:
        raise Invalid("Which submission? Name its post, or its number.")
    if not found.submitted or found.status != "pending":
        raise Conflict(f"Change {found.id} is not a submission that waits for an editor.")
    return found


def _line(change: ChangeOut) -> str:
    who = plain(change.actor) + (" through the agent" if change.by_agent else "")
    note = f" Note: {plain(change.note)}" if change.note else ""
    return f"- change {change.id}, {change.status}, by {who}: {change.summary[:400]}{note}"


TOOLS = [
    Tool(undo, writes=True, destructive=True),
    Tool(list_changes),
    Tool(return_submission, side_effects=True, destructive=True),
]
