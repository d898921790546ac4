"""Over REST: roles, undo and erasure."""

import pytest
from sqlalchemy import select

from blogagent.errors import Conflict
from blogagent.models import ChangeRow, Message
from blogagent.services.upkeep import mock
from tests.support.comments import comment, reply, statuses
from tests.support.scripted import call


def stored(blog):
    columns = (ChangeRow.before, ChangeRow.after), (Message.content, Message.steps, Message.transcript)
    return repr([blog.data(), *(blog.read(lambda s, c=c: s.execute(select(*c)).all()) for c in columns)])


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_a_search_ignores_case_in_any_script_and_takes_signs_as_typed(post, blog, client):
    comment(blog, post, "Привет (1+1) \\d", name="Élodie")
    for words, found in {"élodie": 1, "пРИВЕТ (1+1) \\d": 1, "(": 1, "l.die": 0}.items():
        assert client.get("/api/comments", params={"q": words}).json()["total"] == found


def test_create_read_update_and_delete(post, client):
    def ids(**query):
        return [item["id"] for item in client.get("/api/comments", params=query).json()["items"]]

    made = client.post("/api/comments", json={"post_id": post.id, "name": "Ann", "content": "100% so"})
    assert (made.status_code, made.json()["status"], made.json()["user_id"]) == (201, "pending", None)
    ours = client.post("/api/comments", json={"parent_id": 1, "content": "Yes."}).json()
    assert (ours["name"], ours["user_id"], ours["post_id"], ours["status"]) == ("Owner", 1, 1, "approved")
    assert ids(status="approved") == [2, 1]
    assert client.patch("/api/comments/1", json=made.json() | {"status": "spam"}).status_code == 409
    read = client.get("/api/comments/1").json()
    assert client.patch("/api/comments/1", json=read | {"status": "spam"}).json()["status"] == "spam"
    assert (ids(), ids(status="spam"), ids(q="%"), ids(limit=1, cursor="2")) == ([2, 1], [1], [1], [1])
    both = client.post("/api/comments/moderate", json={"ids": [1, 2], "status": "pending"}).json()
    assert both["summary"] == "Returned 2 comments to the queue on “Tides”: comment 1 and comment 2."
    assert client.delete("/api/comments/1").status_code == 204 and ids() == [2]


def test_a_comment_that_makes_no_sense_is_refused(blog, post, client):
    other, spam = blog.post("Other"), comment(blog, post, status="spam")
    for given, status, cause in [
        ({}, 422, "Give the `post_id`"),
        ({"post_id": 9}, 404, "no post 9"),
        ({"parent_id": 9}, 404, "no comment 9"),
        ({"parent_id": spam, "post_id": other.id}, 422, "is on post 1"),
        ({"parent_id": spam}, 409, "marked as spam"),
        ({"post_id": 1, "user_id": 1}, 422, "user_id"),
    ]:
        answer = client.post("/api/comments", json={"content": "Hi", **given})
        assert answer.status_code == status and cause in answer.json()["detail"]


def test_authors_moderate_their_own_posts_and_only_admins_see_addresses(blog, post, client):
    ada, ed, tom = blog.person("Ada"), blog.person("Ed", "editor"), blog.person("Tom", "contributor")
    hers = blog.post("Hers", by=ada, status="published")
    comment(blog, post), comment(blog, hers, email="okapi@example.com")
    eds = reply(blog, 2, by=ed)
    as_ada, as_ed, as_tom = map(blog.headers, (ada, ed, tom))
    assert client.get("/api/comments", headers=as_tom).status_code == 403
    assert client.get("/api/comments", headers=as_ada).json()["total"] == 2
    for method, path, body, status in [
        ("PATCH", "/1", {"status": "approved"}, 404),
        ("POST", "", {"post_id": post.id, "content": "Hi"}, 403),
        ("POST", "", {"post_id": hers.id, "name": "Fan", "content": "Hi"}, 403),
        ("PATCH", "/2", {"content": "Praise"}, 403),
        ("PATCH", f"/{eds}", {"content": "Praise"}, 403),
        ("DELETE", "/2", None, 403),
        ("POST", "", {"parent_id": 2, "content": "Thanks"}, 201),
    ]:
        answer = client.request(method, f"/api/comments{path}", json=body, headers=as_ada)
        assert answer.status_code == status, answer.text
    assert client.delete(f"/api/comments/{answer.json()['id']}", headers=as_ada).status_code == 204
    marked = client.patch("/api/comments/2", json={"status": "spam"}, headers=as_ada)
    blog.edit(hers, author_id=ed.id)
    undo = f"/api/changes/{marked.headers['blogagent-change']}/undo"
    assert client.post(undo, headers=as_ada).status_code == 404

    assert client.get("/api/comments?q=okapi").json()["items"][0]["email"] == "okapi@example.com"
    assert client.get("/api/comments?q=okapi", headers=as_ed).json()["total"] == 0
    seen = client.get("/api/comments", headers=as_ed).text
    deleted = client.delete("/api/comments/2", headers=as_ed).headers["blogagent-change"]
    assert "okapi" not in seen + client.get(f"/api/changes/{deleted}", headers=as_ed).text


def test_comments_go_into_the_trash_with_their_post_and_are_erased_with_it(blog, post, client):
    comment(blog, post, "Okapi one"), comment(blog, post, "Okapi two", email="okapi@example.com")
    client.delete("/api/comments/2")
    blog.edit(post, status="trashed")
    assert [client.get(f"/api/comments{query}").json()["total"] for query in ("", "?post_id=1")] == [0, 1]
    assert blog.empty_trash().summary == "Erased 1 post and 2 comments from the trash."
    assert "okapi" not in stored(blog).lower()


def test_undoing_a_posts_creation_never_takes_later_comments_with_it(blog, post, client):
    created = blog.last_change
    comment(blog, post)
    with pytest.raises(Conflict, match="post 1 “Tides” has comments now"):
        blog.undo(created)
    client.delete("/api/comments/1")
    assert blog.undo(created).status == "applied"


def test_mock_posts_are_removed_with_their_comments(blog, post, client):
    blog.write(mock.create_mock_posts, blog.owner, 1, author_id=1)
    client.post("/api/comments", json={"post_id": 2, "content": "Trying it."}), comment(blog, post)
    blog.approve(blog.tool("remove_mock_data").change)
    assert list(statuses(blog)) == [2]


def test_erasing_deleted_comments_clears_the_log_and_conversations_but_keeps_replies(blog, post, client, say):
    first = comment(blog, post, "I live at 9 Okapi Road.", "Zed Okapi", email="okapi@example.com")
    comment(blog, post, "Another", "Bob")
    say("What's waiting?", call("list_comments"), "Zed Okapi wrote: I live at 9 Okapi Road.")
    say("Their addresses?", call("list_comments", emails=True))
    answer = reply(blog, first)
    assert client.post("/api/comments/erase").status_code == 404
    client.delete(f"/api/comments/{first}")
    assert (
        client.post("/api/comments/erase", headers=blog.headers(blog.person("Ed", "editor"))).status_code
        == 403
    )
    key = client.get("/api/comments/erase").json()["key"]
    assert client.post(f"/api/comments/erase?confirm={key}").json()["summary"] == "Erased 1 deleted comment."
    assert "okapi" not in stored(blog).lower() and list(statuses(blog)) == [2, answer]


def test_the_replies_of_a_deleted_person_stay_until_that_person_is_erased(blog, post, client, thread):
    ed = blog.person("Ed", "editor")
    reply(blog, comment(blog, post), "Thanks", by=ed)
    assert client.delete(f"/api/users/{ed.id}").status_code == 204
    assert thread() == [(0, "Lovely."), (1, "Thanks")]
    blog.erase(ed)
    assert thread() == [(0, "Lovely.")]
