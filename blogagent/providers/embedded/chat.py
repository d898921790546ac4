"""The embedded models as one LangChain chat model: the parser chooses tools, and the writer does the rest."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from pydantic import ValidationError

from blogagent.providers.embedded.engine import Completion, Engine, Worker
from blogagent.providers.embedded.loading import Download
from blogagent.providers.embedded.parser.blog import Blog
from blogagent.providers.embedded.parser.steps import Steps
from blogagent.providers.embedded.writer import Writer

T = TypeVar("T")


@dataclass
class _Meter:
    """Completions for one model call, and the tokens that they took."""

    cancel: threading.Event
    read: int = 0
    written: int = 0

    def __call__(self, engine: Engine, prompt: str, **options: Any) -> Completion:
        done = engine.complete(prompt, cancel=self.cancel, **options)
        self.read, self.written = self.read + done.prompt_tokens, self.written + done.output_tokens
        return done

    def result(self, message: AIMessage) -> ChatResult:
        total = self.read + self.written
        message.usage_metadata = {
            "input_tokens": self.read,
            "output_tokens": self.written,
            "total_tokens": total,
        }
        return ChatResult(generations=[ChatGeneration(message=message)])


class EmbeddedChatModel(BaseChatModel):
    parser: Engine
    writer: Download

    @property
    def _llm_type(self) -> str:
        return "embedded"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[Any, AIMessage]:
        """The parser was trained on the blog's own tools, so it is not told of them."""
        return self.bind(blog=Blog(options["db"], options["person"]), on_status=options["on_status"])

    def with_structured_output(
        self, schema: Any, *, include_raw: bool = False, **_: Any
    ) -> Runnable[Any, Any]:
        def parse(reply: AIMessage) -> Any:
            try:
                parsed, error = schema.model_validate_json(reply.text), None
            except ValidationError as invalid:  # under a grammar, only a reply that was cut off
                if not include_raw:
                    raise
                parsed, error = None, invalid
            return {"raw": reply, "parsed": parsed, "parsing_error": error} if include_raw else parsed

        return self.bind(schema=schema.model_json_schema()) | parse

    def _generate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        return asyncio.run(self._agenerate(messages, **options))

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        if "blog" in options:
            report = partial(asyncio.get_running_loop().call_soon_threadsafe, options["on_status"])
            return await _in_thread(partial(self._next_step, messages, options | {"on_status": report}))
        engine = await _in_thread(self.writer.engine)
        return await engine.run(partial(self._plain, engine, messages, options))

    def _plain(
        self, engine: Engine, messages: list[BaseMessage], options: Mapping[str, Any], cancel: threading.Event
    ) -> ChatResult:
        roles, meter = {"system": "system", "ai": "assistant"}, _Meter(cancel)
        prompt = engine.render([{"role": roles.get(m.type, "user"), "content": m.text} for m in messages])
        done = meter(engine, prompt, grammar=options.get("schema"), max_tokens=options.get("max_tokens", 600))
        return meter.result(
            AIMessage(done.text, response_metadata={"finish_reason": "length" if done.cut_off else "stop"})
        )

    def _next_step(
        self, messages: list[BaseMessage], options: Mapping[str, Any], cancel: threading.Event
    ) -> ChatResult:
        meter = _Meter(cancel)
        writers = partial(self.writer.engine, cancel, options["on_status"])
        writer = Writer(self.parser, writers, self.writer.is_fetched, meter)
        return meter.result(Steps(messages, options["blog"], partial(meter, self.parser), writer).next())


async def _in_thread(work: Callable[[threading.Event], T]) -> T:
    """On a thread of its own, so that a chat that waits for the writer holds up no other."""
    with closing(Worker()) as worker:
        return await worker.run(work)
