"""Model calls outside the turn's own loop."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel, ValidationError

from blogagent.errors import Unavailable

T = TypeVar("T", bound=BaseModel)


@dataclass(frozen=True)
class Asker:
    model: BaseChatModel
    small: bool  # it cannot run a tool loop, and reads slowly
    call: Callable[[Callable[[], Awaitable[Any]]], Awaitable[Any]]  # times, retries and meters one call

    async def typed(self, shape: type[T], rules: str, material: str) -> T:
        model = self.model.with_structured_output(shape)
        try:
            answer = await self.call(lambda: model.ainvoke([SystemMessage(rules), HumanMessage(material)]))
        except (OutputParserException, ValidationError):
            answer = None
        if not isinstance(answer, shape):
            raise Unavailable("The model's answer could not be read, so none of it was used. Ask again.")
        return answer
