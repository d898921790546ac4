import asyncio
import threading

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_from_dict, messages_to_dict
from langchain_core.tools import tool
from langchain_google_genai import ChatGoogleGenerativeAI

from blogagent.agent.loop import BlogTool
from blogagent.providers import choose, failures, replies
from blogagent.providers.gemini import Gemini
from blogagent.tools import TOOLS
from tests.support import gemini
from tests.support.gemini import KEY, GeminiServer, call, calls, say

both_ways = pytest.mark.parametrize("streaming", [True, False], ids=["streaming", "whole"])


@tool
def count_posts(author: str) -> str:
    """Count an author's posts."""
    return f"{author} has {len(author)} posts"


def turn(settings, messages="hello", *, streaming=True, tools=(count_posts,)):
    """Every message after one run of the agent loop."""

    async def run():
        agent = create_agent(await choose(settings).ready(), tools)
        modes = ["values", "messages"] if streaming else ["values"]
        parts = [p async for p in agent.astream({"messages": messages}, stream_mode=modes, version="v2")]
        return [part for part in parts if part["type"] == "values"][-1]["data"]["messages"]

    return asyncio.run(run())


def failure(settings, **options):
    with pytest.raises(Exception) as caught:
        turn(settings, **options)
    return failures.diagnose(caught.value, "gemini")


def sent(request, kind):
    return [part[kind] for content in request.body["contents"] for part in content["parts"] if kind in part]


@both_ways
def test_steps_go_back_with_their_ids_and_signatures(streaming):
    both = calls(("count_posts", {"author": "Al"}), ("count_posts", {"author": "Bea"}))
    with GeminiServer(both, call("count_posts", author="Cleo"), say("Nine in all.")) as server:
        reply = turn(server.settings(), streaming=streaming)[-1]
    assert (reply.text, replies.diagnose(reply)) == ("Nine in all.", None)
    assert reply.usage_metadata["input_tokens"] == 100
    last = server.requests[-1]
    assert ("stream" in last.path) == streaming
    assert [(result["id"], result["response"]["output"]) for result in sent(last, "functionResponse")] == [
        ("call-1", "Al has 2 posts"),
        ("call-2", "Bea has 3 posts"),
        ("call-3", "Cleo has 4 posts"),
    ]
    assert len(set(sent(last, "thoughtSignature")) - {gemini.UNSIGNED}) == 2


def test_a_call_id_used_again_in_a_stored_conversation_gets_its_own_result():
    first, second = (calls(("count_posts", {"author": name}), call_id="same") for name in ("Al", "Bea"))
    with GeminiServer(first, say("Two."), second, say("Three.")) as server:
        stored = messages_to_dict(turn(server.settings()))
        turn(server.settings(), [*messages_from_dict(stored), HumanMessage("and Bea?")])
    results = sent(server.requests[-1], "functionResponse")
    assert [result["response"]["output"] for result in results] == ["Al has 2 posts", "Bea has 3 posts"]
    assert len(set(sent(server.requests[-1], "thoughtSignature")) - {gemini.UNSIGNED}) == 2


def test_results_that_are_out_of_order_or_missing_still_answer_each_call():
    asked = [{"name": "count_posts", "args": {"author": name}, "id": name} for name in "abc"]
    history = [
        HumanMessage("count"),
        AIMessage("", tool_calls=asked),
        ToolMessage("C", tool_call_id="c"),
        ToolMessage("A", tool_call_id="a"),
    ]
    with GeminiServer(say("Done.")) as server:
        turn(server.settings(), history)
    a, b, c = (result["response"]["output"] for result in sent(server.requests[0], "functionResponse"))
    assert (a, c) == ("A", "C")
    assert b.startswith("Error")


@pytest.mark.parametrize(
    ("model", "level"),
    [*((name, "MEDIUM") for name in gemini.MODELS), ("gemini-2.5-pro", None)],
)
def test_a_model_that_has_thinking_levels_thinks_at_medium(model, level, monkeypatch):
    monkeypatch.setattr(gemini, "MODELS", (model,))
    with GeminiServer(say("Hello.")) as server:
        turn(server.settings())
    thinking = server.requests[0].body.get("generationConfig", {}).get("thinkingConfig", {})
    assert list(thinking.values()) == ([level] if level else [])


def test_a_hundred_chats_share_one_client_at_once():
    together = threading.Barrier(100)

    def echo(body):
        together.wait(60)
        return say(body["contents"][0]["parts"][0]["text"])

    async def chats(provider):
        async def chat(number):
            return "".join([chunk.text async for chunk in (await provider.ready()).astream(f"chat {number}")])

        return await asyncio.gather(*map(chat, range(100)))

    with GeminiServer(then=echo) as server:
        assert asyncio.run(chats(choose(server.settings()))) == [f"chat {n}" for n in range(100)]


@both_ways
@pytest.mark.parametrize(
    ("fault", "words", "wait"),
    [
        (gemini.quota("Day"), "daily quota is spent", None),
        (gemini.quota("Minute", retry=7), "per-minute limit has been reached. Try again in 7 s", 7),
        (gemini.quota("Minute", retry=55), "Try again in 55 s", 55),
        (gemini.error(429, "Quota exceeded for metric: requests, limit: 0"), "no quota for this model", None),
        (gemini.overloaded(), "HTTP 503", 1),
        (gemini.error(500, f"Something about {KEY}"), "HTTP 500", 1),
        (gemini.Response(b"<h1>Bad gateway</h1>", 502, "text/html"), "HTTP 502", 1),
        (gemini.error(400, "User location is not supported for the API use."), "region", None),
        (gemini.error(403, f"Consumer 'api_key:{KEY}' has been suspended."), "refused the key", None),
        (gemini.error(400, "Something new."), "rejected the request", None),
        (gemini.overflow(), "too long for the model", None),
        (gemini.html(), "such as a web page", None),
        (gemini.hang_up(), "connection to the model dropped", 0.5),
        (say("Half of a reply", drop=True), "connection to the model dropped", 0.5),
    ],
)
def test_a_fault_is_explained_after_one_request(fault, words, wait, streaming):
    with GeminiServer(fault) as server:
        error = failure(server.settings(), streaming=streaming)
    assert words in str(error)
    assert KEY not in str(error)
    assert error.wait == wait
    assert len(server.requests) == 1


@both_ways
@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"google_api_key": "wrong"}, "Correct GOOGLE_API_KEY"),
        ({"model": "gemini-1.5-flash"}, "no such model"),
        ({"model_timeout": 0.2}, "BLOGAGENT_MODEL_TIMEOUT"),
    ],
)
def test_a_wrong_setting_is_named(setting, words, streaming):
    with GeminiServer(gemini.hang()) as server:
        error = failure(server.settings(**setting), streaming=streaming)
    assert words in str(error)
    assert error.wait is None


@both_ways
@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (gemini.ended(), "empty reply"),
        (gemini.ended("MALFORMED_FUNCTION_CALL"), "could not be read"),
        (gemini.ended("MAX_TOKENS"), "cut off"),
        (say("Once upon a", finish="MAX_TOKENS"), "cut off"),
        (gemini.ended("RECITATION"), "published text"),
        (gemini.ended("SAFETY"), "blocked"),
        (gemini.ended("SPII"), "blocked"),
        (gemini.blocked(), "blocked"),
        (say("Done.", finish="OTHER"), "stopped early (OTHER)"),
        (say("Done.", finish="MISSING_THOUGHT_SIGNATURE"), "stopped early"),
        (say("Done.", finish="MALFORMED_RESPONSE"), "could not be read"),
        (say("Once upon a", finish=None), "dropped"),
    ],
)
def test_a_useless_reply_is_explained(reply, words, streaming):
    with GeminiServer(reply) as server:
        assert words in str(replies.diagnose(turn(server.settings(), streaming=streaming)[-1]))


def test_the_stand_in_refuses_the_unmended_client_and_a_schema_without_items():
    @tool
    def between(days: tuple[int, int]) -> str:
        """Count posts between two days."""

    with GeminiServer() as server:
        model = ChatGoogleGenerativeAI(
            model=gemini.MODELS[0], api_key=KEY, base_url=server.url, max_retries=1
        )
        step = AIMessage("", tool_calls=[{"name": "between", "args": {}, "id": "a"}])
        with pytest.raises(Exception, match="INVALID_ARGUMENT"):
            model.bind_tools([between]).invoke([step, ToolMessage("4", tool_call_id="a")])
        found, server.violations = " ".join(server.violations), []
    for rule in ("candidateCount", "start and end with a user turn", "has no id", "needs items"):
        assert rule in found


def test_tools_are_sent_exactly_as_the_unmended_client_sends_them(monkeypatch):
    tools = [BlogTool(name=t.name, description=t.description, args_schema=t.schema) for t in TOOLS.values()]
    with GeminiServer(then=say("Hello.")) as server:
        turn(server.settings(), tools=tools)
        monkeypatch.delattr(Gemini, "bind_tools")
        turn(server.settings(), tools=tools)
    ours, theirs = (request.body for request in server.requests)
    assert ours == theirs and len(ours["tools"][0]["functionDeclarations"]) == len(TOOLS)
