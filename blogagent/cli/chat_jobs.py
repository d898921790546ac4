"""Running the jobs that were asked for in the terminal chat, which may have no server to run them."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator
from datetime import datetime

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from blogagent.agent import following
from blogagent.agent.turn import Agent
from blogagent.errors import BlogError
from blogagent.jobs.run import Host
from blogagent.jobs.runner import Runner
from blogagent.schemas.chat import ChatResponse
from blogagent.schemas.jobs import JobOut
from blogagent.services.people.access import Actor
from blogagent.services.upkeep import jobs


async def answers(
    agent: Agent, person: Actor, conversation: str, since: datetime
) -> AsyncIterator[ChatResponse | JobOut]:
    """Also of those that an earlier command left unfinished. If a server takes one, it is followed there."""
    with agent.db.read() as session:
        asked = jobs.asked_for(session, person, conversation, since)
    if not asked:
        return
    host = Host(agent.db, agent.settings, agent.provider, asyncio.get_running_loop())
    runner = Runner(host, only=jobs.in_lanes(person, {job.kind for job in asked}))
    runner.wake()
    try:
        for job in asked:
            yield await _follow(agent, person, job)
    finally:
        await asyncio.to_thread(runner.close)


async def _follow(agent: Agent, person: Actor, job: JobOut) -> ChatResponse | JobOut:
    spinner, loop = Spinner("dots", Text(job.title, "dim")), asyncio.get_running_loop()

    def show(now: JobOut) -> bool:
        spinner.update(text=Text(f"{now.title}: {now.progress() or 'starting'}. Ctrl-C cancels it.", "dim"))
        return True

    def cancel() -> None:
        try:
            with agent.db.write() as session:
                jobs.cancel(session, person, job.id)
        except BlogError as error:
            print(error, file=sys.stderr)

    previous = signal.signal(
        signal.SIGINT, lambda *_: loop.call_soon_threadsafe(loop.run_in_executor, None, cancel)
    )
    try:
        with Live(spinner, console=Console(stderr=True), transient=True) as live:
            if not live.console.is_terminal:
                print(f"Running job {job.id}, “{job.title}”.", file=sys.stderr)
            return await following.follow(agent.db, person, job.id, show)
    finally:
        signal.signal(signal.SIGINT, previous)
