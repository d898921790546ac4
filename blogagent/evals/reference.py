"""What should come of a message, found by running the task's reference calls on a copy of the blog."""

from dataclasses import dataclass, replace
from uuid import uuid4

from sqlalchemy import select

from blogagent.db import Database
from blogagent.evals.blog import Data, copy_of, read_data
from blogagent.evals.tasks import Calls, Goal
from blogagent.models import Change, ChangeRow
from blogagent.services import changes
from blogagent.services.people.access import Actor
from blogagent.tools import TOOLS, Result

Previews = dict[int, frozenset[tuple[str, int | None, str | None]]]


@dataclass(frozen=True)
class Count:
    total: int
    groups: list[tuple[str, int]]
    label: str = ""  # the status or role asked about
    whole: int | None = None  # the total without that one condition


@dataclass(frozen=True)
class Reading:
    """One acceptable outcome."""

    data: Data
    previews: Previews
    count: Count | None


def readings(db: Database, actor: Actor, goal: Goal) -> list[Reading]:
    found = []
    for calls in (goal.calls, *goal.or_calls):
        with copy_of(db) as copy:
            perform(copy, actor, calls if goal.act in ("change", "wait") else [], approve=goal.act != "wait")
            count = _count(copy, actor, calls) if goal.act == "count" else None
            found.append(Reading(read_data(copy), previews(copy), count))
    return found


def perform(db: Database, actor: Actor, calls: Calls, *, approve: bool = True) -> list[Result]:
    agent, results = replace(actor, by_agent=True, turn_id=uuid4().hex), []
    for tool, arguments in calls:
        results.append(result := TOOLS[tool].run(db, agent, arguments))
        assert result.ok, f"the reference call of {tool} was refused: {result.text}"
        if approve and result.change and result.change.status == "pending":
            changes.approve(db, actor, result.change.id)
    return results


def previews(db: Database) -> Previews:
    """For each waiting change, its rows: the table, the id unless it is new, and a post's new status."""
    found: Previews = {}
    with db.read() as session:
        for row in session.scalars(select(ChangeRow).join(Change).where(Change.status == "pending")):
            status = (row.after or {}).get("status") if row.table_name == "posts" else None
            entry = (row.table_name, None if row.before is None else row.row_id, status)
            found[row.change_id] = found.get(row.change_id, frozenset()) | {entry}
    return found


def _count(db: Database, actor: Actor, calls: Calls) -> Count:
    [(tool, arguments)] = calls
    label = arguments.get("role" if tool == "count_users" else "status", "")
    wider = {name: value for name, value in arguments.items() if value != label}
    asked, whole = (result.data or {} for result in perform(db, actor, [(tool, arguments), (tool, wider)]))
    groups = [(group["keys"][0], group["count"]) for group in asked.get("groups", []) if group["count"]]
    return Count(asked["total"], groups, label, whole["total"])
