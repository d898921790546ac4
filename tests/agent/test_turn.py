import asyncio
import json
import threading
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from langchain_core.exceptions import ModelAuthenticationError
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from blogagent import clock
from blogagent.agent.turn import Agent
from blogagent.providers.base import Provider
from blogagent.schemas.chat import ChatRequest
from blogagent.services.chat import turns
from blogagent.tools import Tool
from blogagent.web.app import create_app
from tests.support.scripted import Scripted, call, hang, together


def user_count(client):
    return client.get("/api/users").json()["total"]


def test_the_reply_carries_rendered_counts_and_changes_whatever_the_model_says(say, client):
    made = say("create 3 mock users", call("create_mock_users", count=3), "There you go.")
    assert made["reply"].startswith("Created 3 mock users: user 2 “")
    assert made["reply"].endswith("\n\nThere you go.")
    assert [change["status"] for change in made["changes"]] == ["applied"]
    assert made["usage"] == {"model_calls": 2, "input_tokens": 200, "output_tokens": 20}

    counted = say("how many users do we have?", call("count_users"), "Loads.")
    assert "4 users: 1 owner, 3 authors" in counted["reply"]
    assert user_count(client) == 4


def test_a_failed_write_is_reported_even_if_the_model_claims_success(say):
    answer = say("add Ada", call("create_user", name="Ada", email="nonsense"), "Added her!")
    assert "Not done. email: not a valid e-mail address" in answer["reply"]
    assert answer["steps"][0]["ok"] is False and not answer["changes"]


def test_a_failure_is_reported_beside_a_success_of_the_same_tool(say):
    wrong, right = call("create_user", name="Ada"), call("create_user", name="Ada", email="ada@example.com")
    assert say("add them", together(wrong, right))["reply"].startswith(
        "Not done. email: Field required.\n\nCreated"
    )


def test_results_are_the_reply_when_the_model_adds_nothing(say):
    assert "1. Owner (user 1), owner" in say("who is here?", call("list_users"), "")["reply"]


def test_a_lists_true_total_follows_the_models_own_account(say):
    assert say("list", call("list_posts"), "You have 99.")["reply"] == "You have 99.\n\n0 posts."


def test_parallel_calls_run_in_order(say):
    calls = [call("create_user", name=f"N{n}", email=f"n{n}@example.com") for n in range(8)]
    answer = say("add them", together(*calls, call("count_users")))
    assert [step["data"].get("users") for step in answer["steps"][:8]] == [[n] for n in range(2, 10)]
    assert answer["steps"][-1]["data"] == {"total": 9}


def test_the_last_ten_messages_are_replayed_after_a_restart(say, settings, blog):
    for number in range(7):
        say(f"message {number}", call("count_users"), f"answer {number}")
    say("elsewhere", conversation="other")
    model = Scripted()
    with TestClient(create_app(settings, Provider("test", model)), headers=blog.headers()) as restarted:
        restarted.post("/api/chat", json={"message": "new"})
    seen = model.seen[0][1:]
    assert [m.text for m in seen if isinstance(m, HumanMessage)] == [
        *(f"message {n}" for n in range(2, 7)),
        "new",
    ]
    assert [type(m) for m in seen[:4]] == [HumanMessage, AIMessage, ToolMessage, AIMessage]


def test_conversations_are_private_and_can_be_forgotten(say, client, blog, model):
    say("my secret")
    ada = blog.headers(blog.person("Ada"))
    say("hello", headers=ada)
    assert "my secret" not in str(model.seen[-1])
    assert [m["content"] for m in client.get("/api/conversations/default").json()["items"]] == [
        "my secret",
        "OK.",
    ]
    assert client.delete("/api/conversations/default").status_code == 204
    assert client.get("/api/conversations/default").json()["total"] == 0
    assert client.get("/api/conversations/default", headers=ada).json()["total"] == 2


def test_a_loop_ends_and_its_write_is_made_once(say, client, model):
    answer = say("go", *(call("create_mock_users", count=2) for _ in range(20)))
    assert answer["usage"]["model_calls"] == 7 and "stopped after 7 steps" in answer["error"]
    assert user_count(client) == 3
    model.replies.clear()
    assert say("still there?")["reply"] == "OK."


@pytest.mark.parametrize(
    ("failure", "words"),
    [(ModelAuthenticationError("no"), "refused the key"), (RuntimeError("a secret"), "server's log")],
)
def test_a_write_before_a_failure_is_reported_and_the_conversation_goes_on(say, model, failure, words):
    answer = say("go", call("create_mock_users", count=1), failure)
    assert "Created 1 mock user" in answer["reply"] and words in answer["reply"]
    assert "a secret" not in answer["reply"]
    assert say("and now?")["error"] is None
    assert "Created 1 mock user" in str(model.seen[-1])


def test_an_empty_reply_is_explained(say):
    assert "empty reply" in say("hello", "", "")["error"]


def test_an_unknown_tool_is_an_error_that_the_model_can_read(say, model):
    say("go", call("drop_tables"))
    assert model.seen[-1][-1].text == "Error: There is no tool 'drop_tables'."


@pytest.mark.parametrize("name", ["self", "config", "run_manager", "callbacks"])
def test_an_invented_argument_is_refused_whatever_its_name(say, name):
    [step] = say("go", call("create_mock_users", count=1, **{name: "x"}))["steps"]
    assert not step["ok"] and name in step["result"]


def test_a_write_under_way_at_a_stop_is_reported_and_the_next_is_not_made(
    db, settings, blog, model, monkeypatch
):
    writing, stopped, run = threading.Event(), threading.Event(), Tool.run

    def held_up(*given):
        writing.set()
        stopped.wait(60)
        return run(*given)

    async def stop_half_way():
        turn = await Agent(db, Provider("test", model), settings).begin(blog.owner, ChatRequest(message="go"))
        await asyncio.to_thread(writing.wait, 60)
        turn.stop()
        asyncio.get_running_loop().call_later(0.05, stopped.set)
        return await turn.response()

    monkeypatch.setattr(Tool, "run", held_up)
    model.will(together(call("create_mock_users", count=2), call("create_mock_users", count=3)))
    answer = asyncio.run(stop_half_way())
    assert "Created 2 mock users" in answer.reply and "Stopped" in answer.reply
    assert len(answer.changes) == 1


def test_a_model_that_hangs_times_out(app, client, say):
    app.state.agent.provider.timeout = 0.05
    assert "too long" in say("hello", hang, hang)["error"]


def test_a_retry_with_the_same_key_gives_the_same_answer_and_writes_once(say, client):
    key = {"Idempotency-Key": "k1"}
    first = say("go", call("create_mock_users", count=2), headers=key)
    assert say("go", headers=key) == first
    assert user_count(client) == 3
    assert client.post("/api/chat", json={"message": "other"}, headers=key).status_code == 422


def test_a_key_whose_turn_failed_without_writing_can_be_used_again(say):
    key = {"Idempotency-Key": "k1"}
    assert say("go", ModelAuthenticationError("no"), headers=key)["error"]
    assert say("go", "Fine now.", headers=key)["reply"] == "Fine now."


def test_the_rate_limit_says_when_to_come_back(settings, say, client, travel):
    settings.turns_per_minute = 2
    say("one"), say("two")
    client.delete("/api/conversations/default")
    refused = client.post("/api/chat", json={"message": "three"})
    assert refused.status_code == 429 and 1 <= int(refused.headers["Retry-After"]) <= 60
    travel(clock.now() + timedelta(seconds=61))
    assert say("three")["reply"] == "OK."


def test_the_daily_budget_stops_further_turns(settings, say, client):
    settings.tokens_per_day = 200
    say("one"), say("two")
    assert "budget" in client.post("/api/chat", json={"message": "three"}).json()["detail"]
    assert [(u["turns"], u["input_tokens"]) for u in client.get("/api/usage").json()] == [(2, 200)]


def test_streamed_text_adds_up_to_the_reply_and_the_receipt_comes_before_the_prose(client, model):
    model.will(call("create_mock_users", count=1), "Done.")
    body = client.post("/api/chat", json={"message": "go"}, headers={"Accept": "text/event-stream"}).text
    events = [json.loads(line[6:]) for line in body.splitlines() if line.startswith("data: ")]
    assert [e["type"] for e in events if e["type"] != "CUSTOM"] == [
        *("RUN_STARTED", "TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_END", "TOOL_CALL_RESULT"),
        *(
            "TEXT_MESSAGE_START",
            "TEXT_MESSAGE_CONTENT",
            "TEXT_MESSAGE_CONTENT",
            "TEXT_MESSAGE_END",
            "RUN_FINISHED",
        ),
    ]
    assert (
        "".join(e["delta"] for e in events if e["type"] == "TEXT_MESSAGE_CONTENT")
        == events[-1]["result"]["reply"]
    )


def test_turns_of_one_conversation_run_one_after_the_other(db, settings, blog, model):
    async def slow(_messages):
        await asyncio.sleep(0.1)
        return "first answer"

    async def both():
        agent = Agent(db, Provider("test", model), settings)
        first = await agent.begin(blog.owner, ChatRequest(message="first"))
        await asyncio.gather(first.response(), agent.chat(blog.owner, ChatRequest(message="second")))

    model.will(slow)
    asyncio.run(both())
    assert [m.text for m in model.seen[1][1:]] == ["first", "first answer", "second"]


def test_a_stopped_turn_stores_what_it_did(db, settings, blog, model, say):
    async def stopped():
        turn = await Agent(db, Provider("test", model), settings).begin(blog.owner, ChatRequest(message="go"))
        while len(model.seen) < 2:
            await asyncio.sleep(0.01)
        turn.stop()
        return await turn.response()

    model.will(call("create_mock_users", count=2), hang)
    answer = asyncio.run(stopped())
    assert "Created 2 mock users" in answer.reply and "Stopped" in answer.reply
    assert say("next")["reply"] == "OK."


def test_a_turn_that_died_is_closed_by_the_next_and_can_write_no_more(
    db, settings, blog, say, client, travel
):
    with db.write() as session:
        dead = turns.begin_turn(session, blog.owner, ChatRequest(message="go"), "k1", settings).turn_id
    blog.tool("create_mock_users", turn=dead, count=2)
    travel(clock.now() + 2 * turns.LEASE)
    answer = say("go", headers={"Idempotency-Key": "k1"})
    assert "Created 2 mock users" in answer["reply"] and "server stopped" in answer["error"]
    assert not blog.tool("create_mock_users", turn=dead, count=1).ok
    assert user_count(client) == 3


@pytest.mark.parametrize(
    ("message", "cause"),
    [("x" * 20_001, "20,000 characters"), ("a\x00b", "NUL"), ("  ", "empty")],
    ids=range(3),
)
def test_a_bad_message_is_refused_with_its_cause(client, message, cause):
    refused = client.post("/api/chat", json={"message": message})
    assert refused.status_code == 422 and cause in refused.json()["detail"]


def test_a_model_is_told_which_blank_conditions_were_taken_for_filler(say, model):
    reply = say("Empty posts?", call("count_posts", max_words=0, period="", status=""), "None.")["reply"]
    assert "Ignored as blank: max_words." in model.seen[-1][-1].text and "Ignored" not in reply
    say("Empty posts?", call("count_posts", max_words=0), "None.")
    assert "Ignored" not in model.seen[-1][-1].text
