"""The embedded model on a system for which its libraries have no wheels. All but chat still works."""

from langchain_core.language_models import BaseChatModel

from blogagent.errors import Unavailable
from blogagent.providers.base import Provider, Status
from blogagent.text import listed

EMBEDDED_LIBRARIES = ("xllamacpp",)  # pyproject.toml leaves it out on such systems


class NotInstalled(Provider):
    def __init__(self, libraries: list[str]) -> None:
        super().__init__("embedded")
        self._why = (
            f"There is no model: the embedded one needs {listed(libraries)}, which this installation lacks. "
            "Set GOOGLE_API_KEY to use Gemini. On a Mac, it needs macOS 13 or newer."
        )

    def describe(self) -> str:
        return self._why

    def status(self) -> Status:
        return Status("failed", self._why)

    async def ready(self) -> BaseChatModel:
        raise Unavailable(self._why)
