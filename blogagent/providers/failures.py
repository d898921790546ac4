"""Put a model's failures into words that say what happened and what to do.

A provider's own text is searched but never repeated: it can quote the key, or a whole HTML page.
"""

import random
import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass

from langchain_core import exceptions as lc
from langchain_core.messages import AIMessage

LONGEST_WAIT = 20  # seconds; past this a person would rather be told than kept waiting
CLIENTS = ("google.genai", "openai", "anthropic", "ollama")
WRAPPERS = ("langchain_google_genai", "langchain_openai", "langchain_anthropic", "langchain_ollama")
KEYS = {
    "google": "GOOGLE_API_KEY (keys are made at https://aistudio.google.com/apikey)",
    "openai": "OPENAI_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
}
STATUSES = {
    lc.ModelAuthenticationError: 401,
    lc.ModelPermissionDeniedError: 403,
    lc.ModelNotFoundError: 404,
    lc.ModelRateLimitError: 429,
    lc.ModelInvalidRequestError: 400,
    lc.ModelAPIError: 500,
}
BLOCKED = "The model's provider blocked the reply under its content rules. Reword the request."
DROPPED = "The connection to the model dropped before it had answered. Try again."
NOT_A_REPLY = (
    "The model's address answered with something other than a model's reply, such as a web page. "
    "Check BLOGAGENT_MODEL_URL, and any proxy or network sign-in page."
)
MALFORMED = "The model made a tool call that could not be read, so it was not run. Try again, or reword it."


@dataclass(frozen=True)
class Failure:
    words: str
    wait: float | None = None


def explain(error: BaseException) -> str | None:
    """What happened and what to do, or None if this is not a provider's failure."""
    failure = _diagnose(error)
    return failure.words if failure else None


def advised_wait(error: BaseException) -> float | None:
    """Seconds after which another try may work, however long, or None if waiting will not help."""
    failure = _diagnose(error)
    return failure.wait if failure else None


def retry_delay(error: BaseException) -> float | None:
    """Seconds to wait before one more try, or None if that would fail too."""
    failure = _diagnose(error)
    if failure is None or failure.wait is None or failure.wait > LONGEST_WAIT:
        return None
    return failure.wait + random.uniform(0, 0.5)  # chats that failed together should not return together


def explain_reply(message: AIMessage, *, may_be_empty: bool = False) -> str | None:
    """Why a reply that came without an error cannot be used, or None if it can."""
    metadata = message.response_metadata
    ending = metadata.get("finish_reason") or metadata.get("stop_reason") or metadata.get("done_reason")
    reasons = {str(ending).lower(), metadata.get("normalized_finish_reason")}
    if "recitation" in reasons:
        return "The model stopped because its reply was repeating published text. Ask for original wording."
    if "language" in reasons:
        return "The model does not support the language of this request. Try another language."
    if (
        reasons & {"refusal", "content_filter", "safety", "prohibited_content", "blocklist", "spii"}
        or (metadata.get("prompt_feedback") or {}).get("block_reason")
        or message.additional_kwargs.get("refusal")
    ):
        return BLOCKED
    if reasons & {"length", "max_tokens", "model_context_window_exceeded"}:
        return "The model's reply was cut off at its length limit. Ask for less at a time."
    if message.invalid_tool_calls or reasons & {"malformed_function_call", "unexpected_tool_call"}:
        return MALFORMED
    if not (may_be_empty or message.tool_calls or message.text.strip()):
        return "The model sent an empty reply. Try again, or reword the request."
    if not ending and metadata.get("model_provider") == "google_genai":  # its client lets this pass
        return DROPPED
    return None


def _diagnose(error: BaseException) -> Failure | None:
    if isinstance(error, ValueError) and str(error).startswith("No generation"):  # LangChain's, for no events
        return Failure(NOT_A_REPLY)
    chain = list(_causes(error))
    client = _client(chain)
    if client is None and not isinstance(error, lc.ModelError | TimeoutError):
        return None
    # By name, because the clients use two HTTP libraries and most of them are optional.
    kinds = {kind.__name__ for cause in chain for kind in type(cause).__mro__}
    text = " ".join(map(str, chain)).lower()
    status = _status(chain)

    if "ContextOverflowError" in kinds or (
        status in (400, 413) and re.search(r"context (length|size|window)|too (long|large)", text)
    ):
        return Failure(
            "The conversation is too long for the model. Send a shorter message, or start a new conversation."
        )
    if "ModelRefusalError" in kinds:
        return Failure(BLOCKED)
    if status and status >= 400:
        return _refusal(status, text, client, _asked_wait(chain, text))
    if kinds & {"ConnectError", "ConnectTimeout", "ProxyError"} or (
        client and type(error) is ConnectionError
    ):
        advice = "Start it with `ollama serve`" if client == "ollama" else "Check the network"
        return Failure(
            f"The model's server could not be reached. {advice}, and check BLOGAGENT_MODEL_URL.", 1
        )
    if kinds & {"TimeoutError", "TimeoutException", "ModelTimeoutError"}:
        return Failure("The model took too long to answer. Try again, or raise BLOGAGENT_MODEL_TIMEOUT.")
    if kinds & {"TransportError", "ClientError", "ModelConnectionError", "IncompleteStreamError"}:
        return Failure(DROPPED, 0.5)
    if "OutputParserException" in kinds:
        return Failure(MALFORMED, 0)
    if kinds & {"JSONDecodeError", "UnknownApiResponseError"} or re.search(
        r"no data received|unexpected response type|'str' object has no", text
    ):
        return Failure(NOT_A_REPLY)
    if kinds & {"APIError", "ResponseError", "ModelError"}:  # reported in the middle of a stream
        return Failure("The model's server failed while it was answering. Try again in a minute.", 1)
    return None


def _refusal(status: int, text: str, client: str | None, wait: float | None) -> Failure:
    key = KEYS.get(client or "", "the provider's key")
    if status == 401 or (status in (400, 403) and re.search(r"api[ _]key", text)):
        return Failure(f"The model's provider refused the key. Correct {key} and restart blogagent.")
    if status == 402 or re.search(r"insufficient_quota|credit balance|credits are depleted", text):
        return Failure("The account with the model's provider has no credit left. Add some, or change model.")
    if status == 429 and re.search(r"limit: 0\b", text):
        return Failure("This key has no quota for this model. Turn on billing, or change BLOGAGENT_MODEL.")
    if status == 429 and re.search(r"per[ _]?day", text):
        reset = "at midnight Pacific time" if client == "google" else "within a day"
        return Failure(
            f"The model's daily quota is spent. It resets {reset}. To go on now, turn on billing or change "
            "BLOGAGENT_MODEL (embedded needs no key)."
        )
    if status == 429:
        when = f"{max(round(wait), 1)} s" if wait is not None else "a minute"
        return Failure(
            f"The model's per-minute limit has been reached. Try again in {when}.",
            5 if wait is None else wait,
        )
    if "location is not supported" in text or "unsupported_country" in text:
        return Failure("The model's provider does not serve this region. Change BLOGAGENT_MODEL.")
    if status == 403:
        return Failure(f"The key may not use this model. Check BLOGAGENT_MODEL and the rights of {key}.")
    if status == 404:
        advice = "Fetch it with `ollama pull`, or check" if client == "ollama" else "It may be retired: check"
        return Failure(
            f"The provider has no such model. {advice} BLOGAGENT_MODEL (and BLOGAGENT_MODEL_URL, if set)."
        )
    if "does not support tools" in text:
        return Failure("This model cannot call tools. Set BLOGAGENT_MODEL to one that can.")
    if status >= 500 or status == 408:
        return Failure(
            f"The model's server is overloaded or failing (HTTP {status}). Try again in a minute.", wait or 1
        )
    return Failure(
        f"The model's provider rejected the request (HTTP {status}). Start a new conversation; if it happens "
        "there too, check that BLOGAGENT_MODEL names a chat model that can call tools."
    )


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if error.__cause__ is not None and error.__cause__ is not error:
        yield from _causes(error.__cause__)


def _client(chain: list[BaseException]) -> str | None:
    """Whose client the error came from or through: a network error from anywhere else is not ours."""
    modules = [type(cause).__module__ for cause in chain]
    for cause in chain:
        modules += [
            frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(cause.__traceback__)
        ]
    for client, wrapper in zip(CLIENTS, WRAPPERS, strict=True):
        if any(f"{module}.".startswith((f"{client}.", f"{wrapper}.")) for module in modules):
            return client.partition(".")[0]
    return None


def _status(chain: list[BaseException]) -> int | None:
    for cause in chain:
        for name in ("status_code", "code"):
            if isinstance(status := getattr(cause, name, None), int):
                return status
    if isinstance(chain[0], lc.ModelConnectionError | lc.ModelTimeoutError):
        return None
    return next((status for kind, status in STATUSES.items() if isinstance(chain[0], kind)), None)


def _asked_wait(chain: list[BaseException], text: str) -> float | None:
    """The wait that the provider asked for: Google's is in the body, the others' in a header."""
    if match := re.search(r"retrydelay\W+(\d+(?:\.\d+)?)s", text):
        return float(match[1])
    for cause in chain:
        header = getattr(getattr(cause, "response", None), "headers", {}).get("retry-after", "")
        if re.fullmatch(r"\d+(\.\d+)?", header):
            return float(header)
    return None
