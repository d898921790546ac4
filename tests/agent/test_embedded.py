"""Whole conversations on the real embedded model."""

import re

import pytest

from blogagent.web.app import create_app
from tests.conftest import settings_for
from tests.support.web import DANCE, FRISCH, WINTER, Web

pytestmark = [pytest.mark.model, pytest.mark.timeout(1800)]


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def settings(new_database):
    with Web() as web:
        yield settings_for(new_database(), **web.settings)


@pytest.fixture
def app(settings):
    return create_app(settings)


def test_the_first_three_requests_leave_the_right_data(say, client):
    say("create 3 mock users")
    say("create 2 blog posts for user 1")
    assert "4 users: 1 owner, 3 authors" in say("how many users do we have?")["reply"]
    assert client.get("/api/users").json()["total"] == 4
    posts = [
        client.get(f"/api/posts/{post['id']}").json() for post in client.get("/api/posts").json()["items"]
    ]
    assert [(post["author_id"], post["status"]) for post in posts] == [(1, "draft")] * 2
    assert all(len(post["content"].split()) > 20 for post in posts)


def test_a_question_is_followed_up_and_its_answer_used(say, blog):
    (
        blog.person("Sam One"),
        blog.person("Sam Two"),
        blog.post("Tides", author_id=3),
        blog.post("Owls", author_id=3),
    )
    assert "Which do you mean" in say("list Sam's drafts")["reply"]
    assert say("Sam Two")["steps"][0]["data"]["posts"] == [2, 1]
    assert "am or pm" in say("schedule the second one for Friday at 9")["reply"]
    assert "Schedule post 1 “Tides” for Fri" in say("am")["reply"]
    say("yes")
    assert "1 scheduled post by Sam Two" in say("how many has he got scheduled?")["reply"]
    assert "e-mail address of “Jo Park”" in say("add Jo Park")["reply"]
    assert "Created 1 user: user 4 “Jo Park”" in say("it's jo@example.com")["reply"]
    assert not say("delete every post except Owls and post 1")["changes"]


def test_a_research_draft_holds_only_words_of_its_sources(say, client):
    assert say("research how honey bees communicate on the web and write a draft from it")["changes"]
    [draft] = [change for change in say("yes")["changes"] if change["status"] == "pending"]
    client.post(f"/api/changes/{draft['id']}/approve").raise_for_status()
    body = client.get("/api/posts/1").json()["content"].partition("Sources")[0]
    starts = {word[:4] for word in re.findall(r"\w{4,}", body.lower())}
    assert "danc" in starts
    assert starts <= {word[:4] for word in re.findall(r"\w+", f"{DANCE} {FRISCH} {WINTER}".lower())}
