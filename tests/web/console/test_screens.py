import tempfile

import pytest

from tests.support.blog import picture
from tests.support.scripted import call
from tests.support.server import until

EXPORT = b"---\ntitle: From the old blog\ndate: 2020-01-01\nauthor: Old Hand\n---\nHello."


def titles(console, **query):
    return [link.text for link in console.page("/posts", **query).select(".list .title")]


def test_posts_are_filtered_searched_and_counted(owner, blog):
    ada = blog.person("Ada")
    blog.post("Geese", tags=["birds"], status="published")
    blog.post("Sloes", by=ada, content="A hedgerow berry.")
    blog.post("About", kind="page")
    assert titles(owner, q="", author="", tag="") == ["Sloes", "Geese"]
    assert (
        titles(owner, q="hedgerow")
        == titles(owner, author=ada.id)
        == titles(owner, status="draft")
        == ["Sloes"]
    )
    assert (titles(owner, tag="birds"), titles(owner, kind="page")) == (["Geese"], ["About"])
    assert "All 1 Drafts 0 Scheduled 0 Published 1" in owner.text("/posts", tag="birds")


def test_a_search_shows_its_hits_and_says_when_it_completes_a_word(owner, blog):
    blog.post("Sloes", content="A hedgerow `<b/>erry`.")
    page = owner.page("/posts", q="hedg")
    assert page.select_one(".snippet mark").text == "hedgerow" and not page.select(".snippet b")
    assert "1 post containing a word that starts with “hedg”" in page.select_one(".echo").text
    assert page.select_one("[name=q]")["value"] == "hedg"


def test_the_next_page_keeps_the_filters(owner, blog):
    blog.tool("create_mock_posts", count=32)
    blog.post("Public", status="published", published_at="2001-01-01T00:00")
    following = owner.page("/posts", status="draft").select_one("[rel=next]")["href"]
    assert len(owner.page(following.removeprefix("/admin")).select(".list li")) == 2


def test_the_trash_restores_and_only_an_admin_empties_it(owner, blog, enter):
    kept, lost = blog.post("Kept", status="published"), blog.post("Lost")
    for post in (kept, lost):
        owner.post(f"/posts/{post.id}/trash")
    owner.post(f"/posts/{kept.id}/restore")
    editor = enter(blog.person("Ed", "editor"))
    assert "Empty the trash" not in editor.text("/posts", status="trashed")
    dialog = owner.post("/trash/empty/ask")["dialog"]
    assert "1 post in the trash: “Lost”" in dialog and 'action="/admin/trash/empty"' in dialog
    key = owner.secret("/trash/empty/ask")
    editor.post("/trash/empty", 403, key=key)
    owner.post("/trash/empty", key=key)
    assert blog.get(kept).status == "published" and not titles(owner, status="trashed")
    assert "Lost" not in owner.text("/changes")


def test_a_button_does_nothing_to_what_changed_after_its_page(owner, blog):
    post, ada = blog.edit(blog.post(), title="Newer"), blog.person("Ada")
    binned = blog.post("Binned before", status="trashed")
    key = owner.secret("/trash/empty/ask")
    blog.edit(binned, status="draft"), blog.post("Binned since", status="trashed")
    owner.post(f"/posts/{post.id}/trash", 409, version=1)
    owner.post(f"/people/{ada.id}/delete", 409, version=2)
    owner.post("/trash/empty", 409, key=key)
    assert "User 2" in owner.text("/people") and titles(owner, status="trashed") == ["Binned since"]


def test_images_are_listed_for_those_who_may_delete_them(owner, blog, enter):
    image = owner.upload("/images", picture("red"), name="red.png").json()
    assert "red.png" in owner.text("/images") and "red.png" not in enter(blog.person("Ada")).text("/images")
    assert "Deleted image 1 “red.png”" in owner.post(f"/images/{image['id']}/delete")["toast"]
    assert "No images yet" in owner.text("/images")


def test_a_deleted_person_hands_on_their_posts_and_can_be_erased(owner, blog, enter):
    ada, editor = blog.person("Adalind"), enter(blog.person("Ed", "editor"))
    post = blog.post(by=ada)
    assert "adalind@example.com" not in editor.text("/people") + editor.text(f"/people/{ada.id}")
    owner.post(f"/people/{ada.id}/delete", give_posts_to="1")
    assert blog.get(post).author_id == 1 and "Adalind" in owner.text("/people")
    key = owner.secret(f"/people/{ada.id}/erase/ask")
    editor.post(f"/people/{ada.id}/erase", 403, key=key)
    owner.post(f"/people/{ada.id}/erase", key=key)
    assert "Adalind" not in owner.text("/people") + owner.text("/changes")


def test_an_undo_that_meets_later_work_offers_to_do_the_rest(owner, blog):
    one, two = blog.post("One", content="teh"), blog.post("Two", content="teh")
    fix = blog.tool("replace_text", posts=["One", "Two"], find="teh", replace="the").change
    owner.post(f"/changes/{fix.id}/approve")
    blog.edit(one, content="Rewritten.")
    assert "Undo the rest" in owner.post(f"/changes/{fix.id}/undo")["dialog"]
    assert blog.get(two).content == "the"
    owner.post(f"/changes/{fix.id}/undo?skip_conflicts=true")
    assert (blog.get(one).content, blog.get(two).content) == ("Rewritten.", "teh")


def test_a_changes_page_shows_its_difference_and_decides_it(owner, blog):
    post = blog.post(content="Old words.", status="published")
    waiting = blog.tool("replace_text", posts=["Hello"], find="Old", replace="New").change
    assert owner.page(f"/changes/{waiting.id}").select_one(".diff ins").text.strip() == "New"
    owner.post(f"/changes/{waiting.id}/approve")
    assert blog.get(post).content == "New words."
    assert "Approved by Owner" in owner.text(f"/changes/{waiting.id}")


def test_returning_a_submission_takes_a_note_and_withdrawing_does_not(owner, blog, enter):
    tom = blog.person("Tom", "contributor")
    post = blog.post(by=tom)

    def submit():
        blog.edit(post, by=tom, status="published")
        return f"/changes/{blog.last_change.id}/reject"

    path = submit()
    for body in ({}, {"note": " \n"}):
        assert "The note is empty" in owner.post(path, 422, **body)["detail"]
    assert "Returned to Tom" in owner.post(path, note="Needs sources")["toast"]
    assert "Dropped" in enter(tom).post(submit())["toast"]


def test_a_token_is_shown_once_and_stops_working_when_revoked(owner, stranger):
    token = owner.secret("/tokens", label="CI", kind="api")
    script, page = stranger(headers={"Authorization": f"Bearer {token}"}), owner.page("/tokens")
    assert script.get("/api/users").status_code == 200 and token not in str(page)
    owner.post(page.select_one("form[action$=revoke]")["action"].removeprefix("/admin"))
    assert script.get("/api/users").status_code == 401


def test_shared_links_use_the_blogs_address(owner, blog):
    assert "not a time zone" in owner.post("/settings", 422, timezone="Mars")["detail"]
    owner.post("/settings", title="Notes", description="", address="https://blog.example.com", timezone="UTC")
    assert owner.secret(f"/posts/{blog.post().id}/share").startswith("https://blog.example.com/preview/")


def test_settings_link_only_the_pages_that_the_person_may_open(owner, blog, enter):
    def tabs(console):
        return [link["href"].removeprefix("/admin") for link in console.page("/notes").select(".tabs a")]

    assert tabs(owner) == [
        "/settings",
        "/site",
        "/mail",
        "/redirects",
        "/images",
        "/notes",
        "/routines",
        "/usage",
        "/import",
        "/jobs",
    ]
    assert tabs(enter(blog.person("Ed", "editor"))) == ["/images", "/notes", "/routines", "/usage", "/jobs"]
    for tab in tabs(owner):
        assert owner.page(tab).select_one(".menu [aria-current]").text == "Settings"


def test_token_use_is_ones_own_unless_one_is_an_admin(owner, blog, enter, say):
    say("how many?", call("count_users"), "One.")
    assert "Owner 1 2 200 20" in owner.text("/usage")
    assert "No chats" in enter(blog.person("Ada")).text("/usage")


def test_notes_are_listed_and_forgotten(owner, blog, enter):
    owner.post("/notes", text="British spelling", for_everyone="true")
    owner.post("/notes", text="Call me boss")
    ada = enter(blog.person("Ada"))
    assert "British spelling" in ada.text("/notes") and "boss" not in ada.text("/notes")
    ada.post("/notes/1/forget", 403)
    owner.post("/notes/1/forget")
    assert "British spelling" not in ada.text("/notes")


def test_findings_are_fixed_or_dismissed_in_the_queue(owner, blog):
    blog.post("One", tags=["recipe"], content="[Gone](/posts/nowhere-at-all)")
    blog.post("Two", tags=["recipes"])
    owner.post("/findings/check")
    for action in ("fix", "dismiss"):
        form = owner.page("/review").select_one(f"form[action$={action}]")
        owner.post(form["action"].removeprefix("/admin"))
    owner.post("/findings/check")
    assert "Nothing is waiting" in owner.text("/review")


def test_an_import_is_a_dry_run_until_asked_for_and_its_byline_can_be_claimed(owner, stranger):
    owner.upload("/import", EXPORT, name="old.md")
    until(lambda: "Would import 1 post" in owner.text("/import"))
    assert "Posts 1 Pages 0 People 1 Subscribers 0 Comments 0" in owner.text("/import")
    assert not titles(owner)
    owner.post("/import/1")
    owner.post("/import/1", 409)
    until(lambda: "Imported 1 post" in owner.text("/import"))
    byline = owner.page("/people", q="Old Hand").select_one(".title")["href"].removeprefix("/admin")
    writer = stranger()
    writer.post(
        owner.secret(f"{byline}/invite"), data={"email": "hand@example.com", "password": "long enough now"}
    )
    assert "From the old blog" in writer.get(owner.page("/posts").select_one(".title")["href"]).text


@pytest.mark.parametrize("name", ["../../up.xml", "..", "a\x00b", "長" * 300])
def test_an_unreadable_upload_is_refused_in_words_and_leaves_no_file(owner, name, tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    owner.upload("/import", b"%PDF-1.7", name=name)
    until(lambda: "Nothing was imported" in owner.text("/import"))
    assert list(scratch.parent.rglob("*")) == [scratch]


def test_only_an_admin_imports(blog, enter):
    assert enter(blog.person("Ed", "editor")).upload("/import", EXPORT, name="old.md").status_code == 403
