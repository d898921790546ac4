"""How a job calls the model: as its owner, within their budget, and without giving up at a limit.

calls = JobCalls(run)  # a `ModelCalls`, so it goes wherever one does
title = run.step(lambda: run.wait_for(calls.text("Write a title.", post)))
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar

from blogagent.errors import RateLimited, TryLater
from blogagent.jobs.run import Run
from blogagent.providers.calls import ModelCalls, Retries
from blogagent.providers.failures import DailyQuota, ModelFailure, RateLimit, UnusableReply
from blogagent.schemas.chat import Usage
from blogagent.services.chat import metering, turns

T = TypeVar("T")
QUOTA_SECONDS = 15 * 60  # providers do not say when a day's quota returns, and asking is free
OUTAGE_SECONDS = (5, 30, 120)  # before each further try at a server that is failing
_LOOK_SECONDS = 0.25  # for a turn of chat
_CHAT_SECONDS = 1
_NO_WAITING = Retries(longest_wait=0)  # every wait happens here, where the job's progress can tell of it


class JobCalls(ModelCalls):
    """Its `usage` is only what has not been metered yet."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.provider, retries=_NO_WAITING)
        self.run = run

    def each(self, items: Sequence[T], work: Callable[[T], Coroutine[Any, Any, None]]) -> None:
        """As many at once as the model can take. It blocks, so call it inside a step."""
        left = iter(items)

        async def worker() -> None:
            for item in left:
                await work(item)

        async def together() -> None:
            workers = [asyncio.create_task(worker()) for _ in range(self.provider.pace.at_once)]
            try:
                await asyncio.gather(*workers)
            finally:
                for task in workers:
                    task.cancel()

        self.run.wait_for(together())

    async def _call(
        self,
        send: Callable[[], Awaitable[Any]],
        read: Callable[[Any], T],
        may_retry: Callable[[], bool] = lambda: True,
    ) -> T:
        pauses = iter(OUTAGE_SECONDS)
        while True:
            try:
                await asyncio.to_thread(self._check_owner)
                return await self._metered(super()._call(send, read, may_retry))
            except RateLimited as budget:
                await self._wait(str(budget), budget.retry_after)
            except DailyQuota as quota:
                await self._wait(str(quota), QUOTA_SECONDS)
            except RateLimit as limit:
                await self._wait("The model's per-minute limit has been reached.", max(1, limit.wait or 0))
            except ModelFailure as failure:
                if isinstance(failure, UnusableReply) or not failure.wait or not (pause := next(pauses, 0)):
                    raise
                await self._wait("The model's server is failing or cannot be reached.", pause)

    async def _send(self, send: Callable[[], Awaitable[Any]]) -> Any:
        """A local model serves one caller at a time, so a call is dropped for chat and made again later."""
        if self.provider.pace.at_once > 1:
            return await super()._send(send)
        while True:
            if await asyncio.to_thread(self._someone_chats):
                await self._wait("Chat goes first.", _CHAT_SECONDS)
                continue
            call = asyncio.create_task(super()._send(send))
            try:
                while not (await asyncio.wait([call], timeout=_LOOK_SECONDS))[0]:
                    if await asyncio.to_thread(self._someone_chats):
                        break
                else:
                    return call.result()
            finally:
                call.cancel()

    async def _metered(self, call: Awaitable[T]) -> T:
        try:
            return await call
        finally:
            used = self.usage.model_copy()
            self._count(used, -1)
            try:
                await asyncio.to_thread(self._meter, used)
            except TryLater:  # a busy database must not cost the reply, so the next call brings these along
                self._count(used, +1)

    def _count(self, used: Usage, sign: int) -> None:
        for name, value in used:
            setattr(self.usage, name, getattr(self.usage, name) + sign * value)

    def _meter(self, used: Usage) -> None:
        with self.run.write(f"job {self.run.id}") as session:
            metering.add(session, self.run.owner(session), self.run.turn_id, used)

    def _check_owner(self) -> None:
        with self.run.read() as session:
            metering.check_budget(session, self.run.owner(session), self.run.settings)

    def _someone_chats(self) -> bool:
        with self.run.read() as session:
            return turns.any_running(session)

    async def _wait(self, why: str, seconds: float) -> None:
        with self.run.waiting(why, seconds):
            await asyncio.sleep(seconds)
