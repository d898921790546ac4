"""What a reader sends, and what becomes of it."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from blogagent import clock, limits
from blogagent.services.changes import site_generation
from blogagent.web.site import commenting
from tests.support.comments import comment, reply, statuses

TYPED = {"name": "Ann <b>", "email": "ann@example.com", "content": "\nFirst line\n</textarea>second"}


@pytest.fixture
def send(reader, post):
    def send(expect=303, by=reader, headers=None, **fields):
        response = by.post("/comment", data={"post": post.id, **TYPED, **fields}, headers=headers)
        assert response.status_code == expect, response.text
        return response

    return send


def refusal(response, **changed):
    """Its words, once the form is seen to hold all that was typed."""
    page = BeautifulSoup(response.text, "lxml")
    kept = {name: page.select_one(f".comment-form [name={name}]") for name in TYPED}
    kept = {name: field.get("value", field.get_text().removeprefix("\n")) for name, field in kept.items()}
    assert kept == TYPED | changed
    return page.select_one("[role=alert]").get_text()


def test_the_form_of_a_cached_page_works_with_no_cookie_and_holds_the_comment(post, reader, look, client):
    form = look().select_one("form.comment-form")
    fields = {field["name"]: field.get("value", "") for field in form.select("[name]")}
    sent = reader.post(form["action"], data=fields | {"name": "Zoë", "content": "Ünï\r\ncode"})
    assert sent.status_code == 303 and "once it is approved" in reader.get(sent.headers["location"]).text
    assert not reader.cookies and not look().select("li.comment, script")
    (held,) = client.get("/api/comments").json()["items"]
    assert (held["name"], held["content"], held["status"]) == ("Zoë", "Ünï\ncode", "pending")


def test_a_held_comment_leaves_the_cache_the_log_and_previews_alone(blog, post, send, client):
    comment(blog, post)
    previews = [
        blog.tool("moderate_comments", approve=["all"]).change,
        blog.tool("update_post", post="Tides", append="More.").change,
    ]
    before = blog.read(site_generation), client.get("/api/changes").json(), blog.get(post)
    send()
    assert (blog.read(site_generation), client.get("/api/changes").json(), blog.get(post)) == before
    assert [blog.approve(preview).status for preview in previews] == ["applied"] * 2
    assert statuses(blog) == {1: "approved", 2: "pending"}


def test_sending_twice_holds_one_and_a_robot_is_thanked_for_nothing(blog, send):
    answers = send(), send(), send(content="Buy pills", subject="Pills")
    assert len({answer.headers["location"] for answer in answers}) == 1 and len(statuses(blog)) == 1


def test_a_refused_comment_keeps_the_typing(blog, post, send):
    for changed, cause in [
        ({"content": "x" * 5001}, "5,000 characters, and this has 5,001"),
        ({"content": " "}, "text cannot be empty"),
        ({"name": ""}, "name cannot be empty"),
        ({"name": "x" * 121}, "at most 120"),
        ({"email": "ann@"}, "not a valid e-mail address"),
    ]:
        assert cause in refusal(send(422, **changed), **changed)
    assert "NUL" in send(422, content="a\0b").text
    assert "another site" in refusal(send(403, headers={"sec-fetch-site": "cross-site"}))
    gone = send(409, parent=comment(blog, post))
    assert "is gone" in refusal(gone) and 'name="parent"' not in gone.text
    blog.edit(post, comment_status="closed")
    assert "takes no comments" in refusal(send(404))
    assert len(statuses(blog)) == 1


def test_a_reader_does_not_wait_for_a_long_write(db, send, monkeypatch):
    monkeypatch.setattr(commenting, "_LOCK_SECONDS", 0.01)
    with db.write():
        assert "busy" in refusal(send(503))


@pytest.mark.parametrize("body", [b"", b"\xff\xfe=%ff", b"a=1&" * 50, b'{"post": 1}', b"post=" + b"9" * 40])
def test_what_is_not_the_form_is_refused(post, reader, body):
    assert reader.post("/comment", content=body).status_code == 422


def test_each_client_may_send_a_few_in_a_while(app, send, travel):
    def at(address):
        return TestClient(app, follow_redirects=False, client=(address, 1))

    for number in range(limits.COMMENTS_PER_CLIENT):
        send(by=at(f"2001:db8::{number + 1}"), content=f"Number {number}")
    refused = send(429, by=at("2001:db8::ff"))  # one household has all of these addresses
    assert "in 10 minutes" in refusal(refused) and int(refused.headers["retry-after"]) > 500
    send(by=at("2001:db8:1::1"), content="A neighbour")
    travel(clock.now() + timedelta(minutes=limits.COMMENT_MINUTES))
    send(by=at("2001:db8::ff"))


def test_the_queue_is_bounded_and_one_post_cannot_fill_it(blog, post, send, monkeypatch):
    monkeypatch.setattr(limits, "HELD_COMMENTS_PER_POST", 2)
    monkeypatch.setattr(limits, "HELD_COMMENTS", 3)
    other = blog.post("Other", status="published")
    send(content="One"), send(content="Two")
    assert "no more can be taken" in refusal(send(429))
    send(post=other.id, content="Three")
    send(429, post=other.id)
    blog.edit(post, status="trashed")
    send(post=other.id)


def test_nobody_passes_for_the_staff(blog, post, send, look, client):
    blog.post("Hers", by=blog.person("Ada Byron"), status="published")
    blog.person("Not Public")
    for name in ("Ada Byron", "ADA  BYRÓN.", "Ａｄａ\u200bByron", "My blog", "Bob (Staff)"):
        assert "one of the blog's own" in refusal(send(422, name=name), name=name)
    send(name="Not Public", email="ada.byron@example.com", user_id=1, status="approved")
    assert statuses(blog) == {1: "pending"}
    reply(blog, 1)
    assert [bool(li.select(".staff")) for li in look().select("li.comment")] == [False, True]


def test_letters_from_another_alphabet_do_not_disguise_a_staff_name(blog, post, send):
    blog.post("Hers", by=blog.person("Ada Byron"), status="published")
    for name in ("\u0410da Byr\u03bfn", "My bl\u043eg", "Bob (St\u0430ff)"):
        assert "one of the blog's own" in refusal(send(422, name=name), name=name)
    for name in ("Ida Byron", "Иван Блок"):
        send(name=name)
    assert len(statuses(blog)) == 2
