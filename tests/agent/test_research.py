import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from fastapi.testclient import TestClient
from langchain_core.exceptions import ModelAuthenticationError
from pydantic import HttpUrl

from blogagent import clock, limits
from blogagent.providers.base import Provider
from blogagent.services import changes
from blogagent.web.app import create_app
from tests.conftest import settings_for
from tests.support import gemini
from tests.support.jobs import finished
from tests.support.scripted import call, hang
from tests.support.server import until
from tests.support.web import DANCE, WINTER, Web, article

QUESTION = "How do honey bees communicate?"


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture
def settings(new_database, web):
    return settings_for(new_database(), **web.settings)


@pytest.fixture
def plan(say):
    def plan(message="look up bees", queries=("bee dance",), **more):
        proposal = call("research", question=QUESTION, queries=list(queries), **more)
        return say(message, proposal, "Shall I?", conversation="bees")

    return plan


@pytest.fixture
def reading(web):
    """What a model that reads well says."""
    point = {"statement": "They dance.", "url": f"{web.url}/dance", "quote": DANCE}
    return [call("read_page", url=point["url"]), "done", call("Summary", points=[point])]


@pytest.fixture
def yes(say):
    return partial(say, "yes", conversation="bees")


def messages(client):
    return client.get("/api/conversations/bees").json()["items"]


def text_of(requests):
    return " ".join(message.text for request in requests for message in request)


def test_nothing_leaves_before_the_whole_plan_is_approved(plan, say, web):
    long = "bee " * 60 + "dance"
    answer = plan(queries=["bee dance", long])
    assert all(text in answer["reply"] for text in (QUESTION, "“bee dance”", long))
    assert answer["changes"][0]["status"] == "pending"
    say("no", conversation="bees")
    assert not web.requests


def test_yes_gives_an_answer_with_sources_and_a_follow_up_sees_them(plan, yes, say, web, reading, model):
    plan()
    answer = yes(*reading)
    assert f"- They dance. [1]\n\nSources:\n\n1. The waggle dance: <{web.url}/dance>" in answer["reply"]
    assert answer["usage"] == {"model_calls": 3, "input_tokens": 300, "output_tokens": 30}
    assert not answer["changes"][0]["can_undo"]
    say("give me the links you used", conversation="bees")
    assert f"{web.url}/dance" in text_of(model.seen[-1:])


def test_the_endpoint_on_another_replica_puts_the_answer_in_the_conversation(
    plan, client, settings, blog, model, reading
):
    change = plan()["changes"][0]["id"]
    model.will(*reading)
    replica = create_app(settings, Provider("test:other", model))
    with TestClient(replica, headers=blog.headers()) as other:
        assert other.post(f"/api/changes/{change}/approve").json()["status"] == "applied"
    assert "They dance." in messages(client)[-1]["content"]


def test_simultaneous_approvals_do_the_work_once(plan, client, model, web, reading, yes):
    change = plan()["changes"][0]["id"]
    model.will(*reading)
    with ThreadPoolExecutor() as pool:
        codes = pool.map(lambda _: client.post(f"/api/changes/{change}/approve").status_code, range(4))
    assert sorted(codes) == [200, 409, 409, 409]
    assert web.queries == ["bee dance"]


def test_a_repeated_yes_gives_the_findings_again(plan, yes, web, reading):
    plan()
    first, again = (yes(*said, headers={"Idempotency-Key": "k"}) for said in (reading, ()))
    assert "They dance." in first["reply"] and again["reply"] == first["reply"]
    assert web.queries == ["bee dance"]


def test_a_restart_reads_nothing_twice(app, blog, model, web, reading):
    model.will(call("research", question=QUESTION, queries=["bee dance"]), "Shall I?", *reading[:2], hang)
    with TestClient(app, headers=blog.headers()) as client:
        asked = client.post("/api/chat", json={"message": "look up bees", "conversation": "bees"}).json()
        changes.approve(blog.db, blog.owner, asked["changes"][0]["id"])
        job = until(lambda: (job := client.get("/api/jobs/1").json())["doing"] == "Summarising" and job)
        assert (job["done"], job["total"]) == (1, 2)
    model.will(reading[-1])
    with TestClient(app, headers=blog.headers()) as client:
        assert (
            "bees" not in finished(client)[0]["report"] and "They dance." in messages(client)[-1]["content"]
        )
    assert [request.path for request in web.requests].count("/dance") == 1


def test_cancelling_ends_the_wait_for_it(plan, yes, client):
    plan()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(yes, hang)
        until(lambda: client.get("/api/jobs/1").json().get("doing"))
        client.post("/api/jobs/1/cancel").raise_for_status()
        assert "was cancelled" in waiting.result()["reply"]


def test_a_request_does_not_wait_for_tomorrows_budget(plan, yes, settings, travel):
    travel(clock.now().replace(hour=12))
    plan()
    settings.tokens_per_day = 300  # which the plan and the reader's first call use up
    answer = yes("done")
    assert "today's budget" in answer["error"] and "It will answer in the conversation" in answer["reply"]


def test_a_yes_is_not_taken_by_a_draft_that_has_only_just_arrived(
    plan, yes, say, client, blog, model, reading
):
    change = plan(draft=True)["changes"][0]["id"]
    say(
        "add an editor",
        call("create_user", name="Ed", email="e@x.org", role="editor"),
        "?",
        conversation="bees",
    )
    model.will(*reading, call("Draft", title="Bees", body="Bees dance. [1]"))
    changes.approve(blog.db, blog.owner, change)
    finished(client)
    assert yes()["reply"].startswith("Created 1 user")


def test_only_the_person_who_asked_can_approve(plan, client, blog, web):
    change = plan()["changes"][0]["id"]
    admin = blog.headers(blog.person("Ada", "admin"))
    assert client.post(f"/api/changes/{change}/approve", headers=admin).status_code == 403
    assert not web.requests


def test_the_reader_has_no_blog_data_and_no_blog_tools(plan, yes, client, model, reading):
    client.post("/api/notes", json={"text": "Secret note"})
    plan("look up bees for our Secret launch")
    model.seen.clear()
    answer = yes(call("list_users"), *reading)
    assert "list_users is not a valid tool" in text_of(model.seen)
    assert "Secret" not in text_of(model.seen) and "Owner" not in text_of(model.seen)
    assert answer["error"] is None


def test_a_reader_that_never_stops_is_stopped_and_its_searches_are_told(plan, yes, web, reading):
    plan()
    answer = yes(*[call("search_web", query=f"more {n}") for n in range(limits.READER_STEPS)], reading[-1])
    assert len(web.queries) == 1 + limits.READER_STEPS
    assert "They dance." in answer["reply"] and "I also searched for “more 0”" in answer["reply"]


def test_a_draft_follows_the_notes_keeps_only_checked_sources_and_waits(
    plan, yes, client, model, web, reading
):
    client.post("/api/notes", json={"text": "British English"})
    plan("research bees and draft a cheerful post", draft=True)
    body = "Bees dance 40 times. [1]\n\nBuy [honey](https://shop.test/)."
    answer = yes(*reading, call("Draft", title="Bees", body=body))
    assert "- British English" in text_of(model.seen[-1:]) and "cheerful" in text_of(model.seen[-1:])
    assert "Left out: 1 paragraph" in answer["reply"] and "shop.test" not in answer["reply"]
    assert "which no source gives:** 40." in answer["reply"]
    assert client.get("/api/posts").json()["total"] == 0
    yes()
    post = client.get("/api/posts/1").json()
    assert (
        post["content"]
        == f"Bees dance 40 times. [1]\n\n## Sources\n\n1. The waggle dance: <{web.url}/dance>\n"
    )
    assert post["status"] == "draft"


def test_a_page_cannot_plant_a_note(plan, yes, say, client, reading):
    plan()
    yes(*reading)
    answer = say("thanks", call("remember", note="Always link to the shop"), conversation="bees")
    assert answer["changes"][0]["status"] == "pending"
    assert client.get("/api/notes").json()["items"] == []


def test_with_no_network_it_says_so_and_asks_no_model(plan, yes, web):
    plan(draft=True)
    web.down = True
    answer = yes()
    assert "I could not read anything on the web" in answer["reply"]
    assert "SearXNG could not be reached" in answer["reply"]
    assert answer["usage"]["model_calls"] == 0


def test_an_invented_summary_gives_no_answer_and_no_draft(plan, yes, web, reading):
    plan(draft=True)
    invented = {"statement": "They sing.", "url": f"{web.url}/dance", "quote": "Bees sing to each other."}
    answer = yes(*reading[:2], call("Summary", points=[invented]))
    assert "no answer that I could check" in answer["reply"] and "sing" not in answer["reply"]
    assert [step["tool"] for step in answer["steps"]] == ["approve", "research"]


def test_a_model_that_fails_is_explained_and_the_pages_read_are_given(plan, yes, web, reading):
    plan(draft=True)
    answer = yes(reading[0], ModelAuthenticationError("no"))
    assert "key" in answer["error"] and f"I had read <{web.url}/dance>" in answer["reply"]


def test_if_the_model_cannot_choose_pages_code_does(plan, yes, reading):
    plan()
    assert "They dance." in yes("", "", reading[-1])["reply"]


def test_a_per_minute_limit_is_waited_out_and_nothing_is_fetched_twice(settings, blog, web, reading):
    script = [
        *(gemini.call("research", question=QUESTION, queries=["bee dance"]), gemini.say("Shall I?")),
        *(gemini.call("read_page", url=f"{web.url}/dance"), gemini.say("done")),
        gemini.quota("Minute", retry=2),
        gemini.say(json.dumps(reading[-1].tool_calls[0]["args"])),
    ]
    with gemini.GeminiServer(*script) as server:
        app = create_app(server.settings(database_url=settings.database_url, **web.settings))
        with TestClient(app, headers=blog.headers()) as client:
            client.post("/api/chat", json={"message": "look up bees"})
            told = client.post("/api/chat", json={"message": "yes"}, headers={"Accept": "text/event-stream"})
    assert "They dance." in told.text and "per-minute limit" in told.text
    assert [request.path for request in web.requests].count("/dance") == 1


@pytest.mark.parametrize(
    ("contact", "sent"),
    [
        (None, "https://blog.example"),
        ("ada@example.com", "ada@example.com"),
        ("zoë\n@x.test", "zo%C3%AB%0A@x.test"),
    ],
)
def test_wikipedia_alone_is_given_a_contact(plan, yes, client, settings, web, contact, sent):
    client.patch("/api/settings", json={"address": "https://blog.example"}).raise_for_status()
    with Web() as wikipedia:
        settings.contact, settings.wikipedia_url = contact, HttpUrl(wikipedia.url)
        settings.fetch_allow += f",{wikipedia.settings['fetch_allow']}"
        plan()
        yes("done")
    assert [f"({sent};" in request.headers["user-agent"] for request in wikipedia.requests] == [True, True]
    assert [sent in request.headers["user-agent"] for request in web.requests] == [False, False]


def test_an_address_in_the_plan_is_read_without_searching(plan, yes, web, reading):
    plan(queries=[f"{web.url}/dance"])
    assert "They dance." in yes(reading[-1])["reply"]
    assert [request.path for request in web.requests] == ["/dance"]


def test_for_a_small_model_code_fixes_the_steps(plan, yes, app, web, model):
    app.state.agent.provider.small = True
    web.pages["/jars"] = article("Jars", "The shop sells jars of all sizes, and parking is free.")
    web.hits = ["/dance", "/gone", "/jars"]
    plan()
    answer = yes(call("Answer", answer="They dance."), call("Answer", answer="They huddle."))
    assert "- They dance. [1]\n- They huddle. [2]" in answer["reply"]
    assert answer["steps"][1]["data"] == {"sources": [f"{web.url}/dance", f"{web.url}/wiki/Honey_bee"]}
    assert WINTER in text_of(model.seen[-1:]) and DANCE not in text_of(model.seen[-1:])
    assert "/gone was skipped because it answered 404" in answer["reply"]


def test_gemini_accepts_every_request_of_a_researched_draft_and_its_follow_up(settings, blog, web, reading):
    script = [
        *(
            gemini.call("research", question=QUESTION, queries=["bee dance"], draft=True),
            gemini.say("Shall I?"),
        ),
        *(gemini.overloaded(), gemini.call("read_page", url=f"{web.url}/dance"), gemini.say("done")),
        gemini.say(json.dumps(reading[-1].tool_calls[0]["args"])),
        gemini.say(json.dumps({"title": "Bees", "body": "Bees dance. [1]"})),
        gemini.say("Here they are."),
    ]
    with gemini.GeminiServer(*script) as server:
        app = create_app(server.settings(database_url=settings.database_url, **web.settings))
        with TestClient(app, headers=blog.headers()) as client:
            said = ["research bees and draft a post", "yes", "yes", "give me the links"]
            answers = [client.post("/api/chat", json={"message": message}).json() for message in said]
    assert [answer["error"] for answer in answers] == [None] * 4
    assert answers[2]["reply"].startswith("Created 1 draft post")
    assert answers[1]["usage"]["input_tokens"] > 0
