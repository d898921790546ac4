"""The `create_agent` loop: the blog's tools, the middleware round them, and the streaming of words."""

import asyncio
from typing import Any, Literal

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langgraph.runtime import get_runtime

from blogagent.agent.links import LinkBreaker
from blogagent.agent.middleware import MIDDLEWARE
from blogagent.agent.state import TurnState
from blogagent.tools import TOOLS, Result


class BlogTool(BaseTool):
    """A tool of the registry, run as the person whose turn it is."""

    response_format: Literal["content_and_artifact"] = "content_and_artifact"

    # `self` is positional only, because the names of the arguments are the model's to choose.
    def _run(self, /, **arguments: Any) -> tuple[str, Result]:
        result = get_runtime(TurnState).context.run_tool(self.name, arguments)
        return result.text, result

    async def _arun(self, /, **arguments: Any) -> tuple[str, Result]:
        return await asyncio.to_thread(lambda: self._run(**arguments))


class Loop:
    """Built at the first turn, once the model is ready, and shared by all later ones."""

    _graph: Runnable[Any, Any] | None = None

    async def run(self, state: TurnState, message: str) -> None:
        model = await state.model()
        self._graph = self._graph or _build(model)
        messages = [*state.opening.replayed, HumanMessage(message)]
        links = LinkBreaker()
        async for part in self._graph.astream(
            {"messages": messages}, context=state, stream_mode=["messages"], version="v2"
        ):
            if isinstance(said := part["data"][0], AIMessage):
                state.report.words(links.shown(said, [*state.opening.replayed, *state.messages]))


def _build(model: BaseChatModel) -> Runnable[Any, Any]:
    tools = [BlogTool(name=t.name, description=t.description, args_schema=t.schema) for t in TOOLS.values()]
    return create_agent(model, tools, middleware=MIDDLEWARE, context_schema=TurnState)
