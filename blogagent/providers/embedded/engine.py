"""Text completion on the embedded model, with fixed prefixes read once and then kept on disk."""

import asyncio
import atexit
import hashlib
import json
import math
import platform
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import httpx2
from filelock import FileLock, Timeout
from langchain_core.exceptions import (
    ContextOverflowError,
    ModelAPIError,
    ModelConnectionError,
    ModelInvalidRequestError,
)

from blogagent.errors import Unavailable
from blogagent.providers.base import LOCAL_TIMEOUT
from blogagent.providers.embedded.host import Host
from blogagent.providers.embedded.prefixes import Prefixes

T = TypeVar("T")


class Abandoned(Unavailable):
    """The caller gave up, or the engine was closed, before the work ended."""

    def __init__(self) -> None:
        super().__init__("The model was stopped before it had answered. Try again.")


@dataclass(frozen=True)
class Token:
    """A written token. Probabilities are the model's own, before any grammar or temperature."""

    text: str
    probability: float
    top: dict[str, float]


@dataclass(frozen=True)
class Completion:
    text: str
    prompt_tokens: int  # with the prefix
    cached_tokens: int  # how many of those did not have to be read
    output_tokens: int
    cut_off: bool  # stopped by `max_tokens` or the end of the context
    tokens: tuple[Token, ...] = ()  # only with `top_probs`


class Engine:
    """Blocking and thread-safe. Completions run one at a time, also across processes."""

    def __init__(self, model: Path, cache: Path) -> None:
        model = model.resolve()
        stat = model.stat()
        self._identity = _digest(f"{model} {stat.st_size} {stat.st_mtime_ns} {version('xllamacpp')}")
        # Named for the machine too: containers that share a cache do not share a loopback.
        run = cache / "run" / _digest(f"{self._identity} {platform.node()}")
        run.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._prefixes = Prefixes(cache / "prefixes")
        self._host = Host(model, run, self._prefixes.folder)
        self._turn_lock = FileLock(run / "turn.lock")
        self._in_memory = run / "in-memory"  # names the prefix that the model's memory starts with
        self._thread_lock = threading.Lock()
        self._closed = threading.Event()
        self._worker = ThreadPoolExecutor(1, "embedded-model")
        self._client = httpx2.Client(
            timeout=LOCAL_TIMEOUT,
            trust_env=False,  # a proxy must never see the key or the prompts
            limits=httpx2.Limits(max_keepalive_connections=0),  # an idle one delays the holder's exit
        )
        atexit.register(self.close)
        try:
            with self._turn(None):
                properties = _checked(self._client.get("/props")).json()
        except BaseException:
            self.close()
            raise
        self.context_tokens: int = properties["default_generation_settings"]["n_ctx"]

    def complete(
        self,
        prompt: str,
        *,
        prefix: str = "",
        grammar: str | Mapping[str, Any] | None = None,
        max_tokens: int = 256,
        stop: Sequence[str] = (),
        temperature: float = 0,
        top_probs: int = 0,
        sampling: Mapping[str, Any] | None = None,
        on_text: Callable[[str], object] | None = None,
        cancel: threading.Event | None = None,
    ) -> Completion:
        """Continue `prefix + prompt`, within a `grammar` (GBNF or a JSON schema) if one is given.

        The prefix is tokenised apart and kept on disk, so it should be fixed text that ends at a natural
        break. `sampling` holds further llama.cpp options, such as `seed` or `repeat_penalty`.
        """
        options = {
            **({"json_schema": grammar} if isinstance(grammar, Mapping) else {"grammar": grammar or ""}),
            "n_predict": max_tokens,
            "stop": list(stop),
            "temperature": temperature,
            "n_probs": top_probs,
            **(sampling or {}),
        }
        with self._turn(cancel):
            known = self._tokenize(prefix, first=True)
            read = self._recall(prefix, known, cancel)
            events = self._generate(known + self._tokenize(prompt, first=False), options, cancel, on_text)
        last = events[-1]
        return Completion(
            text="".join(event["content"] for event in events),
            prompt_tokens=last["tokens_evaluated"],
            cached_tokens=max(last["timings"]["cache_n"] - read, 0),
            output_tokens=last["tokens_predicted"],
            cut_off=last["stop_type"] == "limit",
            tokens=tuple(_token(t) for event in events for t in event.get("completion_probabilities", ())),
        )

    def warm(self, prefix: str, *, cancel: threading.Event | None = None) -> None:
        """Read a prefix ahead of its first use. Costs nothing when it is already on disk."""
        if not self._prefixes.find(self._key(prefix)):
            with self._turn(cancel):
                self._recall(prefix, self._tokenize(prefix, first=True), cancel)

    def render(self, messages: Sequence[Mapping[str, str]]) -> str:
        """Lay out `{role, content}` messages with the model's own template, up to where it should write.

        A last message from the assistant is left open, to be continued.
        """
        defused = [{**message, "content": defuse(message["content"])} for message in messages]
        with self._turn(None):
            return str(self._post("/apply-template", {"messages": defused})["prompt"])

    async def run(self, work: Callable[[threading.Event], T]) -> T:
        """Run `work(cancel)` on the engine's own thread, in order of arrival.

        Waiting chats hold no thread, and cancelling the task sets `cancel`.
        """
        cancel = threading.Event()
        try:
            return await asyncio.wrap_future(self._worker.submit(work, cancel))
        finally:
            cancel.set()

    def close(self) -> None:
        self._closed.set()
        atexit.unregister(self.close)
        self._worker.shutdown(wait=False, cancel_futures=True)
        with self._thread_lock:
            self._client.close()
            self._host.close()

    @contextmanager
    def _turn(self, cancel: threading.Event | None) -> Iterator[None]:
        """Have the model to ourselves, so that nobody comes between a prefix and its prompt."""
        with self._thread_lock:
            while not self._turn_lock.is_locked:
                self._check(cancel)
                with suppress(Timeout):
                    self._turn_lock.acquire(timeout=0.2, poll_interval=0.01)
            try:
                url, key = self._host.address()
                self._client.base_url = httpx2.URL(url)
                self._client.headers["Authorization"] = f"Bearer {key}"
                yield
            except httpx2.TransportError as error:
                raise ModelConnectionError("The process that held the embedded model stopped.") from error
            finally:
                self._turn_lock.release()

    def _check(self, cancel: threading.Event | None) -> None:
        # Python waits for worker threads before it runs exit handlers, hence the look at the main thread.
        if self._closed.is_set() or (cancel and cancel.is_set()) or not threading.main_thread().is_alive():
            raise Abandoned

    def _recall(self, prefix: str, tokens: list[int], cancel: threading.Event | None) -> int:
        """Put the prefix in the model's memory, and return how many tokens had to be read for that."""
        key = self._key(prefix)
        # The port's key is new with each load, so a note left by an earlier holder never matches.
        note = _digest(f"{key} {self._client.headers['Authorization']}")
        if self._in_memory.exists() and self._in_memory.read_text() == note:
            return 0  # restoring would throw away whatever the last prompt shares with this one
        self._in_memory.unlink(missing_ok=True)
        if not prefix:
            return 0
        read = 0
        if (file := self._prefixes.find(key)) and self._slot("restore", file):
            file.touch()
        else:
            read = self._generate(tokens, {"n_predict": 0}, cancel)[-1]["timings"]["prompt_n"]
            self._prefixes.add(key, lambda draft: self._slot("save", draft))
        self._in_memory.write_text(note)
        return read

    def _slot(self, action: str, file: Path) -> bool:
        return self._client.post(f"/slots/0?action={action}", json={"filename": file.name}).is_success

    def _key(self, prefix: str) -> str:
        return _digest(self._identity + prefix)

    def _generate(
        self,
        tokens: list[int],
        options: Mapping[str, Any],
        cancel: threading.Event | None,
        on_text: Callable[[str], object] | None = None,
    ) -> list[dict[str, Any]]:
        # Streamed even when nobody listens: hanging up is the way to stop llama.cpp.
        body = {**options, "prompt": tokens, "stream": True, "return_progress": True}
        events = []
        with self._client.stream("POST", "/completion", json=body) as response:
            for line in _checked(response).iter_lines():
                self._check(cancel)
                if line.startswith("data: "):
                    event = json.loads(line.removeprefix("data: "))
                    if "error" in event:
                        raise _failure(event["error"])
                    events.append(event)
                    if on_text and event["content"]:
                        on_text(event["content"])
        if not events or not events[-1]["stop"]:
            raise ModelConnectionError("The embedded model stopped in the middle of a reply.")
        return events

    def _tokenize(self, text: str, *, first: bool) -> list[int]:
        return list(self._post("/tokenize", {"content": text, "add_special": first})["tokens"])

    def _post(self, path: str, body: Mapping[str, Any]) -> Any:
        return _checked(self._client.post(path, json=body)).json()


def defuse(text: str) -> str:
    """Keep text from being read as one of the template's control tokens, such as `<|im_end|>`."""
    return text.replace("<|", "< |")


def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_error:
        raise _failure(json.loads(response.read())["error"])
    return response


def _failure(error: Mapping[str, Any]) -> Exception:
    if error["type"] == "exceed_context_size_error":
        return ContextOverflowError(error["message"])
    return (ModelAPIError if error["code"] >= 500 else ModelInvalidRequestError)(error["message"])


def _token(entry: Mapping[str, Any]) -> Token:
    top = {other["token"]: math.exp(other["logprob"]) for other in reversed(entry["top_logprobs"])}
    return Token(entry["token"], math.exp(entry["logprob"]), dict(reversed(top.items())))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
