from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO

import pytest
from fastapi.testclient import TestClient
from PIL import Image
from sqlalchemy import select

from blogagent import clock
from blogagent.errors import Unavailable
from blogagent.models import KeyedRequest
from blogagent.providers.base import Provider
from blogagent.services import idempotency
from blogagent.services.posts import posts
from blogagent.web import idempotency as keyed
from blogagent.web.app import create_app

KEY = {"Idempotency-Key": "one"}


def publish(client, title="Geese", **headers):
    return client.post("/api/posts", json={"title": title, "status": "published"}, headers=KEY | headers)


def count(client):
    return client.get("/api/posts").json()["total"]


def failing(error):
    def fail(*_arguments):
        raise error

    return fail


def test_a_repeat_gets_the_first_answer_with_any_of_the_persons_tokens(client, blog):
    first, again = publish(client), publish(client, **blog.headers())
    assert (again.status_code, again.json(), count(client)) == (201, first.json(), 1)
    assert again.headers["blogagent-change"] == first.headers["blogagent-change"]
    assert "idempotent-replayed" in again.headers and "idempotent-replayed" not in first.headers


def test_simultaneous_duplicates_on_two_replicas_run_once(client, settings, model):
    replica = TestClient(create_app(settings, Provider("test:scripted", model)), headers=client.headers)
    with replica, ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(publish, [client, replica] * 3))
    assert {(answer.status_code, answer.json()["id"]) for answer in answers} == {(201, 1)}
    assert count(client) == 1


def test_a_key_is_one_persons_and_needs_a_token(client, blog):
    assert publish(client).json()["id"] != publish(client, **blog.headers(blog.person("Ada"))).json()["id"]
    assert publish(client, Authorization="Bearer wrong").status_code == 401


def test_a_key_is_refused_for_another_request_until_it_expires(client, travel):
    publish(client)
    assert "different request" in publish(client, "Swans").json()["detail"]
    assert client.post("/api/posts/1/restore", headers=KEY).status_code == 422
    travel(clock.now() + idempotency.LIFE + timedelta(seconds=1))
    assert publish(client, "Swans").status_code == 201


@pytest.mark.parametrize("key", ["", "k" * 201])
def test_a_key_of_a_wrong_length_is_refused(client, key):
    assert (publish(client, **{"Idempotency-Key": key}).status_code, count(client)) == (422, 0)


@pytest.mark.parametrize("error", [Unavailable("Busy."), RuntimeError()])
def test_a_failure_that_wrote_nothing_can_be_retried(client, monkeypatch, error):
    with monkeypatch.context() as patch:
        patch.setattr(posts, "create_post", failing(error))
        assert publish(client).status_code >= 500
    assert (publish(client).status_code, count(client)) == (201, 1)


def test_a_failure_after_a_first_transaction_is_not_run_again(client, blog, monkeypatch):
    tom = blog.headers(blog.person("Tom", "contributor"))
    with monkeypatch.context() as patch:
        patch.setattr(posts, "update_post", failing(Unavailable("Busy.")))
        assert publish(client, **tom).status_code == 503
    assert "may have been done" in publish(client, **tom).json()["detail"]
    assert count(client) == 1


def test_a_write_whose_answer_was_never_stored_is_not_run_again(client, monkeypatch, travel):
    monkeypatch.setattr(idempotency, "finish", failing(Unavailable("Gone.")))
    monkeypatch.setattr(keyed, "WAIT_SECONDS", 0)
    assert publish(client).status_code == 201
    assert (soon := publish(client)).status_code == 409 and soon.headers["retry-after"]
    travel(clock.now() + timedelta(hours=1))
    assert "may have been done" in publish(client).json()["detail"]
    assert count(client) == 1


def test_a_new_token_is_replayed_but_cannot_be_read_from_the_database(client, blog, db):
    token = client.post("/api/tokens", json={}, headers=KEY).json()["token"]
    assert client.post("/api/tokens", json={}, headers=KEY).json()["token"] == token
    assert client.post("/api/tokens", json={}, headers=KEY | blog.headers()).status_code == 409
    with db.read() as session:
        assert token.encode() not in session.scalars(select(KeyedRequest.answer)).one()


def test_forgotten_answers_leave_their_keys_used(client, blog):
    publish(client)
    blog.commit(idempotency.forget_answers)
    assert "status 201" in publish(client).json()["detail"]
    assert count(client) == 1


def test_an_upload_is_the_same_request_whatever_its_boundary(client):
    Image.new("RGB", (4, 3)).save(picture := BytesIO(), "PNG")
    first, again = (client.post("/api/images", files={"file": picture.getvalue()}, headers=KEY) for _ in "12")
    assert again.json() == first.json() and again.headers["idempotent-replayed"]


def test_every_post_documents_the_header(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path in (path for path in paths if path.startswith("/api") and "post" in paths[path]):
        assert "idempotency-key" in [one["name"].lower() for one in paths[path]["post"]["parameters"]], path
