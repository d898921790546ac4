"""Whole conversations through the real clients of the hosted models."""

import asyncio
from dataclasses import replace

import pytest

from blogagent.agent.turn import Agent
from blogagent.providers import choose, remote
from blogagent.providers.calls import ModelCalls
from blogagent.research.writer import Draft
from blogagent.schemas.chat import ChatRequest
from blogagent.settings import Settings
from tests.support import gemini
from tests.support.gemini import GeminiServer
from tests.support.hosted import Claude, OpenAI


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def chat(db, blog):
    with asyncio.Runner() as runner:  # one event loop, since the clients share their connections
        yield lambda settings, message: runner.run(
            Agent(db, choose(settings), settings).chat(blog.owner, ChatRequest(message=message))
        )


def at_claude(server):
    return Settings(_env_file=None, model="anthropic:m", model_url=server.url, anthropic_api_key="key")


@pytest.fixture
def at_openai(monkeypatch):
    """Makes a stand-in OpenAI's own address."""

    def settings(server):
        monkeypatch.setitem(
            remote.SERVICES, "openai", replace(remote.SERVICES["openai"], url=f"{server.url}/v1")
        )
        return Settings(_env_file=None, model="openai:gpt-5.6", openai_api_key="key")

    return settings


def blocks(request):
    contents = [m["content"] for m in request.body["messages"] if m["role"] == "assistant"]
    return [block["type"] for content in contents if isinstance(content, list) for block in content]


def test_claudes_thinking_goes_back_within_its_turn_and_not_in_later_ones(chat, blog):
    with Claude({}, "One.", "You're welcome.") as server:
        assert chat(at_claude(server), "how many users?").error is None
        blog.tool("update_user", user="me", name="Olive")  # which changes the prompt
        assert chat(at_claude(server), "thanks").reply == "You're welcome."
    assert blocks(server.requests[1]) == ["thinking", "tool_use"]
    assert blocks(server.requests[2]) == ["tool_use", "text"]


def test_openai_is_asked_through_the_responses_api_and_told_to_keep_nothing(chat, at_openai):
    with OpenAI({}, "One.", "You're welcome.") as server:
        counted = chat(at_openai(server), "how many users?")
        assert chat(at_openai(server), "thanks").reply == "You're welcome."
    assert (counted.error, counted.steps[0].data, counted.usage.input_tokens) == (None, {"total": 1}, 10)
    assert [request.body["store"] for request in server.requests] == [False] * 3
    assert not any(tool["strict"] for tool in server.requests[0].body["tools"])  # or no argument is optional
    same_turn, next_turn = ([item["type"] for item in r.body["input"][2:]] for r in server.requests[1:])
    assert same_turn == ["reasoning", "function_call", "function_call_output"]
    assert next_turn == ["function_call", "function_call_output", "message", "message"]


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}, "cut off"),
        ({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "blocked"),
        ({"status": "failed", "error": {"code": "server_error", "message": "Oops"}}, "Try again"),
        (None, "dropped"),
    ],
)
def test_a_response_that_openai_did_not_complete_runs_no_tool(chat, at_openai, ending, words):
    with OpenAI({}, {}) as server:
        server.ending = ending
        answer = chat(at_openai(server), "how many users?")
    assert words in answer.error and not answer.steps


def test_openai_gives_a_typed_answer(at_openai):
    with OpenAI('{"title": "Bees", "body": "They dance."}') as server:
        draft = asyncio.run(ModelCalls(choose(at_openai(server))).typed(Draft, "Write.", "Bees"))
    assert draft == Draft(title="Bees", body="They dance.")


def test_a_conversation_goes_on_after_a_change_of_provider(chat, at_openai):
    with (
        OpenAI({}, "One.", "Four.") as first,
        Claude({}, "Two.") as second,
        GeminiServer(gemini.call("count_users"), gemini.say("Three.")) as third,
    ):
        for settings in (at_openai(first), at_claude(second), third.settings(), at_openai(first)):
            assert chat(settings, "how many users?").error is None


@pytest.mark.parametrize("reason", ["STOP", "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE"])
def test_an_empty_or_malformed_reply_is_asked_for_once_more(chat, reason):
    with GeminiServer(gemini.ended(reason), gemini.say("Hello."), then=gemini.ended(reason)) as server:
        mended, failed = chat(server.settings(), "hello"), chat(server.settings(), "hello again")
    assert (mended.reply, mended.usage.input_tokens) == ("Hello.", 200)
    assert failed.error and len(server.requests) == 4


@pytest.mark.parametrize("reason", ["OTHER", "MISSING_THOUGHT_SIGNATURE", "TOO_MANY_TOOL_CALLS"])
def test_a_call_that_did_not_end_with_stop_is_not_run(chat, reason):
    with GeminiServer(replace(gemini.call("create_mock_users", count=2), finish=reason)) as server:
        answer = chat(server.settings(), "make two users")
    assert reason in answer.error and not answer.steps


def test_half_a_reply_is_not_followed_by_a_second_try(chat):
    with GeminiServer(gemini.say("Half of a reply", drop=True)) as server:
        answer = chat(server.settings(), "hello")
    assert answer.reply.startswith("Half of a") and "dropped" in answer.error


@pytest.mark.parametrize("block", [gemini.blocked(), gemini.ended("SAFETY")])
def test_a_blocked_message_is_not_sent_again(chat, block):
    with GeminiServer(gemini.say("Hello."), block, gemini.say("Fine.")) as server:
        answers = [chat(server.settings(), message) for message in ("hello", "something vile", "and now?")]
    assert "blocked" in answers[1].error
    assert "hello" in str(server.requests[-1].body["contents"]) and "vile" not in str(
        server.requests[-1].body
    )
