"""The encoder behind search by meaning. Nothing is downloaded, imported or loaded until it is needed."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from blogagent.encoders import Vectors
from blogagent.errors import Invalid, Unavailable
from blogagent.settings import Settings
from blogagent.text import listed

# Stored vectors, and the thresholds in `services/posts/passages/`, hold for this model only.
REPOSITORY = "intfloat/e5-small-v2"
DIMENSIONS = 384
_LIBRARIES = ("onnx", "onnxruntime")  # pyproject.toml leaves them out where they have no wheels
_GRAPH, _WORDS = "8-bit.onnx", "tokenizer.json"
_RETRY_SECONDS = 60
_log = logging.getLogger(__name__)

Encode = Callable[[str], Vectors]


class SearchEncoder:
    def __init__(self, settings: Settings) -> None:
        self.off: str | None = None  # why this process will never have it
        if not settings.search_by_meaning:
            self.off = "BLOGAGENT_SEARCH_BY_MEANING is off."
        elif missing := [name for name in _LIBRARIES if not find_spec(name)]:
            self.off = f"This installation lacks {listed(missing)}."
        self.failure: str | None = None  # why the last try did not load it
        self._cache = settings.model_folder
        self._encode: Encode | None = None
        self._loading = threading.Lock()
        self._retry_at = 0.0

    def load(self, check: Callable[[], None] = lambda: None) -> Encode:
        """It may download for minutes. `check` is called meanwhile, and may raise to stop that."""
        with self._loading:
            if self._encode:
                return self._encode
            try:
                self._encode, self.failure = load(self._cache, check), None
                return self._encode
            except Unavailable as error:
                self.failure = str(error)
            except OSError as error:
                self.failure = f"The encoder could not be stored in BLOGAGENT_MODEL_CACHE: {error.strerror}."
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            _log.warning(self.failure)
            raise Invalid(self.failure)  # not Unavailable, on which a job would try for ever

    def at_hand(self) -> Encode | None:
        """For a request, which never waits for a download. A replica that lacks the files starts on them."""
        if not self._encode and time.monotonic() >= self._retry_at:
            if is_downloaded(self._cache):
                self._try()
            elif not self._loading.locked():
                threading.Thread(target=self._try, daemon=True).start()
        return self._encode

    def _try(self) -> None:
        with suppress(Invalid):
            self.load()


def as_question(text: str) -> str:
    """The model was trained with these two prefixes."""
    return f"query: {text}"


def as_passage(text: str) -> str:
    return f"passage: {text}"


def is_downloaded(cache: Path) -> bool:
    from blogagent.encoders import hub

    return all(hub.place(hub.Repository(REPOSITORY, file), cache).exists() for file in (_GRAPH, _WORDS))


def load(cache: Path, check: Callable[[], None]) -> Encode:
    from blogagent.encoders import hub
    from blogagent.encoders.sentences import SentenceEncoder

    def report(_step: str, _share: float | None) -> None:
        check()

    def download(work: Path, *names: str) -> list[Path]:
        _log.info("Downloading %s of %s, once", listed(names), REPOSITORY)
        source = hub.Repository(REPOSITORY)
        listing = hub.list_files(source)
        paths = hub.download(source, [listing[name] for name in names], work, report)
        return [paths[name] for name in names]

    def convert(work: Path) -> Path:
        from blogagent.encoders import bert

        checkpoint, config = download(work, "model.safetensors", "config.json")
        bert.convert(checkpoint, config, work / _GRAPH)
        return work / _GRAPH

    model = hub.fetch(hub.Repository(REPOSITORY, _GRAPH), cache, report, convert)
    words = hub.fetch(hub.Repository(REPOSITORY, _WORDS), cache, report, lambda at: download(at, _WORDS)[0])
    return SentenceEncoder(model, words).encode
