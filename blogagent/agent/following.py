"""Waiting for a job's answer, for those who have no screen on which it would turn up."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import timedelta

from blogagent import clock
from blogagent.db import Database
from blogagent.errors import Unavailable
from blogagent.schemas.chat import ChatResponse
from blogagent.schemas.jobs import JobOut
from blogagent.services.chat import reports, research_plans
from blogagent.services.people.access import Actor
from blogagent.services.upkeep import jobs

LONGEST_PAUSE = timedelta(minutes=3)  # a job that waits out a longer limit is left to it
REQUEST_SECONDS = 600
_LOOK_SECONDS = 0.2


async def follow(
    db: Database, person: Actor, job_id: int, go_on: Callable[[JobOut], bool]
) -> ChatResponse | JobOut:
    """Its answer, or the job as it stood when the wait was given up. `go_on` is shown its progress."""

    def look() -> JobOut:
        with db.read() as session:
            return jobs.get_job(session, person, job_id)

    def take() -> ChatResponse:
        with db.write(f"chat {person.id}") as session:
            return reports.take_answer(session, person, job_id)

    job = await asyncio.to_thread(look)
    while job.finished_at or (go_on(job) and not (job.run_at and job.run_at > clock.now() + LONGEST_PAUSE)):
        try:
            if job.finished_at:
                return await asyncio.to_thread(take)
            await asyncio.sleep(_LOOK_SECONDS)
            job = await asyncio.to_thread(look)
        except Unavailable:
            break
    return job


async def research_answers(
    db: Database, person: Actor, approved: Sequence[int], go_on: Callable[[JobOut], bool] = lambda _: True
) -> list[ChatResponse | JobOut]:
    """A program that approves research gets the findings from that request."""

    def find() -> list[int]:
        with db.read() as session:
            return research_plans.jobs_of(session, approved)

    loop = asyncio.get_running_loop()
    deadline = loop.time() + REQUEST_SECONDS
    return [
        await follow(db, person, job_id, lambda job: go_on(job) and loop.time() < deadline)
        for job_id in (await asyncio.to_thread(find) if approved else ())
    ]


def goes_on(job: JobOut) -> str:
    now = f" ({job.progress()})" if job.progress() else ""
    return f"Job {job.id}, “{job.title}”, has not ended yet{now}. It will answer in the conversation."
