"""Plain model calls, outside any turn."""

import asyncio

import pytest

from blogagent.providers import choose
from blogagent.providers.base import Provider
from blogagent.providers.calls import BACKGROUND, ModelCalls
from blogagent.providers.failures import ModelFailure
from blogagent.research.writer import Draft
from blogagent.schemas.chat import Usage
from blogagent.settings import Settings
from tests.support import gemini
from tests.support.gemini import GeminiServer, say
from tests.support.loopback import Loopback, Response
from tests.support.scripted import Scripted, hang


def ask(calls):
    return asyncio.run(calls.text("Write a title.", "A post"))


def test_a_plain_call_is_retried_and_metered(pauses):
    with GeminiServer(gemini.overloaded(), say("Tides")) as server:
        calls = ModelCalls(choose(server.settings()))
        assert ask(calls) == "Tides"
    assert calls.usage == Usage(model_calls=1, input_tokens=100, output_tokens=10)
    assert pauses == [1] and "tools" not in server.requests[-1].body


def test_a_typed_answer_that_cannot_be_read_is_asked_for_once_more():
    with GeminiServer(say('{"title": 1'), say('{"title": "A", "body": "B"}')) as server:
        calls = ModelCalls(choose(server.settings()))
        assert asyncio.run(calls.typed(Draft, "Write.", "Bees")) == Draft(title="A", body="B")
    assert calls.usage.input_tokens == 200


def test_a_typed_answer_that_was_cut_off_says_so():
    with GeminiServer(say('{"title": "A", "bo', finish="MAX_TOKENS")) as server:
        calls = ModelCalls(choose(server.settings()))
        with pytest.raises(ModelFailure, match="cut off"):
            asyncio.run(calls.typed(Draft, "Write.", "Bees"))


def test_a_typed_answer_that_a_compatible_server_cut_off_says_so():
    choice = {"index": 0, "message": {"role": "assistant", "content": '{"ti'}, "finish_reason": "length"}
    with Loopback(lambda _: Response({"id": "1", "model": "m", "choices": [choice]})) as server:
        calls = ModelCalls(choose(Settings(model="openai:m", model_url=server.url)))
        with pytest.raises(ModelFailure, match="cut off"):
            asyncio.run(calls.typed(Draft, "Write.", "Bees"))


@pytest.mark.parametrize(
    ("fault", "interactive", "background"),
    [
        (gemini.quota("Minute", retry=7), [7], [7, 20, 60]),
        (gemini.quota("Minute", retry=55), [], [55, 55, 60]),
        (gemini.quota("Day"), [], []),
        (gemini.overloaded(), [1], [1]),
    ],
)
def test_only_background_work_waits_out_a_whole_minute(pauses, fault, interactive, background):
    with GeminiServer(then=fault) as server:
        for options, expected in (({}, interactive), ({"retries": BACKGROUND}, background)):
            pauses.clear()
            with pytest.raises(ModelFailure):
                ask(ModelCalls(choose(server.settings()), **options))
            assert pauses == expected
    assert len(server.requests) == 2 + len(interactive) + len(background)


def test_a_call_that_hangs_times_out():
    with pytest.raises(ModelFailure, match="took too long"):
        ask(ModelCalls(Provider("test", Scripted(replies=[hang]), timeout=0.05)))


@pytest.mark.parametrize("bug", [KeyError("quota"), ValueError("429")])
def test_a_bug_is_not_blamed_on_the_provider(bug):
    with pytest.raises(type(bug)):
        ask(ModelCalls(Provider("gemini:m", Scripted(replies=[bug]))))
