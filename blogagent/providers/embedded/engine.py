"""Text completion on the embedded model."""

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
from dataclasses import dataclass, field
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

T = TypeVar("T")
CONTEXT_TOKENS = 8192


class Abandoned(Unavailable):
    """The caller gave up, or the engine was closed, before the work ended."""

    def __init__(self) -> None:
        super().__init__("The model was stopped before it had answered. Try again.")


@dataclass(frozen=True)
class Token:
    """A written token. Its probability is the model's own, before any grammar or temperature."""

    text: str
    probability: float
    rivals: Mapping[str, float] = field(default_factory=dict)  # the next likeliest


@dataclass(frozen=True)
class Completion:
    text: str
    prompt_tokens: int
    output_tokens: int
    cut_off: bool  # stopped by `max_tokens` or the end of the context
    tokens: tuple[Token, ...] = ()  # only with `with_tokens`


class Worker:
    """A thread that does work in order of arrival."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "embedded-model")

    async def run(self, work: Callable[[threading.Event], T]) -> T:
        """Run `work(cancel)`. Cancelling the task sets `cancel`."""
        cancel = threading.Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(work, cancel))
        finally:
            cancel.set()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


class Engine:
    """Blocking and thread-safe. Completions run one at a time, also across processes."""

    def __init__(
        self, model: Path, cache: Path, adapter: Path | None = None, context: int = CONTEXT_TOKENS
    ) -> None:
        files = [
            (file.resolve(), file.stat().st_size, file.stat().st_mtime_ns)
            for file in (model, adapter)
            if file
        ]
        # Named for the machine too: containers that share a cache do not share a loopback.
        identity = f"{files} {context} {version('xllamacpp')} {platform.node()}"
        run = cache / "run" / hashlib.sha256(identity.encode()).hexdigest()[:24]
        run.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._host = Host(model.resolve(), adapter, context, run)
        self._turn_lock = FileLock(run / "turn.lock")
        self._thread_lock = threading.Lock()
        self._closed = threading.Event()
        self._worker = Worker()
        self._client = httpx2.Client(
            timeout=LOCAL_TIMEOUT,
            trust_env=False,  # a proxy must never see the key or the prompts
            limits=httpx2.Limits(max_keepalive_connections=0),  # an idle one delays the holder's exit
        )
        atexit.register(self.close)
        try:
            with self._turn(None):
                _checked(self._client.get("/props"))
        except BaseException:
            self.close()
            raise

    def complete(
        self,
        prompt: str,
        *,
        grammar: str | Mapping[str, Any] | None = None,
        max_tokens: int = 256,
        temperature: float = 0,
        with_tokens: bool = False,
        sampling: Mapping[str, Any] | None = None,
        cancel: threading.Event | None = None,
    ) -> Completion:
        """Continue `prompt`, within a `grammar` (GBNF or a JSON schema) if one is given.

        What it shares with the start of the last prompt is not read again. `sampling` holds further
        llama.cpp options, such as `seed` or `repeat_penalty`.
        """
        options = {
            **({"json_schema": grammar} if isinstance(grammar, Mapping) else {"grammar": grammar or ""}),
            "n_predict": max_tokens,
            "temperature": temperature,
            "n_probs": 4 * with_tokens,
            **(sampling or {}),
        }
        with self._turn(cancel):
            events = self._generate(prompt, options, cancel)
        last, written = events[-1], (t for event in events for t in event.get("completion_probabilities", ()))
        return Completion(
            text="".join(event["content"] for event in events),
            prompt_tokens=last["tokens_evaluated"],
            output_tokens=last["tokens_predicted"],
            cut_off=last["stop_type"] == "limit",
            tokens=tuple(map(_token, written)),
        )

    def render(self, messages: Sequence[Mapping[str, str]]) -> str:
        """Lay out `{role, content}` messages with the model's own template, up to where it should write.

        A last message from the assistant is left open, to be continued.
        """
        defused = [{**message, "content": defuse(message["content"])} for message in messages]
        body = {"messages": defused, "chat_template_kwargs": {"enable_thinking": False}}  # it takes minutes
        with self._turn(None):
            return str(self._post("/apply-template", body)["prompt"])

    async def run(self, work: Callable[[threading.Event], T]) -> T:
        """On the engine's own thread, so that callers who wait hold none."""
        return await self._worker.run(work)

    def close(self) -> None:
        self._closed.set()
        atexit.unregister(self.close)
        self._worker.close()
        with self._thread_lock:
            self._client.close()
            self._host.close()

    @contextmanager
    def _turn(self, cancel: threading.Event | None) -> Iterator[None]:
        """Have the model to ourselves, and load it if its holder has gone."""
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

    def _generate(
        self, prompt: str, options: Mapping[str, Any], cancel: threading.Event | None
    ) -> list[dict[str, Any]]:
        # Streamed, because hanging up is the way to stop llama.cpp.
        body = {**options, "prompt": prompt, "stream": True, "return_progress": True}
        events = []
        with self._client.stream("POST", "/completion", json=body) as response:
            for line in _checked(response).iter_lines():
                self._check(cancel)
                if line.startswith("data: "):
                    event = json.loads(line.removeprefix("data: "))
                    if "error" in event:
                        raise _failure(event["error"])
                    events.append(event)
        if not events or not events[-1]["stop"]:
            raise ModelConnectionError("The embedded model stopped in the middle of a reply.")
        return events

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


def _token(told: Mapping[str, Any]) -> Token:
    likeliest = {each["token"]: math.exp(each["logprob"]) for each in told["top_logprobs"]}
    likeliest.pop(told["token"], None)
    return Token(told["token"], math.exp(told["logprob"]), likeliest)
