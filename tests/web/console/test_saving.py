"""What the editor's buttons do, and the working copies behind them."""

import pytest

from blogagent.models import WorkingCopy
from blogagent.services.changes.log import generation
from blogagent.services.posts import working_copies
from blogagent.services.rows import total

PAST, FUTURE = "2001-01-01T09:00", "2100-07-01T09:00"
ONE, TWO = "1" * 32, "2" * 32


def autosave(console, content, expect=200, /, **more):
    copy = {"id": ONE, "origin": ONE, "serial": 1, "typed": {"content": content}, "base": {"content": ""}}
    return console.post("/copies", expect, **copy | more)


def kept(blog, post, actor=None):
    return [
        c.typed["content"] for c in blog.read(working_copies.copies_of_post, actor or blog.owner, post.id)
    ]


def test_an_autosave_is_no_change_and_is_its_writers_alone(owner, blog, enter):
    post, ed = blog.post(status="published"), blog.person("Ed", "editor")
    before = blog.data(without=()), blog.read(generation)
    autosave(owner, "Half a thought", post_id=post.id)
    assert (blog.data(without=()), blog.read(generation)) == before
    assert (kept(blog, post), kept(blog, post, ed)) == (["Half a thought"], [])
    assert "Half a thought" not in str(enter(ed).page(f"/posts/{post.id}", copy=ONE))


def test_a_copy_follows_its_posts_access_rules(blog, enter):
    ada = blog.person("Ada")
    post, console = blog.post(by=ada), enter(ada)
    autosave(console, "Mine", post_id=post.id)
    blog.edit(post, author_id=1)
    assert "Unsaved" not in console.text("/posts") and "Mine" not in str(console.page("/posts/new", copy=ONE))
    autosave(console, "More", 404, post_id=post.id, serial=2)


def test_an_autosave_that_arrives_late_changes_nothing(owner, blog):
    post = blog.post()
    autosave(owner, "Newer", post_id=post.id, serial=2)
    autosave(owner, "Older", post_id=post.id, serial=1)
    assert kept(blog, post) == ["Newer"]
    owner.post("/posts", id=ONE, origin=ONE, serial=2, post_id=post.id)
    autosave(owner, "Newer", post_id=post.id, serial=2)
    assert kept(blog, post) == []


@pytest.mark.parametrize(("serial", "left"), [(1, ["Taken over"]), (2, ["Taken over", "Typed on"])])
def test_a_copy_that_is_taken_over_stays_only_if_its_tab_typed_on(owner, blog, serial, left):
    post = blog.post()
    autosave(owner, "Typed on", post_id=post.id, serial=serial)
    autosave(owner, "Taken over", post_id=post.id, id=TWO, replaces={"id": ONE, "serial": 1})
    assert sorted(kept(blog, post)) == left


def test_copies_past_the_limit_are_refused(owner, monkeypatch):
    monkeypatch.setattr(working_copies, "MOST", 1)
    autosave(owner, "One")
    autosave(owner, "Still one", serial=2)
    assert "Save or drop some" in autosave(owner, "Two", 413, id=TWO)["detail"]


def test_copies_are_erased_by_post_and_by_person(owner, blog):
    autosave(owner, "Of a post", post_id=blog.post().id)
    autosave(owner, "Of a new post", id=TWO, origin=TWO)
    blog.commit(working_copies.erase_for_posts, [1])
    assert blog.read(total, WorkingCopy) == 1
    blog.commit(working_copies.erase_for_user, 1)
    assert blog.read(total, WorkingCopy) == 0


def test_a_date_is_read_and_shown_in_the_blogs_zone(owner, client):
    saved = owner.save(None, "schedule", title="Later", published_at=FUTURE)
    assert saved["stored"]["published_at"] == FUTURE
    assert client.get(f"/api/posts/{saved['id']}").json()["published_at"] == "2100-07-01T08:00:00Z"


@pytest.mark.parametrize(
    ("status", "action", "date", "becomes", "dated"),
    [
        ("draft", "save", FUTURE, "draft", FUTURE),
        ("draft", "save", "", "draft", ""),
        ("draft", "publish", PAST, "published", PAST),
        ("scheduled", "publish", FUTURE, "published", "now"),
        ("scheduled", "publish", "", "published", "now"),
        ("scheduled", "publish", PAST, "published", PAST),
        ("scheduled", "draft", PAST, "draft", PAST),
        ("scheduled", "draft", "", "draft", ""),
        ("private", "publish", FUTURE, "published", "now"),
        ("published", "schedule", FUTURE, "scheduled", FUTURE),
        ("published", "private", "", "private", ""),
    ],
)
def test_a_button_gives_the_status_that_it_names(owner, blog, status, action, date, becomes, dated):
    post = blog.post(status=status, published_at="2099-01-01" if status == "scheduled" else "2002-01-01")
    stored = owner.save(post, action, published_at=date)["stored"]["published_at"]
    assert blog.get(post).status == becomes
    assert stored == dated or (dated == "now" and "2003" < stored < "2099")


@pytest.mark.parametrize(
    ("status", "date"), [("scheduled", PAST), ("scheduled", ""), ("published", FUTURE), ("published", "")]
)
def test_save_refuses_a_date_that_would_change_the_status(owner, blog, status, date):
    post = blog.post(status=status, published_at="2099-01-01" if status == "scheduled" else "2002-01-01")
    assert "date" in owner.save(post, "save", 422, published_at=date, content="New")["detail"]
    assert blog.get(post) == post


def test_save_does_not_put_typing_into_a_post_that_was_published_meanwhile(owner, blog):
    post = blog.post()
    blog.edit(post, status="published")
    assert "now published" in owner.save(post, "save", 409, content="Half a thought")["detail"]


def test_publish_stops_at_a_colleagues_text_that_was_not_seen(owner, blog):
    post = blog.post()
    blog.edit(post, by=blog.person("Ed", "editor"), content="Unread.")
    assert "colleague" in owner.save(post, "publish", title="Mine")["warning"]
    assert (blog.get(post).status, blog.get(post).title) == ("draft", "Mine")
    owner.save(blog.get(post), "publish")
    assert blog.get(post).status == "published"


def test_an_answer_to_a_clash_holds_only_for_the_version_that_it_was_about(owner, blog):
    post = blog.post()
    asked = blog.edit(post, title="Theirs")
    blog.edit(post, title="Theirs again")
    again = owner.save(post, title="Mine", settle={"version": asked.version, "keep": "mine"})
    assert again["stored"] is None and "Theirs again" in again["dialog"]


def test_an_emptied_slug_is_made_from_the_title(owner, blog):
    post = blog.post("Geese", slug="old")
    assert owner.save(post, slug="")["stored"]["slug"] == "geese"
    assert owner.save(blog.get(post), slug="")["stored"]["slug"] == "geese"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"tags": ["x" * 101]}, "Each of the tags can have at most 100 characters."),
        ({"title": " "}, "The title cannot be empty."),
        ({"slug": "a b"}, "The slug cannot be used: a slug holds no spaces"),
        ({"published_at": "20001-01-01T09:00"}, "The date is not valid."),
    ],
)
def test_a_refusal_is_a_sentence(owner, blog, typed, words):
    assert owner.save(blog.post(), "save", 422, **typed)["detail"].startswith(words)
