"""Put a model's failures into words that say what happened and what to do.

Errors are told apart by type and status. A provider's own text is searched only where those say too little,
and is never repeated: it can quote the key, or a whole HTML page.
"""

import re
from collections.abc import Iterator
from json import JSONDecodeError
from pkgutil import resolve_name

import httpx
import httpx2
from langchain_core import exceptions as lc
from pydantic import ValidationError

from blogagent.errors import Unavailable

KEYS = {
    "gemini": "GOOGLE_API_KEY (keys are made at https://aistudio.google.com/apikey)",
    "openai": "OPENAI_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
}
# What each client raises for an error that its server reports. Only the one in use is imported.
SERVER_ERRORS = {
    "gemini": "google.genai.errors:APIError",
    "openai": "openai:APIError",
    "anthropic": "anthropic:APIError",
    "ollama": "ollama:ResponseError",
}
STATUSES = {
    lc.ModelAuthenticationError: 401,
    lc.ModelPermissionDeniedError: 403,
    lc.ModelNotFoundError: 404,
    lc.ModelRateLimitError: 429,
    lc.ModelInvalidRequestError: 400,
    lc.ModelAPIError: 500,
}
# Ollama's client is built on httpx, and the others on httpx2.
_UNREACHED = (
    *(httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError),
    *(httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError),
)
_TIMED_OUT = (TimeoutError, lc.ModelTimeoutError, httpx.TimeoutException, httpx2.TimeoutException)
_DROPPED = (lc.ModelConnectionError, lc.IncompleteStreamError, httpx.TransportError, httpx2.TransportError)
# The clients have no type for an answer that is not theirs: they fail wherever they first trip over it.
_TRIPPED = re.compile(r"no generation|no data received|unexpected response type|'str' object has no")

BLOCKED = "The model's provider blocked the reply under its content rules. Reword the request."
CUT_OFF = "The model's reply was cut off at its length limit. Ask for less at a time."
DROPPED = "The connection to the model dropped before it had answered. Try again."
TOO_LONG = "The conversation is too long for the model. Send a shorter message, or start a new conversation."
UNREADABLE = "The model's answer could not be read, so none of it was used. Ask again."


class ModelFailure(Unavailable):
    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait  # seconds after which another try may work, or None if waiting will not help


class RateLimit(ModelFailure):
    """The limit for a minute, as opposed to a day."""


class DailyQuota(ModelFailure):
    """The limit for a day, which only a job waits out."""


class UnusableReply(ModelFailure):
    """The provider worked, and the model's answer is of no use."""


class Blocked(UnusableReply):
    """The provider's content rules refused the exchange, and would refuse it again."""


def diagnose(error: BaseException, kind: str) -> ModelFailure | None:
    """What an error from a call to a provider of this kind means, or None if it is a bug."""
    chain = list(_causes(error))
    text = " ".join(map(str, chain)).lower()

    def caused_by(*types: type[BaseException]) -> bool:
        return any(isinstance(cause, types) for cause in chain)

    if caused_by(lc.ContextOverflowError):
        return ModelFailure(TOO_LONG)
    if caused_by(lc.ModelRefusalError):
        return Blocked(BLOCKED)
    if kind == "openai" and caused_by(resolve_name("openai:LengthFinishReasonError")):  # for a typed answer
        return UnusableReply(CUT_OFF)
    if (status := _status(chain)) >= 400:
        return _refusal(status, text, kind, _asked_wait(chain))
    if caused_by(*_UNREACHED) or type(error) is ConnectionError:
        advice = "Start it with `ollama serve`" if kind == "ollama" else "Check the network"
        return ModelFailure(
            f"The model's server could not be reached. {advice}, and check BLOGAGENT_MODEL_URL.", 1
        )
    if caused_by(*_TIMED_OUT):
        return ModelFailure("The model took too long to answer. Try again, or raise BLOGAGENT_MODEL_TIMEOUT.")
    if caused_by(*_DROPPED):
        return ModelFailure(DROPPED, 0.5)
    if caused_by(lc.OutputParserException, ValidationError):
        return UnusableReply(UNREADABLE, 0)
    if caused_by(JSONDecodeError) or _TRIPPED.search(text):
        return ModelFailure(
            "The model's address answered with something other than a model's reply, such as a web page. "
            "Check BLOGAGENT_MODEL_URL, and any proxy or network sign-in page."
        )
    if caused_by(lc.ModelError) or (kind in SERVER_ERRORS and caused_by(resolve_name(SERVER_ERRORS[kind]))):
        return ModelFailure("The model's server failed while it was answering. Try again in a minute.", 1)
    return None


def _refusal(status: int, text: str, kind: str, wait: float | None) -> ModelFailure:
    key = KEYS.get(kind, "the provider's key")
    if status in (400, 413) and re.search(r"context (length|size|window)|too (long|large)", text):
        return ModelFailure(TOO_LONG)
    if status == 401 or (status in (400, 403) and re.search(r"api[ _]key", text)):
        return ModelFailure(f"The model's provider refused the key. Correct {key} and restart blogagent.")
    if status == 402 or re.search(r"insufficient_quota|credit balance|credits are depleted", text):
        return ModelFailure(
            "The account with the model's provider has no credit left. Add some, or change model."
        )
    if status == 429:
        return _over_quota(text, kind, wait)
    if "location is not supported" in text or "unsupported_country" in text:
        return ModelFailure("The model's provider does not serve this region. Change BLOGAGENT_MODEL.")
    if status == 403:
        return ModelFailure(f"The key may not use this model. Check BLOGAGENT_MODEL and the rights of {key}.")
    if status == 404:
        advice = "Fetch it with `ollama pull`, or check" if kind == "ollama" else "It may be retired: check"
        return ModelFailure(
            f"The provider has no such model. {advice} BLOGAGENT_MODEL (and BLOGAGENT_MODEL_URL, if set)."
        )
    if "does not support tools" in text:
        return ModelFailure("This model cannot call tools. Set BLOGAGENT_MODEL to one that can.")
    if status >= 500 or status == 408:
        return ModelFailure(
            f"The model's server is overloaded or failing (HTTP {status}). Try again in a minute.", wait or 1
        )
    return ModelFailure(
        f"The model's provider rejected the request (HTTP {status}). Start a new conversation; if it happens "
        "there too, check that BLOGAGENT_MODEL names a chat model that can call tools."
    )


def _over_quota(text: str, kind: str, wait: float | None) -> ModelFailure:
    if re.search(r"limit: 0\b", text):
        return ModelFailure(
            "This key has no quota for this model. Turn on billing, or change BLOGAGENT_MODEL."
        )
    if re.search(r"per[ _]?day", text):
        reset = "at midnight Pacific time" if kind == "gemini" else "within a day"
        return DailyQuota(
            f"The model's daily quota is spent. It resets {reset}. To go on now, turn on billing or change "
            "BLOGAGENT_MODEL (embedded needs no key)."
        )
    when = f"{max(round(wait), 1)} s" if wait is not None else "a minute"
    return RateLimit(
        f"The model's per-minute limit has been reached. Try again in {when}.", 5 if wait is None else wait
    )


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if error.__cause__ is not None and error.__cause__ is not error:
        yield from _causes(error.__cause__)


def _status(chain: list[BaseException]) -> int:
    """The HTTP status, or 0 if there was none."""
    for cause in chain:
        for name in ("status_code", "code"):
            if isinstance(status := getattr(cause, name, None), int):
                return status
    if isinstance(chain[0], lc.ModelConnectionError | lc.ModelTimeoutError):
        return 0
    return next((status for kind, status in STATUSES.items() if isinstance(chain[0], kind)), 0)


def _asked_wait(chain: list[BaseException]) -> float | None:
    """The wait that the provider asked for: Google's is in the body, the others' in a header."""
    for cause in chain:
        asked = [getattr(getattr(cause, "response", None), "headers", {}).get("retry-after")]
        match getattr(cause, "details", None):
            case {"error": {"details": [*details]}}:
                asked += [detail.get("retryDelay") for detail in details if isinstance(detail, dict)]
        for value in asked:
            if seconds := re.fullmatch(r"(\d+(?:\.\d+)?)s?", str(value)):
                return float(seconds[1])
    return None
