"""Every release must open a blog of the first version, whole. Never regenerate the fixture."""

import shutil
from pathlib import Path

import pytest

from tests.conftest import settings_for


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def settings(tmp_path):
    path = shutil.copy(Path(__file__).parent / "fixtures" / "first-version.sqlite", tmp_path / "blog.db")
    return settings_for(f"sqlite:///{path}")


def test_its_data_tokens_and_addresses_are_all_there(client):
    people = client.get("/api/users", headers={"Authorization": "Bearer first-version"}).json()["items"]
    assert [(person["name"], person["role"]) for person in people] == [
        ("Owner", "owner"),
        ("Tom Ünal", "contributor"),
    ]
    post = client.get("/api/posts/1").json()
    assert (post["content"], post["tags"], post["coauthor_ids"]) == ("We receive guests.", ["news"], [2])
    assert post["published_at"] == "2025-03-01T09:00:00Z"
    assert client.get(post["cover"]).headers["Content-Type"] == "image/png"
    assert client.get("/posts/cafe-東京").url.path == "/posts/cafe"
    totals = [
        client.get(f"/api/posts?{query}").json()["total"]
        for query in ("q=東京", "kind=page", "status=trashed")
    ]
    assert totals == [1, 1, 1]


def test_its_log_can_still_be_undone_and_approved(client):
    fix = client.get("/api/changes").json()["items"][0]
    assert client.post(f"/api/changes/{fix['id']}/undo").is_success
    assert client.get("/api/posts/1").json()["content"] == "We recieve guests."
    [submission] = client.get("/api/changes?waiting_for_me=true").json()["items"]
    assert (
        client.post(f"/api/changes/{submission['id']}/approve").json()["summary"]
        == "Published post 4 “Bees”."
    )


def test_its_conversation_and_notes_reach_the_model(say, model):
    say("hello again")
    assert "- We write British English" in model.seen[0][0].text
    assert [message.name for message in model.seen[0] if message.type == "tool"] == [
        "remember",
        "replace_text",
    ]
