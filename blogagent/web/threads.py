"""Threads for requests, such that writes which wait for the lock never keep readers waiting."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from anyio.to_thread import current_default_thread_limiter

from blogagent.db import Database


def provide(db: Database) -> None:
    """Routes and pages share 40 threads. One that waits for the write lock does not count among them."""
    loop, limiter = asyncio.get_running_loop(), current_default_thread_limiter()
    # Chat turns have their own. The default is a few more than the cores.
    loop.set_default_executor(ThreadPoolExecutor(40))

    def add(number: int) -> None:
        limiter.total_tokens += number

    def resize(number: int) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(add, number)

    @contextmanager
    def with_a_spare() -> Iterator[None]:
        resize(1)
        try:
            yield
        finally:
            resize(-1)

    db.while_waiting = with_a_spare
