"""The embedded model as a LangChain chat model."""

import threading
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from blogagent.providers.embedded.engine import Engine

ROLES = {"system": "system", "ai": "assistant"}


class EmbeddedChatModel(BaseChatModel):
    engine: Engine

    @property
    def _llm_type(self) -> str:
        return "embedded"

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **_: Any
    ) -> ChatResult:
        return self._answer(messages, stop, None)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **_: Any
    ) -> ChatResult:
        return await self.engine.run(lambda cancel: self._answer(messages, stop, cancel))

    def _answer(
        self, messages: list[BaseMessage], stop: list[str] | None, cancel: threading.Event | None
    ) -> ChatResult:
        prompt = self.engine.render(
            [{"role": ROLES.get(m.type, "user"), "content": m.text} for m in messages]
        )
        done = self.engine.complete(prompt, stop=stop or (), cancel=cancel)
        message = AIMessage(
            done.text,
            response_metadata={"finish_reason": "length" if done.cut_off else "stop"},
            usage_metadata={
                "input_tokens": done.prompt_tokens,
                "output_tokens": done.output_tokens,
                "total_tokens": done.prompt_tokens + done.output_tokens,
            },
        )
        return ChatResult(generations=[ChatGeneration(message=message)])
