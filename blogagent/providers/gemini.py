"""LangChain's Gemini client, mended where its requests differ from what Google's guides ask for."""

from collections.abc import Iterator, Sequence
from typing import Any

from cachetools import LRUCache, cached
from google.genai.types import HttpOptions
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_google_genai._function_utils import convert_to_genai_function_declarations
from langchain_google_genai.chat_models import _FUNCTION_CALL_THOUGHT_SIGNATURES_MAP_KEY as SIGNATURES


class Gemini(ChatGoogleGenerativeAI):
    def bind_tools(self, tools: Sequence[Any], *more: Any, **options: Any) -> Runnable[Any, AIMessage]:
        """Converting the same tools for every call would be half of a chat's work, so it is done once."""
        if more or any(options.values()):
            return super().bind_tools(tools, *more, **options)
        return self.bind(http_options=_declaring(tools))

    def _prepare_request(self, messages: list[BaseMessage], **options: Any) -> dict[str, Any]:
        request = super()._prepare_request(list(_paired(messages)), **options)
        request["config"].candidate_count = None
        # The wrapper drops call ids. It keeps the order of calls, and `_paired` that of their results.
        ids = [call["id"] for m in messages if isinstance(m, AIMessage) for call in m.tool_calls]
        parts = [part for content in request["contents"] for part in content.parts or ()]
        calls = [part.function_call for part in parts if part.function_call]
        results = [part.function_response for part in parts if part.function_response]
        for sent in (calls, results):
            for item, call_id in zip(sent, ids, strict=True):
                item.id = call_id
        return request


class _NeverCopied(list[Any]):
    """The client copies a request's options twice, but never changes this."""

    def __deepcopy__(self, _seen: Any) -> "_NeverCopied":
        return self


@cached(LRUCache(8), key=lambda tools: tuple(tool.name for tool in tools))
def _declaring(tools: Sequence[BaseTool]) -> HttpOptions:
    """The tools as finished JSON, which the client adds to a request without reading it."""
    converted = convert_to_genai_function_declarations([convert_to_openai_tool(tool) for tool in tools])
    sent = [
        {"functionDeclarations": each.model_dump(mode="json", exclude_none=True)["function_declarations"]}
        for each in converted
    ]
    return HttpOptions(extra_body={"tools": _NeverCopied(sent)})


def _paired(messages: list[BaseMessage]) -> Iterator[BaseMessage]:
    """Follow each step with exactly one result for each of its calls, in the calls' order.

    The wrapper looks a result up by id in the whole history, so a call whose id was used in an earlier turn
    would get that turn's result. It is given ids that are unique instead.
    """
    for position, message in enumerate(messages):
        if isinstance(message, AIMessage) and message.tool_calls:
            yield from _step(message, _results_after(messages, position), position)
        elif not isinstance(message, ToolMessage):
            yield message


def _results_after(messages: list[BaseMessage], position: int) -> list[ToolMessage]:
    results = []
    for message in messages[position + 1 :]:
        if not isinstance(message, ToolMessage):
            break
        results.append(message)
    return results


def _step(message: AIMessage, results: list[ToolMessage], position: int) -> Iterator[BaseMessage]:
    signed = message.additional_kwargs.get(SIGNATURES, {})
    calls, signatures, answers = [], {}, []
    for number, call in enumerate(message.tool_calls):
        unique = f"{position}.{number}"
        calls.append({**call, "id": unique})
        if call["id"] in signed:
            signatures[unique] = signed[call["id"]]
        result = next((result for result in results if result.tool_call_id == call["id"]), None)
        if result:
            results.remove(result)
        content = result.content if result else "Error: the turn ended before this call had a result."
        answers.append(ToolMessage(content, tool_call_id=unique, name=call["name"]))
    extras = {**message.additional_kwargs, SIGNATURES: signatures}
    yield message.model_copy(update={"tool_calls": calls, "additional_kwargs": extras})
    yield from answers
