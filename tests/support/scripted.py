"""A plain list playing the model."""

import asyncio
import inspect
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field


def call(tool, /, **arguments):
    return AIMessage("", tool_calls=[{"name": tool, "args": arguments, "id": uuid4().hex}])


def together(*calls):
    return AIMessage("", tool_calls=[made for message in calls for made in message.tool_calls])


async def hang(_messages):
    await asyncio.sleep(3600)


class Scripted(BaseChatModel):
    """Gives its replies in order, then "OK.". Each is text, a message, an error to raise or a function."""

    replies: list = Field(default_factory=list)
    seen: list = Field(default_factory=list)  # the messages of each request

    @property
    def _llm_type(self):
        return "scripted"

    def will(self, *replies):
        self.replies.extend(replies)

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        raise NotImplementedError

    async def _agenerate(self, messages, *_, **__):
        self.seen.append(messages)
        reply = self.replies.pop(0) if self.replies else "OK."
        reply = reply(messages) if callable(reply) else reply
        reply = await reply if inspect.isawaitable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        message = AIMessage(reply) if isinstance(reply, str) else reply
        message.usage_metadata = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return ChatResult(generations=[ChatGeneration(message=message)])
