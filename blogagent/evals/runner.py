"""Many runs in a row: resuming, pacing, and waiting out a provider's limits."""

import time
from asyncio import sleep
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.exceptions import ContextOverflowError, ModelInvalidRequestError

from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.evals import blog
from blogagent.evals.episode import play
from blogagent.evals.report import summarise
from blogagent.evals.results import Results, Run
from blogagent.evals.tasks import Task
from blogagent.providers import failures
from blogagent.providers.base import Provider

PAUSES = (15, 60, 120)  # seconds before each further try, unless the provider asks for longer


class _Outages(BaseCallbackHandler):
    """Notes the provider's own failures, which say nothing of how good the model is."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.latest: failures.ModelFailure | None = None

    def forget(self) -> None:
        self.latest = None

    def on_llm_error(self, error: BaseException, **_: Any) -> None:
        failure = failures.diagnose(error, self.provider.kind)
        is_models_fault = isinstance(error, ContextOverflowError | ModelInvalidRequestError)
        if failure and not isinstance(failure, failures.UnusableReply) and not is_models_fault:
            self.latest = failure


@dataclass
class Evaluation:
    provider: Provider
    mode: str
    out: Path
    per_minute: int | None = None
    on_run: Callable[[Run], None] = lambda _: None
    on_note: Callable[[str], None] = lambda _: None

    async def run(self, tasks: Sequence[Task], wordings: int = 3, *, fresh: bool = False) -> list[Run]:
        results = Results.read(self.out)
        kept = {run.key: run for run in results.runs}
        runs, to_do = [], []
        for task in tasks:
            for wording in range(1, wordings + 1):
                old = kept.get((self.provider.name, self.mode, task.id, wording))
                if old and old.digest == task.digest and not fresh:
                    runs.append(old)
                    self.on_run(old)
                else:
                    to_do.append((task, wording))
        if runs:
            self.on_note(f"Reusing {len(runs)} of the runs in {self.out}. To run them again, add --fresh.")

        def save() -> None:
            summary = {"model": self.provider.name, "mode": self.mode, **summarise(runs)}
            Results(summary=summary, runs=list(kept.values())).write(self.out)

        save()
        if not to_do:
            return runs
        outages = _Outages(self.provider)
        (await self.provider.ready()).callbacks = [outages]
        with (
            TemporaryDirectory(prefix="blogagent-eval-") as folder,
            closing(blog.build(Path(folder) / "blog.db")) as original,
        ):
            for task, wording in to_do:
                started = time.monotonic()
                runs.append(run := await self._play(original, task, wording, outages))
                kept[run.key] = run
                save()
                self.on_run(run)
                if self.per_minute and (task, wording) != to_do[-1]:
                    calls = sum(exchange.usage.model_calls for exchange in run.exchanges)
                    await sleep(started + calls * 60 / self.per_minute - time.monotonic())
        return runs

    async def _play(self, original: Database, task: Task, wording: int, outages: _Outages) -> Run:
        pauses = list(PAUSES)
        while True:
            outages.forget()
            run = await play(original, self.provider, task, wording, self.mode)
            if not outages.latest:
                return run
            words, wait = str(outages.latest), outages.latest.wait
            if not any(failure.endswith(words) for failure in run.failures):  # the turn's own retry worked
                return run
            if wait is None or not pauses:
                raise Unavailable(f"{words} The runs so far are in {self.out}, to be resumed.")
            pause = max(wait, pauses.pop(0))
            self.on_note(f"{words} Waiting {pause:.0f} s.")
            await sleep(pause)
