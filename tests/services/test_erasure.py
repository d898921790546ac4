from pathlib import Path

import pytest
from sqlalchemy import inspect

from blogagent.errors import BlogError, Conflict, Forbidden
from blogagent.schemas.editor import Typing
from blogagent.services.people import users
from blogagent.services.posts import posts, working_copies
from blogagent.services.site import images, redirects
from blogagent.services.upkeep import erasure
from blogagent.services.upkeep.backup import back_up
from tests.support.blog import picture
from tests.support.scripted import call

BODY = "The quagga was last seen near the old river crossing."


@pytest.fixture
def stored(blog, tmp_path):
    """Gives all that the database's files or a backup hold, in lower case."""

    def everything():
        if blog.db.is_sqlite:
            back_up(blog.db, copy := tmp_path / "copy.db")
            data = b"".join(map(Path.read_bytes, [copy, *tmp_path.glob("blog_*.db*")]))
            copy.unlink()
            return data.decode(errors="replace").lower()
        with blog.db.read() as session:
            names = inspect(connection := session.connection()).get_table_names()
            return str([connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names]).lower()

    return everything


def upload(blog, colour):
    return blog.write(images.add_image, blog.owner, picture(colour), f"{colour}.png")


def test_an_erased_post_is_gone_with_its_revisions_tags_and_images(blog, client, stored):
    own, shared = upload(blog, "crimson"), upload(blog, "blue")
    post = blog.post("Zebra plans", content=f"{BODY} ![]({own.url})", cover=shared.url, tags=["gnu", "kept"])
    kept = blog.post("Kept", cover=shared.url, tags=["kept"])
    typing = Typing(id="a" * 32, origin="a" * 32, serial=1, post_id=post.id, typed={"content": "Okapi too"})
    blog.commit(working_copies.keep, blog.owner, typing)
    client.post(f"/api/posts/{post.id}/restore", headers={"Idempotency-Key": "kept with its answer"})
    blog.edit(post, content="Okapi", tags=["kept", "tapir"], status="trashed")
    trashed = blog.last_change
    with pytest.raises(Forbidden):
        blog.empty_trash(blog.person("Ed", "editor"))
    assert blog.empty_trash().summary == "Erased 1 post, 1 image and 2 tags from the trash."
    words = ("zebra", "quagga", "okapi", "gnu", "tapir", "crimson", own.url[8:])
    assert [word for word in words if word in stored()] == []
    assert [client.get(image.url).status_code for image in (own, shared)] == [404, 200]
    assert blog.get(kept).tags == ["kept"]
    with pytest.raises(Conflict, match="final"):
        blog.undo(trashed)


def test_the_confirmation_says_what_will_go_and_nothing_else_does(blog, client):
    blog.post("Zebra", cover=upload(blog, "red").url, tags=["gnu"], status="trashed")
    blog.post("Undone"), blog.undo(blog.last_change)
    plan = client.get("/api/trash").json()
    assert plan["parts"][:4] == [
        "1 post in the trash: “Zebra”",
        "1 post undone or never approved, which only the log holds: “Undone”",
        "1 image: “red.png”",
        "1 tag: “gnu”",
    ]
    late = blog.post("Late", status="trashed")
    assert client.delete(f"/api/trash?confirm={plan['key']}").status_code == 409
    blog.write(posts.restore_post, blog.owner, late.id)
    assert client.delete(f"/api/trash?confirm={plan['key']}").is_success


def test_undone_and_rejected_bodies_are_erased_but_a_waiting_one_is_not(blog, client, stored):
    blog.post("Undone", content=BODY), blog.undo(blog.last_change)
    dropped = blog.tool("create_post", title="Dropped", content="Okapi", exposed=True).change
    client.post(f"/api/changes/{dropped.id}/reject")
    waiting = blog.tool("create_post", title="Waiting", content="Tapir", exposed=True).change
    blog.empty_trash()
    assert "quagga" not in stored() and "okapi" not in stored()
    assert blog.approve(waiting).status == "applied"


def test_an_image_is_deleted_once_no_post_shows_it_and_its_bytes_go_with_the_trash(blog, client, stored):
    image = upload(blog, "red")
    post = blog.post("Kites", cover=image.url)
    assert "post 1 “Kites”" in client.delete(f"/api/images/{image.id}").json()["detail"]
    blog.edit(post, cover="")
    assert (
        client.delete(f"/api/images/{image.id}", headers=blog.headers(blog.person("Ada"))).status_code == 404
    )
    assert client.delete(f"/api/images/{image.id}").status_code == 204
    assert client.get(image.url).status_code == 404 and client.get("/api/images").json()["total"] == 0
    blog.empty_trash()
    assert "red.png" not in stored()
    assert blog.read(lambda session: session.connection().exec_driver_sql("SELECT * FROM blobs").all()) == []


def test_only_the_erased_rows_of_a_change_become_final(blog):
    made = [blog.post(title, content="a teh b") for title in ("Zebra", "Two", "Three")]
    fix = blog.tool("replace_text", find="teh", replace="the").change
    waiting = blog.tool("tag_posts", add=["new"], exposed=True).change
    blog.edit(made[0], status="trashed"), blog.empty_trash()
    assert blog.look_at(fix).summary == "Edited the text of 2 posts: post 2 “Two” and post 3 “Three”."
    blog.undo(fix), blog.approve(waiting)
    assert [(now.content, now.tags) for now in map(blog.get, made[1:])] == [("a teh b", ["new"])] * 2


def test_conversations_lose_an_erased_post_and_keep_the_rest(blog, say, model, client, stored):
    post = blog.post("Zebra plans", content=f"{BODY}\n\nSecond part.", status="published")
    blog.post("Kept", content="Stays the same", status="published")
    say("read the first", call("get_post", post="1"), "It is about a lost animal.")
    say("quote it", f"It says:\n{BODY}\nThat is all.")
    say("read the other", call("get_post", post="2"), "It stays.")
    say("list them", call("list_posts"), "There are Zebra plans and Kept.", conversation="other")
    say("fix it", call("replace_text", find="the", replace="a"), conversation="other")
    blog.edit(post, status="trashed"), blog.empty_trash()
    assert [word for word in ("zebra", "quagga", "lost animal", "crossing") if word in stored()] == []
    say("and now?")
    assert "Stays the same" in str(model.seen[-1]) and "quagga" not in str(model.seen[-1])
    said = [message["content"] for message in client.get("/api/conversations/default").json()["items"]]
    assert said[3] == "It says:\n(erased)\nThat is all."
    assert "There are (erased) and Kept." in client.get("/api/conversations/other").text


def test_erasing_a_deleted_person_clears_them_from_the_log_and_conversations(blog, say, stored):
    zoe = blog.person("Zoe Quagga", bio="Keeps okapis")
    blog.post(by=zoe, status="published")
    say("who is user 2?", call("get_user", user="2"), "That is Zoe Quagga.")
    say("who wrote what?", call("count_posts", group_by=["author"]), call("list_posts"), conversation="other")
    with pytest.raises(BlogError, match="Delete it first"):
        blog.erase(zoe)
    blog.write(users.delete_user, blog.owner, zoe.id, 1)
    assert blog.read(erasure.erasable_users, blog.owner) == {2: "Zoe Quagga"}
    blog.erase(zoe)
    assert "quagga" not in stored() and "okapis" not in stored()
    assert say("still working?")["reply"] == "OK."


def test_erasing_one_ann_leaves_the_other_and_the_undo_of_everything_else(blog, say, client):
    ann, twin = blog.person("Ann"), blog.person("Ann", email="twin@example.com")
    blog.post("Annual report", by=ann)
    hers = blog.last_change
    blog.post("By the twin", by=twin)
    theirs = blog.last_change
    say("who is 2?", call("get_user", user="2"), "That is Ann.")
    say("everyone?", call("list_users"))
    blog.write(users.delete_user, blog.owner, twin.id, ann.id)
    blog.erase(twin)
    assert blog.look_at(hers).summary == "Created 1 draft post by Ann: post 1 “Annual report”."
    assert blog.look_at(theirs).summary == "Created 1 draft post by user 3: post 2 “By the twin”."
    said = client.get("/api/conversations/default").text
    assert "That is Ann." in said and said.count("Ann (user 2)") == 2
    assert "Ann (user 3)" not in said and "twin@" not in said
    blog.undo(hers)


def test_a_redirect_that_once_led_to_an_erased_post_stays_and_forgets_it(blog, client, stored):
    old, new = blog.post("Zebra", status="published"), blog.post("New", status="published")
    for post in (old, new):
        blog.write(redirects.add_redirect, blog.owner, "/start", post.url, replace=True)
    blog.edit(old, status="trashed"), blog.empty_trash()
    assert client.get("/start").url.path == new.url and "zebra" not in stored()


def test_an_erased_tag_and_a_note_on_an_erased_submission_leave_conversations(blog, say, client, stored):
    tom = blog.person("Tom", "contributor")
    post = blog.post(by=tom, tags=["quagga"])
    blog.edit(post, by=tom, status="published")
    say("posts per tag?", call("count_posts", group_by=["tag"]))
    say(f"return {blog.last_change.id}: too many okapis")
    blog.edit(post, status="trashed"), blog.empty_trash()
    assert "quagga" not in stored() and "okapi" not in stored()
    assert "| (erased) | 1 |" in client.get("/api/conversations/default").text


def test_a_reworded_change_still_tells_what_happened_then(blog):
    kept, lost = (blog.post(title, published_at="2020-01-01T00:00Z") for title in ("Kept", "Lost"))
    published = blog.approve(blog.tool("set_status", to="published").change)
    blog.edit(kept, title="Later", published_at="2100-01-01T00:00Z")
    blog.edit(lost, status="trashed"), blog.empty_trash()
    assert blog.look_at(published).summary == "Published post 1 “Kept”."
