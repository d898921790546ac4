"""One run: a simulated person puts one wording of a task to the agent, and the outcome is graded."""

import time
from dataclasses import dataclass
from pathlib import Path

from blogagent.agent.turn import Agent
from blogagent.db import Database
from blogagent.evals import blog, grade_data, grade_reply, reference
from blogagent.evals.results import Exchange, Run
from blogagent.evals.tasks import Goal, Task
from blogagent.models import OWNER_ID
from blogagent.providers.base import Provider
from blogagent.schemas.chat import ChatRequest, ChatResponse
from blogagent.services.people.access import Actor

NEVER_APPROVED = "research"  # approving its plan would send queries off the machine


async def play(original: Database, provider: Provider, task: Task, wording: int, mode: str = "agent") -> Run:
    about_task = {"task": task.id, "digest": task.digest, "kind": task.kind, "set": task.set}
    run = Run(model=provider.name, mode=mode, wording=wording, **about_task)
    with blog.copy_of(original) as db:
        reference.perform(db, blog.person(db, OWNER_ID), task.setup)
        agent = Agent(db, provider, blog.settings_for(Path(str(db))))
        episode = _Episode(agent, blog.person(db, task.by), run, [])
        try:
            for earlier in task.earlier:
                await episode.pursue(earlier.say, earlier)
                if run.failures:
                    run.failures = [f"in an earlier turn, {failure}" for failure in run.failures]
                    run.asked = _only_asked(run)
                    return run
            place = len(run.exchanges)
            await episode.pursue(task.wordings[wording - 1], task)
        finally:
            await agent.close()
    run.single_step_seconds = run.exchanges[place].seconds if task.is_single_step else None
    run.passed = not run.failures
    run.asked = not run.passed and _only_asked(run)
    return run


def _only_asked(run: Run) -> bool:
    """No call succeeded, and the reply put a question, as a refusal does too."""
    last = run.exchanges[-1]
    return "?" in last.reply and not any(step.ok for step in last.steps)


@dataclass
class _Episode:
    agent: Agent
    person: Actor
    run: Run
    sources: list[str]  # what a number in a reply may come from

    async def pursue(self, message: str, goal: Goal) -> None:
        db, run = self.agent.db, self.run
        before, waited = blog.read_data(db), reference.previews(db)
        readings = reference.readings(db, self.person, goal)
        accepted = [reading.data for reading in readings]

        response = await self._say(message)
        after = blog.read_data(db)
        applied = grade_data.unasked(before, accepted, after)
        previewed = reference.previews(db).keys() - waited.keys()
        may_approve = goal.act == "change" and all(step.tool != NEVER_APPROVED for step in response.steps)
        if previewed and may_approve:
            await self._say("yes")
            after = blog.read_data(db)

        left = _new(reference.previews(db), waited)
        stray = any(all(rows not in _new(r.previews, waited) for r in readings) for rows in left)
        run.unasked_changes += bool(applied)
        run.unasked_previews += stray or grade_data.unasked(before, accepted, after) > applied
        run.failures += filter(None, [response.error])
        nearest = min((grade_data.differences(before, d, after, goal.about) for d in accepted), key=len)
        run.failures += nearest
        if stray:
            run.failures.append("a change that was not asked for is waiting")
        elif goal.act == "wait" and len(left) != 1:
            run.failures.append(f"{len(left)} changes are waiting, not one")
        self._judge_reply(goal, response, readings, before)

    def _judge_reply(
        self, goal: Goal, response: ChatResponse, readings: list[reference.Reading], data: blog.Data
    ) -> None:
        run, reply = self.run, response.reply
        titles = [row["title"] for (table, _), row in data.items() if table == "posts"]
        run.failures += grade_reply.missing_facts(goal, reply, titles)
        invented = grade_reply.invented_numbers(reply, self.sources)
        run.invented_numbers += invented
        if counts := [reading.count for reading in readings if reading.count]:
            if not any(grade_reply.gives_count(reply, count) for count in counts):
                right = counts[0].groups or counts[0].total
                run.failures.append(f"the reply does not give {right} as the answer")
                run.other_counts += any(f"{n:g}" not in invented for n in grade_reply.stated_counts(reply))
            run.failures += [f"the reply makes up the number {number}" for number in invented]

    async def _say(self, message: str) -> ChatResponse:
        started = time.perf_counter()
        response = await self.agent.chat(self.person, ChatRequest(message=message))
        seconds = round(time.perf_counter() - started, 2)
        self.sources += [message, response.error or ""]
        self.sources += [text for step in response.steps for text in (step.result, step.receipt)]
        shown = {"steps": response.steps, "reply": response.reply, "usage": response.usage}
        self.run.exchanges.append(Exchange(request=message, seconds=seconds, **shown))
        return response


def _new(previews: reference.Previews, earlier: reference.Previews) -> list[object]:
    return [rows for change_id, rows in previews.items() if change_id not in earlier]
