"""What the rest of the program knows about a model, wherever it runs."""

from dataclasses import dataclass
from typing import Literal

from langchain_core.language_models import BaseChatModel

from blogagent.schemas.pace import HOSTED, LOCAL, SMALL, Pace
from blogagent.settings import Settings

LOCAL_TIMEOUT = 900.0  # a CPU may need minutes to read a long conversation or write a post


def local_timeout(settings: Settings) -> float:
    return settings.model_timeout if "model_timeout" in settings.model_fields_set else LOCAL_TIMEOUT


@dataclass(frozen=True)
class Status:
    state: Literal["loading", "ready", "failed"]
    words: str
    progress: float | None = None  # from 0 to 1, while the current step can be measured


class Provider:
    """A chat model that needs no preparation. One is shared by every chat in the process."""

    small = False  # too small to run a tool loop of its own, so code fixes the steps of research
    local = False  # it is served by one machine, on which calls wait for each other
    parses = False  # its model's `bind_tools` takes `db`, `person` and `on_status`, and looks names up itself

    def __init__(
        self, name: str, model: BaseChatModel | None = None, *, timeout: float = 60, privacy: str = ""
    ) -> None:
        self.name = name  # KIND:MODEL
        self.kind = name.partition(":")[0]
        self.timeout = timeout  # seconds that one model call may take
        self._model = model
        self._privacy = privacy

    @property
    def pace(self) -> Pace:
        return SMALL if self.small else LOCAL if self.local else HOSTED

    def describe(self) -> str:
        """One sentence for start-up: which model, and whether data leaves the machine."""
        return (
            f"The model is {self.name}; {self._privacy}." if self._privacy else f"The model is {self.name}."
        )

    def start(self) -> None:
        """Begin any download or loading in the background, and return at once."""

    def status(self) -> Status:
        return Status("ready", "The model is ready.")

    async def ready(self) -> BaseChatModel:
        """Wait for the model. Raises `Unavailable` if it cannot be had; the next call tries again."""
        assert self._model is not None, "a provider that starts without a model overrides ready()"
        return self._model

    def close(self) -> None:
        """Stop loading, and free what the model holds."""
