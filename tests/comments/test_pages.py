"""What readers are shown."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from blogagent import clock
from blogagent.markup.comments import render_comment
from blogagent.services.readers.comments import moderation
from tests.support.comments import comment, reply


def test_readers_see_nothing_until_an_admin_turns_comments_on(blog, client, reader, thread):
    post = blog.post("Tides", status="published")
    client.post("/api/comments", json={"post_id": post.id, "content": "Ours."})
    assert "comment" not in reader.get("/posts/tides").text.lower()
    assert reader.get("/comment?post=1").status_code == 404
    assert reader.post("/comment", data={"post": 1, "name": "Ann", "content": "Hi"}).status_code == 404
    editor = blog.headers(blog.person("Ed", "editor"))
    assert client.patch("/api/settings", json={"comments": True}, headers=editor).status_code == 403
    assert client.patch("/api/settings", json={"comments": True}).json()["comments"] is True
    assert thread() == [(0, "Ours.")]


def test_replies_follow_their_comment_and_stand_alone_without_it(blog, post, thread, client):
    first = comment(blog, post, "First", status="approved")
    comment(blog, post, "Second", status="approved")
    answer = comment(blog, post, "Answer", parent=first, status="approved")
    last = reply(blog, answer, "Last")
    comment(blog, post, "Held", parent=first)
    whole = [(0, "First"), (1, "Answer"), (2, "Last"), (0, "Second")]
    assert thread() == whole
    for remove, *more in [(moderation.set_status, "spam"), (moderation.delete_comments,)]:
        blog.write(remove, blog.owner, [answer], *more)
        assert thread() == [(0, "First"), (0, "Second"), (0, "Last")]
        assert client.get(f"/api/comments/{last}").json()["parent_id"] == (answer if more else None)
        blog.undo(blog.last_change)
        assert thread() == whole


def test_a_reply_is_written_on_a_page_of_its_own(blog, post, look, reader, client):
    first = comment(blog, post, "First", status="approved", email="ann@example.com")
    held = comment(blog, post, "Held")
    page = look(look().select_one("a.reply")["href"])
    assert "First" in page.text and "ann@" not in str(page) + str(look())
    fields = {field["name"]: field.get("value", "") for field in page.select(".comment-form [name]")}
    reader.post("/comment", data=fields | {"name": "Bob", "content": "Agreed"})
    assert client.get("/api/comments").json()["items"][0]["parent_id"] == first
    assert "Held" not in look(f"/comment?post={post.id}&parent={held}").text


def test_comments_of_a_hidden_post_never_show(blog, post, reader, thread):
    other = blog.post("Other", status="published")
    secret = comment(blog, post, "Okapi", status="approved")
    later = {"status": "scheduled", "published_at": clock.now() + timedelta(days=1)}
    for hiding in ({"status": "draft"}, {"status": "private"}, later, {"status": "trashed"}):
        assert thread() == [(0, "Okapi")]
        blog.edit(post, **hiding)
        hidden = blog.last_change
        seen = [reader.get(f"/comment?post={n}&parent={secret}") for n in (post.id, other.id)]
        seen += [reader.get("/posts/tides"), reader.post("/comment", data={"post": 1, "parent": secret})]
        assert [answer.status_code for answer in seen] == [404, 200, 404, 422]
        assert not any(word in answer.text for answer in seen for word in ("Okapi", "Tides"))
        blog.undo(hidden)


def test_a_closed_post_keeps_its_comments_and_a_page_starts_closed(blog, post, look, client):
    comment(blog, post, status="approved")
    client.patch(f"/api/posts/{post.id}", json={"comment_status": "closed"})
    assert look().select("li.comment") and not look().select(".comment-form, .reply")
    about = blog.post("About", kind="page", status="published")
    assert not look("/pages/about").select(".comments")
    blog.edit(about, comment_status="open")
    assert blog.last_change.summary == "Opened comments on page 2 “About”."
    assert look("/pages/about").select(".comment-form")


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("*a* **b** `c`\nd", ["em", "strong", "code", "br"]),
        ("[a](https://a.example) www.b.example <https://c.example>", ["a", "a", "a"]),
        ("![a](https://a.example/a.png)", ["a"]),
        ("# Big\n\n<script>alert(1)</script><img src=x><span class=staff>Staff</span>", ["p"]),
        ("[a](javascript:alert(1)) [b](data:text/html,x)", []),
    ],
)
def test_formatting_is_plain_and_links_are_marked(typed, tags):
    body = BeautifulSoup(render_comment(typed), "lxml").body
    assert [tag.name for tag in body.find_all()] == ["p", *tags]
    assert all(link["rel"] == ["nofollow", "ugc"] for link in body.select("a"))
