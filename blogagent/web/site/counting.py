"""Counting views as pages are served, and writing the counts in batches."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from zoneinfo import ZoneInfo

from crawlerdetect import CrawlerDetect  # type: ignore[import-untyped]
from starlette.types import Scope

from blogagent import clock, limits
from blogagent.db import Database
from blogagent.errors import InDoubt, Unavailable
from blogagent.services.readers.views import counts
from blogagent.services.readers.views.referrers import (
    DIRECT,
    OTHER_SITES,
    THIS_SITE,
    UNNAMED,
    is_host,
    site_of,
)

log = logging.getLogger(__name__)

BATCH_SECONDS = 3
_PREFETCH = frozenset([b"sec-purpose", b"purpose", b"x-purpose", b"x-moz"])
# Only so much of a header is read, which bounds what is remembered and the time that patterns take.
_HEADER_BYTES = 256
_crawlers = CrawlerDetect()


@dataclass(frozen=True)
class Counted:
    """All that counting a page takes. It is cached with the page, so a view costs no query."""

    post_id: int
    zone: ZoneInfo
    address: str  # the blog's


class ViewCounter:
    """Used only from the event loop, so it needs no lock."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting = Counter[counts.Key]()
        self._closing = asyncio.Event()
        self._writer = asyncio.create_task(self._keep_writing())

    def count(self, page: Counted, scope: Scope) -> None:
        headers = dict(scope["headers"])
        if (
            scope["method"] == "GET"
            and _PREFETCH.isdisjoint(headers)
            and headers.get(b"sec-fetch-dest", b"document") == b"document"
            and _is_browser(headers.get(b"user-agent", b"")[:_HEADER_BYTES])
        ):
            sent, host = headers.get(b"referer", b""), headers.get(b"host", b"")
            site = b"/".join(sent[:_HEADER_BYTES].split(b"/", 3)[:3])  # whose answer is remembered
            source = _source(site, host[:_HEADER_BYTES], page.address)
            self._add((page.post_id, clock.now().astimezone(page.zone).date(), source), 1)

    async def write(self, wait: float | None = None) -> None:
        """Counts that cannot be written stay for the next time."""
        batch, self._waiting = self._waiting, Counter()
        try:
            if batch:
                await asyncio.to_thread(self._store, batch, wait)
        except InDoubt:  # a second try might count them twice
            log.warning("%d views may not have been saved", batch.total())
        except Exception as error:
            log.warning(
                "%d views are not saved yet", batch.total(), exc_info=not isinstance(error, Unavailable)
            )
            for key, number in batch.items():
                self._add(key, number)

    async def close(self) -> None:
        self._closing.set()
        await self._writer
        await self.write()

    async def _keep_writing(self) -> None:
        while not self._closing.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), BATCH_SECONDS)
                return
            await self.write(wait=BATCH_SECONDS)

    def _add(self, key: counts.Key, number: int) -> None:
        if (
            len(self._waiting) >= limits.WAITING_VIEW_ROWS
            and key not in self._waiting
            and key[2] not in UNNAMED
        ):
            key = key[0], key[1], OTHER_SITES
        self._waiting[key] += number

    def _store(self, batch: Counter[counts.Key], wait: float | None) -> None:
        with self._db.write("views", wait) as session:
            counts.add(session, batch)


@lru_cache(2048)
def _is_browser(agent: bytes) -> bool:
    return bool(agent.strip()) and not _crawlers.is_crawler(agent.decode("latin-1"))


@lru_cache(2048)
def _source(sent: bytes, host: bytes, address: str) -> str:
    site = site_of(sent.decode("latin-1"))
    is_own = site and site in (site_of(f"http://{host.decode('latin-1')}"), site_of(address))
    return THIS_SITE if is_own else site if is_host(site) else DIRECT
