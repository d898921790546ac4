"""Bring the embedded models up in the background, while the rest of the server already works."""

import asyncio
import threading
from concurrent.futures import Future
from functools import partial

from langchain_core.language_models import BaseChatModel

from blogagent.encoders.hub import Repository
from blogagent.providers.base import Provider, Status, local_timeout
from blogagent.providers.embedded import weights
from blogagent.providers.embedded.chat import EmbeddedChatModel
from blogagent.providers.embedded.engine import Abandoned, Engine
from blogagent.providers.embedded.loading import Download, in_background
from blogagent.providers.embedded.parser import reader
from blogagent.settings import Settings


class EmbeddedProvider(Provider):
    """It is ready when the parser is. `name` chooses the writer, which is fetched next."""

    small = True
    parses = True

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(
            f"embedded:{name or weights.DEFAULT}",
            timeout=local_timeout(settings),
            privacy="it runs in this process, and no blog data leaves the machine",
        )
        adapted = partial(Engine, adapter=reader.ADAPTER, context=reader.CONTEXT_TOKENS)
        self._parser = Download(Repository(reader.training()["base"]), settings.model_folder, adapted)
        self._writer = Download(weights.parse(name), settings.model_folder)
        self._lock = threading.Lock()
        self._attempt: Future[BaseChatModel] | None = None
        self._closed = False

    def start(self) -> None:
        self._begin()

    def status(self) -> Status:
        return self._parser.status

    async def ready(self) -> BaseChatModel:
        if self._closed:
            raise Abandoned
        return await asyncio.wrap_future(self._begin())

    def close(self) -> None:
        self._closed = True
        self._parser.close()
        self._writer.close()

    def _begin(self) -> Future[BaseChatModel]:
        with self._lock:
            if self._attempt is None or (self._attempt.done() and self._attempt.exception()):
                self._attempt = in_background(self._load)
            return self._attempt

    def _load(self) -> BaseChatModel:
        model = EmbeddedChatModel(parser=self._parser.engine(), writer=self._writer)
        self._writer.start()
        return model
