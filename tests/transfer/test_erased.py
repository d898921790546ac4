"""Importing again does not bring back what was erased."""

from blogagent.services.people import users
from blogagent.services.posts import posts
from blogagent.services.site import images
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from tests.support.blog import picture
from tests.transfer.exports import item, wxr

TAGGED = '<category domain="post_tag" nicename="gnu">gnu</category>'
EXPORT = wxr(item(1, "Zebra", "Stripes.", creator="bo", more=TAGGED), item(2, "Kept", "Stays."))


def test_an_erased_post_stays_out_and_the_rest_of_its_import_can_be_undone(site):
    first = site.take(EXPORT)
    site.do(posts.trash_post, 1), site.empty_trash()
    again = site.take(EXPORT)
    assert again.change_id is None and "erased here are not brought back" in str(again.notes)
    assert [post.title for post in site.posts] == ["Kept"] and not site.tags
    site.undo(first.change_id)
    assert not site.posts


def test_an_import_that_was_undone_can_be_made_again_after_the_trash_is_emptied(site):
    site.undo(site.take(EXPORT).change_id), site.empty_trash()
    assert site.take(EXPORT).posts == 2


def test_an_erased_person_stays_out(site):
    site.take(EXPORT)
    ada = next(user for user in site.users if user.email)
    site.do(users.delete_user, ada.id, 1), site.erase(ada)
    site.take(wxr(item(3, "Newer", "By her too.")))
    assert not any(user.email for user in site.users) and site.posts[-1].author_id == 1


def test_the_blogs_own_export_brings_back_neither_the_post_nor_its_image(site, tmp_path):
    post = site.post(cover=site.do(images.add_image, picture("red"), "red.png").url, tags=["gnu"])
    export_blog(site.db, site.owner, tmp_path / "out")
    site.do(posts.trash_post, post.id), site.empty_trash()
    assert import_path(site.db, site.owner, tmp_path / "out").change_id is None
