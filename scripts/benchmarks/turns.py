"""What a turn costs beyond the bare `create_agent` loop with the same tools, history and instant model."""

import asyncio
import statistics
import time
from uuid import uuid4

import httpx
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_from_dict, messages_to_dict
from langchain_core.tools import StructuredTool
from sqlalchemy import select

from blogagent import limits
from blogagent.agent.prompt import RULES
from blogagent.models import Message
from blogagent.providers.base import Provider
from blogagent.services.startup import open_blog
from blogagent.services.upkeep import mock
from blogagent.tools import TOOLS
from blogagent.web.app import create_app
from scripts.benchmarks.bench import opened, serving, settings_for
from tests.support.blog import Blog
from tests.support.scripted import Scripted, call

MESSAGES = {"turn with no tool": "hello", "turn that counts": "count", "turn that writes a draft": "write"}


class Instant(Scripted):
    def _reply(self, messages):
        if isinstance(messages[-1], ToolMessage) or messages[-1].text == "hello":
            return AIMessage("Here you are.")
        if messages[-1].text == "count":
            return call("count_posts")
        return call("create_post", title=uuid4().hex, content="The tide came in. " * 50)

    async def _agenerate(self, messages, *_, **__):
        self.seen.clear()
        self.will(self._reply)
        return await super()._agenerate(messages)


def our_app(database):
    return create_app(settings_for(database), Provider("benchmark:instant", Instant()))


def bare_app(database, stores):
    """It checks no token and no limit. Its history is in the `messages` table, or else a list in memory."""
    blog = Blog(open_blog(settings_for(database)))

    def wrap(name, tool):
        def run(**arguments):
            return blog.tool(name, **arguments).text

        return StructuredTool(name=name, description=tool.description, args_schema=tool.schema, func=run)

    agent = create_agent(Instant(), [wrap(*item) for item in TOOLS.items()], system_prompt=RULES)
    app, exchanges = FastAPI(), []

    def save(role, content, transcript):
        with blog.db.write("bare") as session:
            said = {"role": role, "content": content, "transcript": messages_to_dict(transcript)}
            session.add(Message(user_id=0, conversation="bare", turn_id="", **said))

    def load():
        with blog.db.read() as session:
            latest = select(Message).filter_by(user_id=0, conversation="bare").order_by(Message.id.desc())
            rows = session.scalars(latest.limit(limits.REPLAYED_MESSAGES)).all()
        return [message for row in reversed(rows) for message in messages_from_dict(row.transcript)]

    async def stored(body: dict[str, str]):
        history, asked = await asyncio.to_thread(load), HumanMessage(body["message"])
        await asyncio.to_thread(save, "user", asked.text, [asked])
        messages = (await agent.ainvoke({"messages": [*history, asked]}))["messages"]
        await asyncio.to_thread(save, "assistant", messages[-1].text, messages[len(history) + 1 :])
        return {"reply": messages[-1].text}

    async def in_memory(body: dict[str, str]):
        history = [m for exchange in exchanges[-limits.REPLAYED_MESSAGES // 2 :] for m in exchange]
        messages = (await agent.ainvoke({"messages": [*history, HumanMessage(body["message"])]}))["messages"]
        exchanges.append(messages[len(history) :])
        return {"reply": messages[-1].text}

    app.post("/api/chat")(stored if stores else in_memory)
    return app


def run(bench):
    database = bench.database()
    with opened(database) as blog:
        blog.write(mock.create_mock_posts, blog.owner, 200, backlog=True, seed=1)
        headers = blog.headers()
    with (
        serving(our_app, database) as ours,
        serving(bare_app, database, True) as storing,
        serving(bare_app, database, False) as forgetful,
        httpx.Client(headers=headers, timeout=120, trust_env=False) as client,
    ):

        def milliseconds(port, message):
            began = time.perf_counter()
            response = client.post(f"http://127.0.0.1:{port}/api/chat", json={"message": message})
            assert response.raise_for_status().json()["reply"].endswith("Here you are."), response.text
            return (time.perf_counter() - began) * 1000

        ports = ours, storing, forgetful
        for name, message in MESSAGES.items():
            rounds = [[milliseconds(p, message) for p in ports] for _ in range(bench.size(160, 12))]
            whole, *bare = map(statistics.median, zip(*rounds[10:], strict=True))  # once history is full
            for history, plain in zip(("stored", "in memory"), bare, strict=True):
                figures = f"{whole / plain:.2f} times ({whole:.1f} against {plain:.1f} ms)"
                bench.row(name, f"{figures} bare with history {history}", "at most 2", whole <= 2 * plain)
