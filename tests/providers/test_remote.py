"""The optional providers' real clients, against small stand-ins."""

import asyncio
import json
import socket

import pytest

from blogagent.providers import choose, failures, replies
from blogagent.settings import Settings
from tests.support.gemini import hang_up, html
from tests.support.hosted import refusal
from tests.support.loopback import Loopback, Response, events

KEY = "secret-key-123"
TOOL = {"name": "count_users", "description": "Count.", "parameters": {"type": "object", "properties": {}}}
every_provider = pytest.mark.parametrize("kind", ["openai", "anthropic", "ollama"])


def openai_reply(ending="tool_calls", arguments="{}"):
    call = {"index": 0, "id": "a", "function": {"name": "count_users", "arguments": arguments}}
    choice = {"index": 0, "delta": {"role": "assistant", "tool_calls": [call]}, "finish_reason": ending}
    return events({"id": "1", "model": "m", "choices": [choice]})


def anthropic_reply(ending="tool_use"):
    usage = {"input_tokens": 5, "output_tokens": 1}
    block = {"type": "tool_use", "id": "a", "name": "count_users", "input": {}}
    return events(
        {"type": "message_start", "message": {"id": "1", "model": "m", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage},
        {"type": "message_stop"},
    )


def ollama_reply(ending="stop"):
    message = {"role": "assistant", "tool_calls": [{"function": {"name": "count_users", "arguments": {}}}]}
    line = {"model": "m", "message": {**message, "content": ""}, "done": True, "done_reason": ending}
    return Response(json.dumps(line).encode() + b"\n")


def ask(kind, url, streaming=True, **overrides):
    keys = {"openai_api_key": KEY, "anthropic_api_key": KEY}
    provider = choose(Settings(model=f"{kind}:m", model_url=url, **keys | overrides))

    async def run():
        if not streaming:
            return await (await provider.ready()).ainvoke("count")
        first, *rest = [chunk async for chunk in (await provider.ready()).bind_tools([TOOL]).astream("count")]
        return sum(rest, first)

    return asyncio.run(run())


def failure(kind, response, **overrides):
    with Loopback(lambda _: response) as server, pytest.raises(Exception) as caught:
        ask(kind, server.url, **overrides)
    assert len(server.requests) <= 1, "the client must not retry by itself"
    return failures.diagnose(caught.value, kind)


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        ("openai", openai_reply()),
        ("anthropic", anthropic_reply()),
        ("ollama", ollama_reply()),
    ],
)
def test_a_tool_call_arrives(kind, reply):
    with Loopback(lambda _: reply) as server:
        message = ask(kind, server.url)
    assert [call["name"] for call in message.tool_calls] == ["count_users"]
    assert replies.diagnose(message) is None
    assert (KEY in str(server.requests[0].headers)) == (kind != "ollama")


def test_ollama_is_given_room_for_the_tools():
    with Loopback(lambda _: ollama_reply()) as server:
        ask("ollama", server.url)
    assert server.requests[0].body["options"]["num_ctx"] >= 16_384


def test_a_compatible_server_needs_no_key():
    with Loopback(lambda _: openai_reply()) as server:
        assert ask("openai", f"{server.url}/v1", openai_api_key=None).tool_calls
    assert server.requests[0].path == "/v1/chat/completions"


@every_provider
@pytest.mark.parametrize(
    ("response", "words", "again"),
    [
        (refusal(401, f"Incorrect API key provided: {KEY}"), "refused the key", False),
        (refusal(404, "model 'm' not found"), "no such model", False),
        (refusal(429, "Slow down"), "per-minute limit", True),
        (refusal(500, "Oops"), "HTTP 500", True),
        (refusal(529, "Overloaded"), "HTTP 529", True),
        (refusal(400, "prompt is too long"), "too long for the model", False),
        (html(), "such as a web page", False),
        (hang_up(), "dropped", True),
    ],
)
def test_a_fault_is_explained(kind, response, words, again):
    error = failure(kind, response)
    assert words in str(error)
    assert KEY not in str(error)
    assert (error.wait is not None) == again


@every_provider
def test_a_web_page_is_explained_without_streaming_too(kind):
    assert "such as a web page" in str(failure(kind, html(), streaming=False))


@every_provider
def test_a_slow_server_times_out(kind):
    assert "took too long" in str(failure(kind, Response(delay=60), model_timeout=0.2))


@pytest.mark.parametrize(
    ("kind", "response", "words"),
    [
        ("openai", refusal(429, "insufficient_quota"), "no credit left"),
        ("openai", refusal(429, "Limit on requests per day (RPD)"), "daily quota"),
        ("openai", events({"error": {"message": "Oops"}}), "failed while it was answering"),
        ("anthropic", refusal(400, "Your credit balance is too low"), "no credit left"),
        ("anthropic", refusal(429, "Slow down", **{"Retry-After": "42"}), "in 42 s"),
        ("anthropic", events({"type": "error", "error": {"type": "overloaded_error"}}), "Try again"),
        ("ollama", refusal(404, "model 'm' not found"), "ollama pull"),
        ("ollama", refusal(400, "m does not support tools"), "cannot call tools"),
        ("ollama", Response(b'{"error": "runner stopped"}\n'), "failed while it was answering"),
    ],
)
def test_a_providers_own_kind_of_fault_is_explained(kind, response, words):
    assert words in str(failure(kind, response))


@every_provider
def test_a_server_that_has_stopped_is_explained(kind):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Exception) as caught:
            ask(kind, f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert "could not be reached" in str(failures.diagnose(caught.value, kind))


@pytest.mark.parametrize(
    ("kind", "reply", "words"),
    [
        ("openai", openai_reply("length"), "cut off"),
        ("openai", openai_reply("content_filter"), "blocked"),
        ("openai", openai_reply(arguments="not JSON"), "could not be read"),
        ("anthropic", anthropic_reply("max_tokens"), "cut off"),
        ("anthropic", anthropic_reply("refusal"), "blocked"),
        ("ollama", ollama_reply("length"), "cut off"),
    ],
)
def test_a_useless_reply_is_explained(kind, reply, words):
    with Loopback(lambda _: reply) as server:
        assert words in str(replies.diagnose(ask(kind, server.url)))
