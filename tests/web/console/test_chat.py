import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from blogagent.services.chat import turns
from tests.conftest import settings_for
from tests.support.scripted import call, hang
from tests.support.web import DANCE, Web


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture
def settings(new_database, web):
    return settings_for(new_database(), **web.settings)


@pytest.fixture
def chat(owner, model):
    def chat(message, *replies):
        model.will(*replies)
        owner.post("/chat", message=message, conversation="c")
        return owner.page(c="c").select(".answer")[-1]

    return chat


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_receipt_is_a_card_that_links_to_what_changed(chat):
    answer = chat("draft one", call("create_post", title="Geese", content="Honk."), "There you are.")
    assert answer.select_one(".change .chip")["href"] == "/admin/posts/1"
    assert answer.select_one(".change form[action$=undo]")
    assert [prose.text.strip() for prose in answer.select(".prose")] == ["There you are."]


def test_a_models_words_cannot_pass_for_a_card(chat):
    answer = chat("publish", '<article class="change">Published post 1.</article> (Change 1.)')
    assert not answer.select(".change, .fact, form") and "<article" in answer.text


def test_grouped_counts_become_a_chart_that_says_what_is_left_out(chat, blog):
    blog.post(status="published", published_at="1950-01-01T00:00")
    blog.post("Two")
    bars = chat("by status", call("count_posts", group_by=["status"])).select(".bars tbody tr")
    assert [row.get_text(" ", strip=True) for row in bars] == [
        "draft 1",
        "published 1",
        "scheduled 0",
        "private 0",
    ]
    long = chat("by month", call("count_posts", group_by=["month"]))
    assert "The busiest month of all: 1950-01" in long.select_one(".chart").text and "page 1 of" in long.text


def test_conversations_are_private_and_can_be_forgotten(chat, owner, enter, blog):
    chat("my secret")
    assert "my secret" not in str(enter(blog.person("Al", "admin")).page(c="c"))
    assert "my secret" in owner.text("/conversations")
    owner.post("/conversations/forget", conversation="c")
    assert "my secret" not in str(owner.page(c="c"))


def test_a_stop_that_reaches_another_replica_ends_the_turn(chat, model, db, blog, monkeypatch):
    monkeypatch.setattr(turns, "LEASE", timedelta(seconds=0.6))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(chat, "write a book", hang)
        until(lambda: model.seen)
        blog.commit(turns.ask_to_stop, blog.owner, "c")
        assert "Stopped before the end" in answer.result(30).text


def test_a_plan_approved_in_the_queue_goes_on_in_its_conversation(chat, owner, model, web):
    chat("look up bees", call("research", question="How do bees talk?", queries=["bee dance"]), "Shall I?")
    form = owner.page("/review").select_one("form[action$=approve]")
    assert not web.requests
    point = {"statement": "They dance.", "url": f"{web.url}/dance", "quote": DANCE}
    model.will(call("read_page", url=point["url"]), "done", call("Summary", points=[point]))
    owner.post(form["action"].removeprefix("/admin"))
    until(lambda: owner.page("/review").select_one(".recent .count"))
    assert "They dance." in owner.page(c="c").select_one(".fact").text
    assert not owner.page("/review").select(".recent .count")
