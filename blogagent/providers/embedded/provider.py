"""Bring the embedded model up in the background, while the rest of the server already works."""

import asyncio
import logging
import threading
from concurrent.futures import Future

from langchain_core.language_models import BaseChatModel

from blogagent.errors import BlogError, Unavailable
from blogagent.providers.base import Provider, Status, local_timeout
from blogagent.providers.embedded import weights
from blogagent.providers.embedded.chat import EmbeddedChatModel
from blogagent.providers.embedded.engine import Abandoned, Engine
from blogagent.providers.embedded.reading.encoder import Encoder
from blogagent.providers.embedded.reading.routing import Router
from blogagent.settings import Settings

log = logging.getLogger(__name__)

Attempt = Future[BaseChatModel | str]  # the model, or why there is none


class EmbeddedProvider(Provider):
    small = True
    needs_vocabulary = True

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(
            f"embedded:{name or weights.DEFAULT}",
            timeout=local_timeout(settings),
            privacy="it runs in this process, and no blog data leaves the machine",
        )
        self._source = weights.parse(name)
        self._cache = settings.model_folder
        self._status = Status("loading", "The model has not been loaded yet.")
        self._lock = threading.Lock()
        self._attempt: Attempt | None = None
        self._engine: Engine | None = None
        self._closed = False
        self._logged: tuple[str, int] | None = None

    def start(self) -> None:
        self._begin()

    def status(self) -> Status:
        return self._status

    async def ready(self) -> BaseChatModel:
        model = await asyncio.wrap_future(self._begin())
        if self._closed:
            raise Abandoned
        if isinstance(model, str):
            raise Unavailable(model, retry_after=30)
        return model

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._engine:
            self._engine.close()

    def _begin(self) -> Attempt:
        with self._lock:
            if self._attempt is None or (self._attempt.done() and self._status.state == "failed"):
                self._status = Status("loading", "Starting the model.")
                self._attempt = Future()
                self._attempt.set_running_or_notify_cancel()  # so a waiter who leaves cancels only itself
                # A daemon, so that a stalled download never holds up an exit.
                threading.Thread(target=self._load, args=(self._attempt,), daemon=True).start()
            return self._attempt

    def _load(self, attempt: Attempt) -> None:
        model, failure = None, "The embedded model failed to start. The server's log has the cause."
        try:
            path = weights.fetch(self._source, self._cache, self._report)
            encoder = Encoder(self._cache, self._report)
            self._report("Loading the model", None)
            router = Router(encoder, self._cache)
            self._engine = Engine(path, self._cache)
            if self._closed:
                self._engine.close()
                raise Abandoned
            model = EmbeddedChatModel(engine=self._engine, router=router)
        except BlogError as error:
            failure = str(error)
        except OSError as error:
            failure = (
                f"The model could not be stored in {self._cache}: {error.strerror or error}. "
                "Mend that, or set BLOGAGENT_MODEL_CACHE to another folder."
            )
        finally:  # also after a bug, which goes on to the thread's own report
            status = Status("ready", "The model is ready.") if model else Status("failed", failure)
            if not self._closed:
                log.log(logging.INFO if model else logging.ERROR, status.words)
            with self._lock:
                self._status = status
                attempt.set_result(model or failure)

    def _report(self, step: str, share: float | None) -> None:
        if self._closed:
            raise Abandoned
        self._status = Status("loading", f"{step}." if share is None else f"{step}: {share:.0%}.", share)
        mark = (step.partition("(")[0], int((share or 0) * 10))
        if mark != self._logged:
            self._logged = mark
            log.info(self._status.words)
