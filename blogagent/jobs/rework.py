"""The job that has a model work on each selected post, and ends in one preview.

A call sees one post and has no tools, so a post can steer nothing but its own result.
"""

import asyncio
from collections.abc import Sequence

from blogagent.errors import Invalid, TooLarge
from blogagent.jobs.model_calls import JobCalls
from blogagent.jobs.run import Run
from blogagent.providers.failures import ModelFailure, UnusableReply
from blogagent.services.changes import Write, written_by_others
from blogagent.services.chat import reports
from blogagent.services.posts.rework import planning
from blogagent.services.posts.rework.checks import Unfit
from blogagent.services.posts.rework.results import Outcome, Work
from blogagent.services.posts.rework.task import Piece
from blogagent.services.rows import chunks
from blogagent.tools.receipts import differences
from blogagent.transfer.records import storable

_ROUNDS = 25  # of calls in one step. Each answer is kept as it comes, so a step's size risks nothing.
_FAILURES = 3  # of the model itself, in a row, after which the job ends with what it has


def rework(run: Run) -> None:
    job, stopped = _Reworking(run), False
    run.total = len(job.marks)
    for batch in chunks(list(job.marks), _ROUNDS * run.provider.pace.at_once):
        before = run.done
        if stopped := run.step(job.work_on, batch):
            break
        run.done = before + len(batch)
    run.step(job.finish, stopped)


class _Reworking:
    def __init__(self, run: Run) -> None:
        self.run, self.calls = run, JobCalls(run)
        self.marks: dict[int, str] = dict(zip(run.arguments["posts"], run.arguments["marks"], strict=True))
        self.failures, self.stopped = 0, False

    def work_on(self, post_ids: Sequence[int]) -> bool:
        """Returns whether the model has stopped working."""
        work = self._work()

        async def one(post_id: int) -> None:
            if self.stopped:
                return
            for piece in await asyncio.to_thread(self._left, work, post_id):
                text, failed = await self._answer(work, piece)
                await asyncio.to_thread(self._keep, work, post_id, piece, text, failed)
                if failed:
                    break
            self.run.done = min(self.run.done + 1, self.run.total)

        self.calls.each(post_ids, one)
        return self.stopped

    def finish(self, stopped: bool) -> None:
        work = self._work()
        with self.run.read() as session:
            results = work.gather(session, owner := self.run.owner(session))
            exposed = any(written_by_others(session, owner, "posts", post_id) for post_id in results)
        outcome = Outcome(skipped=set())

        def propose(write: Write) -> str:
            nonlocal outcome
            outcome = work.propose(write, results)
            return f"{outcome.report()}\n\n{work.task.caution}".strip()

        while True:
            try:
                preview = self.run.change(propose, by_model=True, exposed=exposed).preview
                break
            except TooLarge:
                last = outcome.changed[len(outcome.changed) * 3 // 4 :]
                results |= dict.fromkeys(last, Unfit("one preview cannot show that much more"))
        if preview:
            with self.run.write() as session:
                reports.tell_preview(session, self.run.id, preview.id, differences(preview))
        if stopped and not outcome.changed:
            raise Invalid(self.run.report)

    async def _answer(self, work: Work, piece: Piece) -> tuple[str, bool]:
        """The checked text, or why there is none."""
        (rules, material), problem = work.task.prompt(piece), ""
        # The embedded model would only give the same answer again.
        for _ in range(1 if self.run.provider.small else 2):
            again = problem and f"\n\nYour last answer was refused because {problem}."
            try:
                reply = await self.calls.text(rules + again, material)
                self.failures = 0
                return await asyncio.to_thread(work.task.accept, piece, storable(reply)), False
            except Unfit as unfit:
                problem = str(unfit)
            except ModelFailure as failure:
                self.failures += not isinstance(failure, UnusableReply)
                self.stopped |= self.failures >= _FAILURES
                return str(failure), True
        return problem, True

    def _work(self) -> Work:
        with self.run.read() as session:
            owner = self.run.owner(session)
            task = planning.task_for(session, owner, self.run.arguments, self.run.provider.pace)
        return Work(self.run.id, task, self.marks)

    def _left(self, work: Work, post_id: int) -> list[Piece]:
        with self.run.read() as session:
            return work.left(session, self.run.owner(session), post_id)

    def _keep(self, work: Work, post_id: int, piece: Piece, text: str, failed: bool) -> None:
        with self.run.write() as session:
            work.keep(session, post_id, piece, text, failed=failed)
