from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.db import Database
from blogagent.errors import Conflict, Forbidden, NotFound
from blogagent.schemas.users import UserUpdate
from blogagent.services import changes
from blogagent.services.people import users


@pytest.fixture
def scene(blog):
    """The owner's draft (1) and public post (2), and Ada's (user 2) draft (3)."""
    blog.post("Mine", content="one two three four five six", tags=["quiet"])
    blog.post("Live", content="one two three", status="published", tags=["loud"])
    blog.post("Hers", by=blog.person("Ada"), content="one two three")
    return blog


WAITS = [
    ("set_status", {"posts": [1], "to": "published"}, "readers"),
    ("set_status", {"posts": [1], "to": "published", "when": "tomorrow 9am"}, "readers"),
    ("set_status", {"posts": [2], "to": "draft"}, "readers"),
    ("update_post", {"post": 2, "title": "New"}, "readers"),
    ("rename_tag", {"tag": "loud", "new_name": "louder"}, "readers"),
    ("rename_tag", {"tag": "quiet", "new_name": "hush"}, "renames a tag"),
    ("update_user", {"user": 1, "bio": "Hi"}, "readers"),
    ("blog_settings", {"title": "New"}, "readers"),
    ("set_status", {"posts": [1], "to": "trashed"}, "removes a post"),
    ("delete_user", {"user": 2}, "deletes a person"),
    ("update_post", {"post": 1, "content": "one two three four five"}, "whole body"),
    ("replace_text", {"posts": [1], "find": "one two three four five", "replace": "x"}, "most of a body"),
    ("update_user", {"user": 2, "role": "editor"}, "role"),
    ("update_user", {"user": 1, "email": "me@example.com"}, "e-mail"),
    ("update_user", {"user": 2, "suspended": True}, "access"),
    ("create_user", {"name": "Ed", "email": "ed@example.com", "role": "editor"}, "adds an editor"),
    ("update_post", {"post": 3, "title": "New"}, "someone else's post"),
    ("update_user", {"user": 2, "bio": "Hi"}, "someone else's profile"),
    ("set_authors", {"posts": [1], "add_coauthor": "Ada"}, "authors"),
    ("create_post", {"title": "T", "content": "C", "exposed": True}, "someone else wrote"),
]
APPLIES = [
    ("create_post", {"title": "T", "content": "C", "author": "Ada", "tags": ["new"]}),
    ("update_post", {"post": 1, "title": "New", "append": "More."}),
    ("replace_text", {"posts": [1], "find": "two", "replace": "2"}),
    ("tag_posts", {"posts": [1], "add": ["new"]}),
    ("create_user", {"name": "Bo", "email": "bo@example.com"}),
    ("create_mock_users", {"count": 50}),
    ("create_mock_posts", {"count": 50}),
]


@pytest.mark.parametrize(("tool", "arguments", "reason"), WAITS)
def test_a_risky_write_waits_and_then_applies_and_undoes(scene, tool, arguments, reason):
    before = scene.data()
    change = scene.tool(tool, **arguments).change
    assert change.status == "pending" and reason in " ".join(change.reasons)
    assert scene.data() == before
    assert changes.approve(scene.db, scene.owner, change.id).status == "applied"
    assert scene.data() != before
    with changes.change(scene.db, scene.owner) as write:
        changes.undo(write, [change.id])
    assert scene.data() == before


@pytest.mark.parametrize(("tool", "arguments"), APPLIES)
def test_a_harmless_write_and_its_undo_apply_at_once(scene, tool, arguments):
    before = scene.data()
    change = scene.tool(tool, **arguments).change
    assert change.status == "applied" and change.by_agent
    assert scene.tool("undo", change=change.id).change.status == "applied"
    assert scene.data() == before


def test_undoing_a_publication_or_a_persons_own_creation_waits(scene):
    scene.post("Made by hand")
    assert scene.tool("undo", change=scene.last_change.id).change.status == "pending"
    published = changes.approve(
        scene.db, scene.owner, scene.tool("set_status", posts=[1], to="published").change.id
    )
    assert scene.tool("undo", change=published.id).change.status == "pending"


def test_more_than_ten_rows_in_a_turn_wait_however_they_are_split(blog):
    ids = [blog.post(f"P{n}").id for n in range(11)]
    statuses = [blog.tool("update_post", turn="t", post=i, excerpt="x").change.status for i in ids]
    assert statuses == ["applied"] * 10 + ["pending"]


def test_a_turn_creates_at_most_a_thousand_rows(blog):
    assert "at most 1,000" in blog.tool("create_mock_users", count=1001).text
    assert blog.tool("create_mock_users", turn="t", count=600).ok
    assert "at most 1,000" in blog.tool("create_mock_posts", turn="t", count=600).text


def test_twenty_simultaneous_approvals_apply_once(scene, settings):
    change = scene.tool("update_post", post=2, append="More.").change

    def approve(_):
        with closing(Database(settings.database_url)) as replica:  # so that no mutex is shared
            try:
                return changes.approve(replica, scene.owner, change.id).status
            except Conflict:
                return "conflict"

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(approve, range(20))) == ["applied"] + ["conflict"] * 19
    assert scene.data()["posts", 2]["content"].count("More.") == 1


def test_simultaneous_edits_lose_nothing(scene):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: scene.tool("update_post", post=1, append=f"<{n}>"), range(48)))
    assert scene.data()["posts", 1]["content"].count("<") == 48


@pytest.mark.parametrize(
    "edit", [{"content": "swapped"}, {"title": "Other"}, {"author_id": 2}, {"status": "trashed"}]
)
def test_a_publishing_preview_is_bound_to_what_it_showed(blog, edit):
    post, _ = blog.post("Mine"), blog.person("Ada")
    change = blog.tool("set_status", posts=[1], to="published").change
    blog.edit(post, **edit)
    with pytest.raises(Conflict, match=r"Post 1 has had its .* changed since"):
        changes.approve(blog.db, blog.owner, change.id)
    assert blog.read(changes.get_change, blog.owner, change.id).status == "stale"
    assert blog.get(post).status != "published"


def test_a_preview_whose_address_was_taken_meanwhile_is_stale_and_its_id_is_not_reused(blog):
    preview = blog.tool("create_user", name="Ed", email="ed@example.com", role="editor")
    assert blog.person("Other", email="ed@example.com").id not in preview.data["users"]
    with pytest.raises(Conflict, match="stale"):
        changes.approve(blog.db, blog.owner, preview.change.id)


def test_a_late_approval_never_backdates(scene, travel):
    change = scene.tool("set_status", posts=[1], to="published", when="in 2 hours").change
    travel(later := clock.now() + timedelta(hours=5))
    assert changes.approve(scene.db, scene.owner, change.id).summary.startswith("Published")
    assert scene.data()["posts", 1]["published_at"] == later.isoformat()


def test_a_preview_expires_after_a_day(scene, travel):
    change = scene.tool("set_status", posts=[1], to="published").change
    travel(clock.now() + timedelta(hours=25))
    assert scene.read(changes.get_change, scene.owner, change.id).status == "stale"
    with pytest.raises(Conflict, match="expired"):
        changes.approve(scene.db, scene.owner, change.id)


def test_only_the_proposer_approves_in_person_and_with_their_current_rights(scene):
    editor = scene.person("Ed", "editor")
    change = scene.tool("set_status", by=editor, posts=[3], to="published").change
    for stranger in (scene.owner, replace(editor, by_agent=True)):
        with pytest.raises(Forbidden):
            changes.approve(scene.db, stranger, change.id)
    scene.write(users.update_user, scene.owner, editor.id, UserUpdate(role="author"))
    with pytest.raises((Forbidden, NotFound)):
        changes.approve(scene.db, editor, change.id)
    assert scene.data()["posts", 3]["status"] == "draft"


def test_two_writes_to_one_post_in_a_turn_become_one_preview(scene):
    first = scene.tool("set_status", turn="t", posts=[1], to="published").change
    second = scene.tool("tag_posts", turn="t", posts=[1], add=["news"]).change
    assert scene.read(changes.get_change, scene.owner, first.id).status == "stale"
    summary = changes.approve(scene.db, scene.owner, second.id).summary
    assert "Published post 1" in summary and "Added the tag “news”" in summary


def test_a_submission_that_held_its_date_already_is_not_backdated_either(blog, travel):
    tom = blog.person("Tom", "contributor")
    post = blog.post(by=tom, published_at=clock.now() + timedelta(days=1))
    blog.edit(post, by=tom, status="scheduled")
    travel(later := clock.now() + timedelta(days=9))
    changes.approve(blog.db, blog.owner, blog.last_change.id)
    assert blog.get(post).published_at == later
