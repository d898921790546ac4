from io import BytesIO

import pytest
from PIL import Image

from blogagent import limits
from blogagent.services.posts import tags


def test_an_author_sees_no_colleagues_draft_and_edits_no_colleagues_post(blog, enter):
    draft, public = blog.post("Secret plan", tags=["hush"]), blog.post("News", status="published")
    ada = enter(blog.person("Ada"))
    for path in ("/posts", "/posts/new", "/changes", "/menus/tags"):
        assert not any(word in str(ada.page(path)) for word in ("Secret plan", "hush"))
    ada.page(f"/posts/{draft.id}", 404)
    ada.page(f"/posts/{public.id}/revisions", 403)
    assert ada.http.get(f"/admin/posts/{public.id}").headers["location"] == public.url
    ada.save(public, "save", 403)
    for action in ("/trash", "/share", "/share/1/withdraw"):
        ada.post(f"/posts/{public.id}{action}", 403)


@pytest.fixture
def submitted(blog, enter):
    actor = blog.person("Tom", "contributor")
    post, tom = blog.post("Berries", by=actor), enter(actor)
    tom.save(post, "submit")
    return post, tom


def test_a_post_is_submitted_once_and_not_approved_by_its_writer(submitted, owner, blog):
    post, tom = submitted
    tom.save(post, "submit", 409)
    approve = owner.page("/review").select_one("form[action$=approve]")["action"].removeprefix("/admin")
    tom.post(approve, 403)
    assert blog.get(post).status == "draft"
    owner.post(approve)
    assert blog.get(post).status == "published"


def test_editing_a_submitted_post_takes_it_out_of_the_queue(submitted, owner):
    post, tom = submitted
    tom.save(post)
    assert "Berries" in owner.text("/review")
    tom.save(post, content="Swapped.")
    assert "Nothing is waiting" in owner.text("/review")
    assert "Post 1 has had its text changed since" in tom.text(f"/posts/{post.id}")


def test_a_revision_is_compared_and_restored(owner, blog):
    post = blog.post(content="First words.", tags=["a"], cover="/images/a.png", cover_alt="A")
    blog.edit(post, content="Second words.", tags=["b"], cover="", cover_alt="")
    blog.write(tags.rename_tag, blog.owner, "a", "b")
    assert owner.page(f"/posts/{post.id}/revisions").find("del", string="First ")
    owner.post(f"/posts/{post.id}/revisions/1/restore")
    assert blog.get(post).model_dump(exclude={"version", "updated_at"}).items() <= dict(post).items()


def test_a_preview_link_shows_the_draft_to_an_outsider(owner, blog, stranger):
    post = blog.post(content="Not yet public.")
    assert "Not yet public." in stranger().get(owner.secret(f"/posts/{post.id}/share")).text


def test_a_preview_link_ends_for_good_when_the_post_is_made_private(owner, blog, stranger):
    post = blog.post()
    link = owner.secret(f"/posts/{post.id}/share")
    blog.edit(post, status="private")
    assert stranger().get(link).status_code == 404
    owner.post(f"/posts/{post.id}/share", 409)
    blog.edit(post, status="draft")
    assert stranger().get(link).status_code == 404 and "Withdraw" not in owner.text(f"/posts/{post.id}")
    assert stranger().get(owner.secret(f"/posts/{post.id}/share")).status_code == 200


def test_withdrawing_a_link_cannot_remove_another_credential(owner, blog):
    owner.post(f"/posts/{blog.post().id}/share/1/withdraw", 404)


def test_a_contributor_is_told_of_a_return_until_they_work_on_the_post(submitted, owner):
    post, tom = submitted
    reject = owner.page("/review").select_one("form[action$=reject]")["action"].removeprefix("/admin")
    owner.post(reject, note="Add haws.")
    assert all("returned “Berries”. Add haws." in tom.text(path) for path in ("", "/posts", "/review"))
    tom.save(post, content="Haws.")
    assert "returned “Berries”" not in tom.text("/posts")


def test_a_contributor_uploads_an_image_but_no_svg_and_nothing_too_large(blog, enter):
    tom, picture = enter(blog.person("Tom", "contributor")), BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    assert tom.http.get(tom.upload("/images", picture.getvalue()).json()["url"]).status_code == 200
    assert "SVG" in tom.upload("/images", b'<svg xmlns="http://www.w3.org/2000/svg"/>').json()["detail"]
    assert "20 MB" in tom.upload("/images", bytes(limits.IMAGE_BYTES + limits.MB)).json()["detail"]
