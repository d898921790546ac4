"""The pages of tags and authors that are renamed, merged or handed over."""

import pytest

from blogagent.schemas.posts import Reassign
from blogagent.schemas.selection import Selection
from blogagent.services.people import users
from blogagent.services.posts import bulk, tags
from blogagent.services.site import redirects


@pytest.fixture
def leads_to(client):
    def follow(path):
        response = client.get(path, follow_redirects=False)
        return response.headers.get("location", response.status_code)

    return follow


def test_a_renamed_or_merged_tag_redirects_until_that_is_undone(blog, leads_to):
    editor = blog.person("Ed", "editor")
    blog.post(status="published", tags=["a", "c"])
    blog.write(tags.rename_tag, editor, "a", "Café")
    renamed = blog.last_change
    assert leads_to("/tags/a") == "/tags/cafe"
    blog.write(tags.rename_tag, editor, "Café", "c")
    assert [leads_to("/tags/a"), leads_to("/tags/cafe")] == ["/tags/c"] * 2
    blog.undo(blog.last_change, by=editor), blog.undo(renamed, by=editor)
    assert [leads_to("/tags/a"), leads_to("/tags/cafe")] == [200, 404]


def test_a_tag_that_readers_never_saw_leaves_no_address_behind(blog, leads_to):
    blog.post(tags=["secret"]), blog.post(status="published", tags=["open"])
    blog.write(tags.rename_tag, blog.owner, "secret", "open")
    assert leads_to("/tags/secret") == 404


def test_a_merged_or_handed_over_author_redirects(blog, leads_to):
    ada, bo, cy = (blog.person(name) for name in ("Ada", "Bo", "Cy"))
    one, _ = blog.post(by=ada, status="published"), blog.post(by=ada, status="published")
    blog.write(bulk.reassign, blog.owner, Reassign(posts=Selection(ids=[one.id]), author_id=bo.id))
    assert leads_to("/authors/ada") == 200
    blog.write(bulk.reassign, blog.owner, Reassign(posts=Selection(), author_id=bo.id))
    assert leads_to("/authors/ada") == "/authors/bo"
    blog.write(users.delete_user, blog.owner, bo.id, cy.id)
    assert [leads_to("/authors/ada"), leads_to("/authors/bo")] == ["/authors/cy"] * 2
    solo = blog.post(by=blog.person("Di"), status="published")
    blog.edit(solo, author_id=cy.id)
    assert leads_to("/authors/di") == "/authors/cy"


def test_an_admins_redirects_do_not_stop_an_editor_from_renaming_a_tag(blog, leads_to):
    post = blog.post(status="published", tags=["x"])
    for path in ("/tags/x", "/tags/y"):
        blog.write(redirects.add_redirect, blog.owner, path, post.url)
    blog.write(tags.rename_tag, blog.person("Ed", "editor"), "x", "y")
    assert [leads_to("/tags/x"), leads_to("/tags/y")] == [post.url, 200]
