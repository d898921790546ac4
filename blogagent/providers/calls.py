"""The one way to call a model: with a timeout, a span, a count of tokens, a check of the reply and retries.

Chat, research and anything else that needs a model each make a `ModelCalls`. It needs no turn:

    calls = ModelCalls(provider, retries=BACKGROUND)
    title = await calls.text("Write a title for this post.", post)
    calls.usage.output_tokens
"""

import random
from asyncio import sleep, wait_for
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from pydantic import BaseModel

from blogagent import traces
from blogagent.providers import failures, replies
from blogagent.providers.base import Provider
from blogagent.providers.failures import ModelFailure, RateLimit
from blogagent.schemas.chat import Usage

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
ModelHandler = Callable[[ModelRequest[Any]], Awaitable[ModelResponse]]


@dataclass(frozen=True)
class Retries:
    """A failure that may pass is tried once more. A per-minute limit can be given more tries."""

    longest_wait: float  # seconds
    rate_limit_pauses: tuple[float, ...] = (0,)  # the least wait before each further try

    def delay(self, failure: ModelFailure, retried: int) -> float | None:
        """Seconds to wait before the next try, or None to give up."""
        pauses = self.rate_limit_pauses if isinstance(failure, RateLimit) else (0,)
        if failure.wait is None or failure.wait > self.longest_wait or retried >= len(pauses):
            return None
        # Calls that failed together should not return together.
        return max(failure.wait, pauses[retried]) + random.uniform(0, 0.5)


INTERACTIVE = Retries(longest_wait=20)  # past this a person would rather be told than kept waiting
BACKGROUND = Retries(longest_wait=120, rate_limit_pauses=(0, 20, 60))  # giving up would lose work


@dataclass(frozen=True)
class ModelCalls:
    """Each method raises `ModelFailure`, in words for a person, if no usable reply comes."""

    provider: Provider
    usage: Usage = field(default_factory=Usage)
    retries: Retries = INTERACTIVE

    async def text(self, rules: str, material: str) -> str:
        model = await self.provider.ready()
        messages = [SystemMessage(rules), HumanMessage(material)]

        def read(reply: AIMessage) -> str:
            self._accept(reply)
            return str(reply.text)

        return await self._call(lambda: model.ainvoke(messages), read)

    async def typed(self, shape: type[Shape], rules: str, material: str) -> Shape:
        model = (await self.provider.ready()).with_structured_output(shape, include_raw=True)
        messages = [SystemMessage(rules), HumanMessage(material)]

        def read(answer: Any) -> Shape:
            self._accept(answer["raw"])
            if not isinstance(parsed := answer["parsed"], shape):
                raise failures.UnusableReply(failures.UNREADABLE, wait=0)
            return parsed

        return await self._call(lambda: model.ainvoke(messages), read)

    async def in_agent(
        self, request: ModelRequest[Any], handler: ModelHandler, may_retry: Callable[[], bool] = lambda: True
    ) -> ModelResponse:
        """For an agent's `wrap_model_call` middleware. After a tool's result, a model may say nothing."""

        def read(response: ModelResponse) -> ModelResponse:
            reply = response.result[0]
            assert isinstance(reply, AIMessage)
            self._accept(reply, may_be_empty=isinstance(request.messages[-1], ToolMessage))
            return response

        return await self._call(lambda: handler(request), read, may_retry)

    async def _call(
        self,
        send: Callable[[], Awaitable[Any]],
        read: Callable[[Any], T],
        may_retry: Callable[[], bool] = lambda: True,
    ) -> T:
        self.usage.model_calls += 1
        retried = 0
        while True:
            try:
                with traces.span("chat", self.provider.name):
                    return read(await self._send(send))
            except ModelFailure as failure:
                if (delay := self.retries.delay(failure, retried)) is None:
                    raise
                await sleep(delay)
                if not may_retry():
                    raise
                retried += 1

    async def _send(self, send: Callable[[], Awaitable[Any]]) -> Any:
        try:
            return await wait_for(send(), self.provider.timeout)
        except Exception as error:
            if failure := failures.diagnose(error, self.provider.kind):
                raise failure from error
            raise

    def _accept(self, reply: AIMessage, *, may_be_empty: bool = False) -> None:
        """Count its tokens, which are paid for even if it then proves useless."""
        if used := reply.usage_metadata:
            self.usage.input_tokens += used["input_tokens"]
            self.usage.output_tokens += used["output_tokens"]
            traces.used(used["input_tokens"], used["output_tokens"])
        if failure := replies.diagnose(reply, may_be_empty=may_be_empty):
            raise failure
