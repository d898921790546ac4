"""Fetching a model in the background, and loading it when it is wanted."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from blogagent.encoders.hub import Repository, place
from blogagent.errors import BlogError, Unavailable
from blogagent.providers.base import Status
from blogagent.providers.embedded import weights
from blogagent.providers.embedded.engine import Abandoned, Engine

log = logging.getLogger(__name__)

T = TypeVar("T")
_BUG = "The embedded model failed to start. The server's log has the cause."


class Download:
    """One model's file, and its engine. After a failure, the next caller tries again."""

    def __init__(
        self, source: Path | Repository, cache: Path, load: Callable[[Path, Path], Engine] = Engine
    ) -> None:
        self.status = Status("loading", "The model has not been loaded yet.")
        self._source, self._cache, self._load = source, cache, load
        self._lock, self._loading = threading.Lock(), threading.Lock()
        self._file: Future[Path] | None = None
        self._engine: Engine | None = None
        self._closed = False
        self._logged: tuple[str, int] | None = None

    def is_fetched(self) -> bool:
        return isinstance(self._source, Path) or place(self._source, self._cache).exists()

    def start(self) -> Future[Path]:
        with self._lock:
            if self._file is None or (self._file.done() and self._file.exception()):
                self.status = Status("loading", "Starting the model.")
                self._file = in_background(self._fetch)
            return self._file

    def engine(
        self,
        cancel: threading.Event | None = None,
        on_status: Callable[[str, float | None], object] = lambda *_: None,
    ) -> Engine:
        file = self.start()
        while not wait([file], timeout=1).done:
            if self._closed or (cancel and cancel.is_set()) or not threading.main_thread().is_alive():
                raise Abandoned
            on_status(self.status.words, self.status.progress)
        path = file.result()
        with self._loading:
            if self._engine is None:
                with self._explained():
                    self._report("Loading the model", None)
                    self._engine = self._load(path, self._cache)
                self.status = Status("ready", "The model is ready.")
                log.info(self.status.words)
        if self._closed:
            self._engine.close()
            raise Abandoned
        return self._engine

    def close(self) -> None:
        self._closed = True
        if self._engine:
            self._engine.close()

    def _fetch(self) -> Path:
        with self._explained():
            return weights.fetch(self._source, self._cache, self._report)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            words = str(error) if isinstance(error, BlogError) else _BUG
            if isinstance(error, OSError):
                words = (
                    f"The model could not be stored in {self._cache}: {error.strerror or error}. "
                    "Mend that, or set BLOGAGENT_MODEL_CACHE to another folder."
                )
            self.status = Status("failed", words)
            if not self._closed:
                log.error(words, exc_info=words == _BUG)
            raise Unavailable(words, retry_after=30) from error

    def _report(self, step: str, share: float | None) -> None:
        if self._closed:
            raise Abandoned
        self.status = Status("loading", f"{step}." if share is None else f"{step}: {share:.0%}.", share)
        mark = (step.partition("(")[0], int((share or 0) * 10))
        if mark != self._logged:
            self._logged = mark
            log.info(self.status.words)


def in_background(work: Callable[[], T]) -> Future[T]:
    """On a daemon thread, so that a stalled download never holds up an exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # so a waiter who leaves cancels only itself

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
