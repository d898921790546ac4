"""Every release must open a blog of the first version, whole. Never regenerate the fixtures."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest

from tests.conftest import settings_for

FIXTURES = Path(__file__).parent / "fixtures"
FEED_IDS = {
    "sqlite": "urn:uuid:a91db306-57d0-483e-ab88-4a488e2242e9",
    "postgres": "urn:uuid:80a64e3b-17ed-4f0a-b62b-ca4012dfa4c9",
}


@pytest.fixture
def settings(backend, new_database, tmp_path, travel):
    travel(datetime(2027, 1, 1, tzinfo=UTC))  # within a day of its previews
    if backend == "sqlite":
        return settings_for(
            f"sqlite:///{shutil.copy(FIXTURES / 'first-version.sqlite', tmp_path / 'blog.db')}"
        )
    with psycopg.connect(url := new_database(empty=True)) as connection:
        connection.execute((FIXTURES / "first-version.postgres.sql").read_bytes())
    return settings_for(url)


def test_its_data_tokens_and_addresses_are_all_there(client, backend):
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
    assert FEED_IDS[backend] in client.get("/feed.xml").text
    totals = [
        client.get(f"/api/posts?{query}").json()["total"]
        for query in ("q=東京", "kind=page", "status=trashed")
    ]
    assert totals == [1, 1, 1]


def test_its_log_can_still_be_undone_and_approved(client):
    fix = client.get("/api/changes").json()["items"][0]
    assert client.post(f"/api/changes/{fix['id']}/undo").is_success
    assert client.get("/api/posts/1").json()["content"] == "We recieve guests."
    *_, submission = client.get("/api/changes?waiting_for_me=true").json()["items"]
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


@pytest.mark.parametrize("backend", ["postgres"])
def test_a_models_waiting_preview_now_shows_its_text_and_still_applies(client):
    [row, _tag] = client.get("/api/changes/12").json()["rows"]
    assert {"field": "text", "passages": [{"text": "Written by a model.", "by_model": True}]} in row["text"]
    assert client.post("/api/changes/12/approve").is_success
    assert "Written by a model." in client.get("/tags/wind").text


def test_its_log_keeps_its_readers(client, blog):
    def summaries(person):
        return client.get("/api/changes", headers=blog.headers(person)).text

    editor, admin = summaries(blog.person("Ed", "editor")), summaries(blog.person("Al", "admin"))
    assert "Edited the text" in editor and "as contributor" not in editor
    assert "as contributor" in admin and "British" not in admin


def test_its_trash_can_be_emptied(client):
    assert client.delete("/api/trash").json()["summary"] == "Erased 1 post from the trash."
    assert "“Old”" not in client.get("/api/changes").text
