from io import BytesIO

import pytest
from PIL import Image

from blogagent import limits


def test_saving_over_a_colleague_shows_their_edit_and_keeps_their_other_fields(owner, blog):
    post = blog.post(content="Mine.")
    blog.edit(post, by=blog.person("Ed", "editor"), title="Their title")
    refused = owner.post(f"/posts/{post.id}", content="Mine, longer.", version=post.version)
    assert refused["stored"] is None and "Their title" in refused["dialog"]
    assert blog.get(post).content == "Mine."
    stored = owner.post(f"/posts/{post.id}", content="Mine, longer.", version=refused["version"])["stored"]
    assert (stored["title"], stored["content"]) == ("Their title", "Mine, longer.")


def test_a_date_is_read_and_shown_in_the_blogs_zone(owner, client):
    saved = owner.post("/posts", title="Later", status="scheduled", published_at="2100-07-01T09:00")
    assert saved["stored"]["published_at"] == "2100-07-01T09:00"
    assert client.get(f"/api/posts/{saved['id']}").json()["published_at"] == "2100-07-01T08:00:00Z"


def test_an_author_sees_no_colleagues_draft_and_edits_no_colleagues_post(blog, enter):
    draft, public = blog.post("Secret plan", tags=["hush"]), blog.post("News", status="published")
    ada = enter(blog.person("Ada"))
    for path in ("/posts", "/posts/new", "/changes"):
        assert not any(word in str(ada.page(path)) for word in ("Secret plan", "hush"))
    ada.page(f"/posts/{draft.id}", 404)
    ada.page(f"/posts/{public.id}/revisions", 403)
    assert ada.http.get(f"/admin/posts/{public.id}").headers["location"] == public.url
    for action in ("", "/trash", "/share"):
        ada.post(f"/posts/{public.id}{action}", 403)


@pytest.fixture
def submitted(blog, enter):
    actor = blog.person("Tom", "contributor")
    post, tom = blog.post("Berries", by=actor), enter(actor)
    tom.post(f"/posts/{post.id}/submit", status="published", version=post.version)
    return post, tom


def test_a_post_is_submitted_once_and_not_approved_by_its_writer(submitted, owner, blog):
    post, tom = submitted
    tom.post(f"/posts/{post.id}/submit", 409, status="published", version=post.version)
    approve = owner.page("/review").select_one("form[action$=approve]")["action"].removeprefix("/admin")
    tom.post(approve, 403)
    assert blog.get(post).status == "draft"
    owner.post(approve)
    assert blog.get(post).status == "published"


def test_editing_a_submitted_post_takes_it_out_of_the_queue(submitted, owner):
    post, tom = submitted
    tom.post(f"/posts/{post.id}", version=post.version)
    assert "Berries" in owner.text("/review")
    tom.post(f"/posts/{post.id}", content="Swapped.", version=post.version)
    assert "Nothing is waiting" in owner.text("/review")
    assert "Post 1 has had its text changed since" in tom.text(f"/posts/{post.id}")


def test_a_revision_is_compared_and_restored(owner, blog):
    post = blog.post(content="First words.")
    blog.edit(post, content="Second words.")
    assert owner.page(f"/posts/{post.id}/revisions").select_one(".diff del").text.strip() == "First"
    owner.post(f"/posts/{post.id}/revisions/1/restore")
    assert blog.get(post).content == "First words."


def test_a_preview_link_shows_the_draft_to_an_outsider(owner, blog, stranger):
    post = blog.post(content="Not yet public.")
    assert "Not yet public." in stranger().get(owner.secret(f"/posts/{post.id}/share")).text


def test_a_contributor_uploads_an_image_but_no_svg_and_nothing_too_large(blog, enter):
    tom, picture = enter(blog.person("Tom", "contributor")), BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    assert tom.http.get(tom.upload("/images", picture.getvalue()).json()["url"]).status_code == 200
    assert "SVG" in tom.upload("/images", b'<svg xmlns="http://www.w3.org/2000/svg"/>').json()["detail"]
    assert "20 MB" in tom.upload("/images", bytes(limits.IMAGE_BYTES + limits.MB)).json()["detail"]
