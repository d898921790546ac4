"""Models behind an HTTP API. Each client's own retries are off: the agent decides when to try again."""

import asyncio
import ipaddress
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any, Final
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from blogagent.errors import Invalid
from blogagent.providers.base import Provider, local_timeout
from blogagent.settings import Settings

DEFAULT_GEMINI = "gemini-3.5-flash-lite"
# The default model would think at "minimal", at which Google warns that it drops tasks of several steps.
GEMINI_THINKING: Final = "medium"
# Ollama's default of 4,096 silently drops the person's message once the tools have filled it.
OLLAMA_CONTEXT_TOKENS = 32_768
# Left alone, the client asks for the model's maximum, which counts against the rate limit.
ANTHROPIC_OUTPUT_TOKENS = 16_000


def _gemini(name: str, url: str, key: SecretStr, timeout: float) -> BaseChatModel:
    with _absent("google.genai._gaos"):  # 30 MB for the Interactions API, which the wrapper can do without
        from blogagent.providers.gemini import Gemini

    return Gemini(
        model=name,
        api_key=key,
        base_url=url,
        timeout=timeout,
        thinking_level=GEMINI_THINKING if _has_thinking_levels(name) else None,
        max_retries=1,  # here it counts attempts
        vertexai=False,
        use_interactions_api=False,
    )


@contextmanager
def _absent(module: str) -> Iterator[None]:
    """Importing it fails within the block, unless it is loaded already."""
    loaded = sys.modules.setdefault(module, None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if loaded is None:
            del sys.modules[module]


def _has_thinking_levels(name: str) -> bool:
    """They came with Gemini 3. Older models, and Gemma, refuse a request that names one."""
    return bool(re.match(r"(models/)?gemini-(?![12]\.)", name))


def _ollama(name: str, url: str, key: SecretStr, timeout: float) -> BaseChatModel:
    from langchain_ollama import ChatOllama

    return ChatOllama(
        model=name, base_url=url, num_ctx=OLLAMA_CONTEXT_TOKENS, client_kwargs={"timeout": timeout}
    )


def _openai(name: str, url: str, key: SecretStr, timeout: float) -> BaseChatModel:
    from langchain_openai import ChatOpenAI

    # OpenAI's newer models take tools only through the Responses API, which few other servers have.
    # Unlike chat completions, it keeps every exchange unless it is told not to.
    api: dict[str, Any] = {"use_responses_api": True, "store": False} if _is_openai(url) else {}
    return ChatOpenAI(
        model=name, api_key=key, base_url=url, timeout=timeout, max_retries=0, stream_usage=True, **api
    )


def _is_openai(url: str) -> bool:
    """Its own address, or a regional one such as eu.api.openai.com."""
    return f".{urlsplit(url).hostname}".endswith(f".{urlsplit(SERVICES['openai'].url).hostname}")


def _anthropic(name: str, url: str, key: SecretStr, timeout: float) -> BaseChatModel:
    from langchain_anthropic import ChatAnthropic

    return ChatAnthropic(
        model=name,
        api_key=key,
        base_url=url,
        timeout=timeout,
        max_retries=0,
        max_tokens=ANTHROPIC_OUTPUT_TOKENS,
    )


@dataclass(frozen=True)
class Service:
    build: Callable[[str, str, SecretStr, float], BaseChatModel]
    package: str
    # Always passed to the client, so that no variable of its own sends data anywhere but where we say.
    url: str
    key: str | None


SERVICES = {
    "gemini": Service(
        _gemini, "langchain_google_genai", "https://generativelanguage.googleapis.com", "GOOGLE_API_KEY"
    ),
    "ollama": Service(_ollama, "langchain_ollama", "http://127.0.0.1:11434", None),
    "openai": Service(_openai, "langchain_openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Service(_anthropic, "langchain_anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
}


class RemoteProvider(Provider):
    def __init__(self, kind: str, name: str, settings: Settings) -> None:
        service = SERVICES[kind]
        name = name or (DEFAULT_GEMINI if kind == "gemini" else "")
        if not name:
            raise Invalid(f"BLOGAGENT_MODEL needs the model's name too, as {kind}:NAME.")
        if find_spec(service.package) is None:
            raise Invalid(
                f"{kind}:{name} needs the {kind} extra. In blogagent's folder and environment, run: "
                f"pip install '.[{kind}]'"
            )
        url = settings.model_url or service.url
        host = urlsplit(url).hostname or ""
        own_server = kind == "ollama" or (kind == "openai" and not _is_openai(url))
        key = _key(service.key, settings, required=not own_server)
        local = kind == "ollama" or (own_server and _is_loopback(host))
        timeout = local_timeout(settings) if local else settings.model_timeout
        if kind == "ollama" and name.endswith(("-cloud", ":cloud")):
            privacy = (
                "Ollama sends your messages and the blog data that it reads to its cloud, off this machine"
            )
        elif _is_loopback(host):
            privacy = (
                f"it is served at {host}, so no data leaves this machine unless that server passes it on"
            )
        else:
            privacy = f"your messages and the blog data that it reads leave this machine for {host}"
        super().__init__(f"{kind}:{name}", timeout=timeout, privacy=privacy)
        self.local = local
        self._build = partial(service.build, name, url, key, timeout)
        self._lock = threading.Lock()

    def start(self) -> None:
        threading.Thread(target=self._built).start()  # importing a client takes a second or two

    async def ready(self) -> BaseChatModel:
        return self._model or await asyncio.to_thread(self._built)

    def _built(self) -> BaseChatModel:
        with self._lock:
            self._model = self._model or self._build()
            return self._model


def _key(variable: str | None, settings: Settings, *, required: bool) -> SecretStr:
    secret: SecretStr | None = getattr(settings, variable.lower()) if variable else None
    key = secret.get_secret_value().strip() if secret else ""
    if required and not key:
        raise Invalid(
            f"This model needs a key: set {variable} in the environment or in .env. "
            "Or set BLOGAGENT_MODEL=embedded, which needs none."
        )
    if not (key.isascii() and key.isprintable()):
        raise Invalid(f"{variable} holds a character that no key has, such as a curly quote. Paste it again.")
    return SecretStr(key or "none")  # OpenAI's client insists on one, even for a server that does not


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
