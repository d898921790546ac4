import time

import pytest
from sqlalchemy import select, update

from blogagent.models import PostRendering
from blogagent.services.changes import work_off
from blogagent.services.posts import renderings
from blogagent.services.upkeep import mock


def stored(blog):
    query = select(PostRendering.post_id, PostRendering.html)
    return blog.read(lambda session: dict(session.execute(query).all()))


def test_a_post_is_rendered_when_it_is_published_or_edited_and_not_when_visited(reader, blog, monkeypatch):
    post = blog.post(content="*One*")
    assert stored(blog) == {}
    blog.edit(post, status="published")
    assert stored(blog) == {post.id: "<p><em>One</em></p>\n"}
    blog.edit(post, content="*Two*")
    monkeypatch.setattr("blogagent.markup.to_html", None)
    monkeypatch.setattr("blogagent.markup.summaries.to_html", None)
    assert all("Two" in reader.get(path).text for path in (post.url, "/", "/feed.xml"))


def test_an_edit_while_withdrawn_or_an_erasure_leaves_no_old_rendering(blog, publish):
    first, second = publish(content="One"), publish(content="Two")
    blog.edit(first, status="draft"), blog.edit(first, content="Three")
    blog.edit(second, status="trashed"), blog.empty_trash()
    assert stored(blog) == {}


def test_what_another_version_rendered_is_not_shown(reader, blog, publish):
    post = publish(content="Right")
    blog.commit(lambda session: session.execute(update(PostRendering).values(renderer="old", html="Wrong")))
    assert "Wrong" not in reader.get(post.url).text
    work_off(blog.db, renderings.next_slice)
    assert stored(blog) == {post.id: "<p>Right</p>\n"}


def test_a_post_that_is_edited_while_it_is_rendered_keeps_the_newer_rendering(blog, publish):
    post = publish(content="Old")
    blog.commit(lambda session: session.execute(update(PostRendering).values(renderer="old")))
    write = blog.read(renderings.next_slice)
    blog.edit(post, content="New")
    blog.commit(write)
    assert stored(blog) == {post.id: "<p>New</p>\n"}


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.timeout(60)
def test_the_server_renders_what_a_large_change_left(reader, blog, app):
    blog.write(mock.create_mock_posts, blog.owner, 30, backlog=True, seed=1)
    while blog.read(renderings.next_slice):
        app.state.jobs.wake()
        time.sleep(0.02)
    assert len(stored(blog)) > 10
