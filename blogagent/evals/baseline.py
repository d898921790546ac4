"""The embedded writer used plainly as the agent, to show what the parser adds.

The prompt is the function-calling format of the SmolLM2 model card, with no grammar, examples or checks.
That format has one round, so the tools' results are the reply. The tools keep their rights and previews.
"""

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from blogagent.errors import Invalid
from blogagent.providers.base import Provider, Status
from blogagent.providers.embedded.engine import defuse
from blogagent.tools import TOOLS

# Word for word what the model was trained on (HuggingFaceTB/SmolLM2-1.7B-Instruct, Apache-2.0).
_CARD = """\
You are an expert in composing functions. You are given a question and a set of possible functions.\x20
Based on the question, you will need to make one or more function/tool calls to achieve the purpose.\x20
If none of the functions can be used, point it out and refuse to answer.\x20
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>TOOLS</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. \
If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>"""
_CALLS = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)


class PlainModel(BaseChatModel):
    engine: Any

    @property
    def _llm_type(self) -> str:
        return "plain"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Self:
        return self

    def _generate(self, *_: Any, **__: Any) -> ChatResult:
        raise NotImplementedError

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        message = AIMessage("")
        if not isinstance(messages[-1], ToolMessage):
            prompt = "".join(map(_laid_out, messages[1:])) + "<|im_start|>assistant\n"
            done = await self.engine.run(
                lambda cancel: self.engine.complete(_prefix() + prompt, max_tokens=512, cancel=cancel)
            )
            message = _read(done.text)
            message.usage_metadata = {
                "input_tokens": done.prompt_tokens,
                "output_tokens": done.output_tokens,
                "total_tokens": done.prompt_tokens + done.output_tokens,
            }
        return ChatResult(generations=[ChatGeneration(message=message)])


class Baseline(Provider):
    def __init__(self, embedded: Provider) -> None:
        if not embedded.name.startswith("embedded"):
            raise Invalid(
                f"--baseline is for the embedded model, not {embedded.name}. Set BLOGAGENT_MODEL=embedded."
            )
        super().__init__(embedded.name, timeout=embedded.timeout)
        self._embedded = embedded

    def status(self) -> Status:
        return self._embedded.status()

    async def ready(self) -> BaseChatModel:
        if self._model is None:
            writer = (await self._embedded.ready()).writer  # type: ignore[attr-defined]
            self._model = PlainModel(engine=await asyncio.to_thread(writer.engine))
        return self._model


def _prefix() -> str:
    tools = [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.schema},
        }
        for t in TOOLS.values()
    ]
    return f"<|im_start|>system\n{_CARD.replace('TOOLS', json.dumps(tools))}<|im_end|>\n"


def _laid_out(message: BaseMessage) -> str:
    role, text = "assistant" if isinstance(message, AIMessage) else "user", str(message.text)
    if isinstance(message, ToolMessage):
        text = f"<tool_response>{text}</tool_response>"
    elif isinstance(message, AIMessage) and message.tool_calls:
        calls = [{"name": call["name"], "arguments": call["args"]} for call in message.tool_calls]
        text = f"<tool_call>{json.dumps(calls)}</tool_call>"
    return f"<|im_start|>{role}\n{defuse(text)}<|im_end|>\n"


def _read(text: str) -> AIMessage:
    """Whatever is not a well-formed list of calls goes to the person as it is."""
    if found := _CALLS.search(text):
        with suppress(ValueError, TypeError, KeyError):
            calls = [
                ToolCall(name=c["name"], args=c["arguments"], id=uuid4().hex) for c in json.loads(found[1])
            ]
            return AIMessage(_CALLS.sub("", text).strip(), tool_calls=calls)
    return AIMessage(text)
