"""Which model answers, from the settings."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from blogagent.errors import Invalid
from blogagent.providers import remote
from blogagent.providers.base import Provider
from blogagent.providers.embedded.missing import EMBEDDED_LIBRARIES, NotInstalled
from blogagent.settings import Settings

ALIASES = {"google_genai": "gemini", "google": "gemini"}


def choose(settings: Settings) -> Provider:
    """The provider that the settings name. Uses no network: a model's client is built when it starts."""
    written = (settings.model or ("gemini" if settings.google_api_key else "embedded")).strip()
    kind, _, name = written.partition(":")
    kind, name = ALIASES.get(kind.lower(), kind.lower()), name.strip()
    if kind.startswith("gemini-") and not name:
        kind, name = "gemini", kind
    if kind == "embedded":
        if settings.model_url:
            raise Invalid(
                "BLOGAGENT_MODEL_URL is set, but the embedded model has no address. Name the model at that "
                "address, as BLOGAGENT_MODEL=openai:NAME or ollama:NAME, or remove the setting."
            )
        if missing := [library for library in EMBEDDED_LIBRARIES if find_spec(library) is None]:
            return NotInstalled(missing)
        from blogagent.providers.embedded.provider import EmbeddedProvider

        return EmbeddedProvider(name, settings)
    if kind not in remote.SERVICES:
        raise Invalid(
            f"BLOGAGENT_MODEL: {written!r} names no provider. Write PROVIDER:NAME, where PROVIDER is "
            f"{', '.join(remote.SERVICES)} or embedded; for example gemini:{remote.DEFAULT_GEMINI}."
        )
    if settings.model_url and not _is_web_address(settings.model_url):
        raise Invalid("BLOGAGENT_MODEL_URL must be a whole address, such as http://localhost:11434.")
    return remote.RemoteProvider(kind, name, settings)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
