"""What happens round each model call and each tool call of a turn. `MIDDLEWARE` gives the order."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from langchain.agents.middleware import (
    AgentMiddleware,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
    wrap_model_call,
    wrap_tool_call,
)
from langchain_core.messages import SystemMessage, ToolMessage
from langgraph.runtime import get_runtime

from blogagent import limits
from blogagent.agent.state import TurnState
from blogagent.errors import BlogError
from blogagent.providers.calls import ModelHandler
from blogagent.tools import TOOLS, Result

REPEATED = "The same write was asked for again in this turn, and was not repeated."
LOOPED = f"I stopped after {limits.MODEL_CALLS_PER_TURN} steps without finishing. Ask for less at a time."

ToolHandler = Callable[[ToolCallRequest], Awaitable[Any]]


async def add_prompt(request: ModelRequest[TurnState], handler: ModelHandler) -> ModelResponse:
    return await handler(
        request.override(system_message=SystemMessage(request.runtime.context.opening.prompt))
    )


async def limit_model_calls(request: ModelRequest[TurnState], handler: ModelHandler) -> ModelResponse:
    if request.runtime.context.calls.usage.model_calls >= limits.MODEL_CALLS_PER_TURN:
        raise BlogError(LOOPED)
    return await handler(request)


async def pass_blog(request: ModelRequest[TurnState], handler: ModelHandler) -> ModelResponse:
    state = request.runtime.context
    if state.calls.provider.parses:
        blog = {"db": state.db, "person": state.person, "on_status": state.report.status}
        request = request.override(model_settings=blog)
    return await handler(request)


async def record_reply(request: ModelRequest[TurnState], handler: ModelHandler) -> ModelResponse:
    state = request.runtime.context
    state.report.paragraph("")
    response = await handler(request)
    state.messages += response.result
    return response


async def call_model(request: ModelRequest[TurnState], handler: ModelHandler) -> ModelResponse:
    """Words that the person has seen cannot be taken back, so a call that showed any is not retried."""
    state = request.runtime.context
    shown = state.report.reply
    return await state.calls.in_agent(request, handler, may_retry=lambda: state.report.reply == shown)


async def run_in_order(request: ToolCallRequest, handler: ToolHandler) -> ToolMessage:
    """The tool node starts all of a step's calls at once, and a stop would cancel one half-way."""
    message: ToolMessage = await get_runtime(TurnState).context.uninterrupted(lambda: handler(request))
    return message


async def record_step(request: ToolCallRequest, handler: ToolHandler) -> ToolMessage:
    """Show the person the whole `Result`, and give the model the part of it that is stored."""
    state, call = get_runtime(TurnState).context, request.tool_call

    async def run() -> Result:
        return _result_in(await handler(request))

    return state.add_result(call, await state.step(call["name"], call["args"], run()))


async def refuse_unknown_tool(request: ToolCallRequest, handler: ToolHandler) -> ToolMessage:
    if request.tool is None:
        return _instead(request, Result(f"There is no tool {request.tool_call['name'][:60]!r}.", ok=False))
    message: ToolMessage = await handler(request)
    return message


async def skip_repeated_write(request: ToolCallRequest, handler: ToolHandler) -> ToolMessage:
    """Two equal calls in one step are meant. One that repeats an earlier step's is a model in a loop."""
    state = get_runtime(TurnState).context
    step, name, arguments = (
        state.calls.usage.model_calls,
        request.tool_call["name"],
        request.tool_call["args"],
    )
    if any(earlier < step and made == [name, arguments] for earlier, *made in state.writes):
        return _instead(request, Result(REPEATED, REPEATED))
    message: ToolMessage = await handler(request)
    if _result_in(message).change and TOOLS[name].writes and name != "undo":  # each undo goes further back
        state.writes.append((step, name, arguments))
    return message


def _instead(request: ToolCallRequest, result: Result) -> ToolMessage:
    return ToolMessage(result.text, tool_call_id=request.tool_call["id"], artifact=result)


def _result_in(message: ToolMessage) -> Result:
    result: Result = message.artifact
    return result


def _nested(*wrappers: Callable[..., Awaitable[Any]]) -> Callable[[Any, Any], Awaitable[Any]]:
    """Outermost first. LangChain would nest them too, but with a hop to a thread for each."""

    async def all_of_them(request: Any, handler: Any) -> Any:
        for wrapper in reversed(wrappers):
            handler = partial(wrapper, handler=handler)
        return await handler(request)

    return all_of_them


MIDDLEWARE: list[AgentMiddleware[Any, Any]] = [
    wrap_model_call(name="model")(
        _nested(add_prompt, limit_model_calls, pass_blog, record_reply, call_model)
    ),
    wrap_tool_call(name="tools")(
        _nested(run_in_order, record_step, refuse_unknown_tool, skip_repeated_write)
    ),
]
