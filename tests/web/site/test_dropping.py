"""Which cached pages a change drops: all that show it, and no others."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.errors import BlogError
from blogagent.schemas.users import UserUpdate
from blogagent.services.people import users
from blogagent.services.posts.passages import related
from blogagent.services.posts.tags import rename_tag
from blogagent.web.site import cache
from tests.support import comments

NAMES = ("a", "b", "c", "d", "e")
PATHS = (
    *("/", "/?p=1", "/feed.xml", "/sitemap.xml", "/archive", "/archive/2020", "/authors", "/pages"),
    *("/tags/x", "/tags/y", "/tags/y/feed.xml", "/authors/owner", "/authors/ada"),
    *(f"/{kind}s/{name}" for kind in ("post", "page") for name in NAMES),
)


def day(number):
    return f"2020-01-{number:02}T12:00:00Z"


@pytest.fixture
def ada(blog):
    return blog.person("Ada")


@pytest.fixture
def posts(blog, publish, ada):
    comments.turn_on(blog)
    return [
        publish(
            name, published_at=day(2 * n + 2), tags=["x" if n < 3 else "y"], author_id=1 if n < 3 else ada.id
        )
        for n, name in enumerate(NAMES)
    ]


@pytest.fixture
def dropped_by(reader, app, monkeypatch):
    def dropped_by(change):
        cached = [path for path in PATHS if reader.get(path).status_code == 200]
        change()
        made, render = [], app.state.theme.render
        monkeypatch.setattr(app.state.theme, "render", lambda *given: made.append(1) or render(*given))
        return {path for path in cached if (made.clear(), reader.get(path)) and made} - {
            "/?p=1",
            "/sitemap.xml",
        }

    return dropped_by


def test_an_edit_drops_the_post_and_its_lists(blog, posts, dropped_by):
    dropped = dropped_by(lambda: blog.edit(posts[0], content="New."))
    assert dropped == {"/posts/a", "/", "/feed.xml", "/tags/x", "/authors/owner"}


def test_a_comment_drops_its_post_alone(blog, posts, dropped_by):
    assert dropped_by(lambda: comments.comment(blog, posts[1])) == set()
    assert dropped_by(lambda: comments.comment(blog, posts[1], "More.", status="approved")) == {"/posts/b"}


@pytest.mark.parametrize("scheduled", [False, True])
def test_a_new_post_drops_its_neighbour_and_its_lists(blog, posts, dropped_by, publish, travel, scheduled):
    due = clock.now() + timedelta(hours=1)
    if scheduled:
        blog.post("New", tags=["x"], status="scheduled", published_at=due)
    dropped = dropped_by(lambda: travel(due) if scheduled else publish("New", tags=["x"]))
    lists = {"/", "/feed.xml", "/archive", "/archive/2020", "/authors", "/tags/x", "/authors/owner"}
    assert dropped == {"/posts/e", *lists}


def test_new_related_posts_drop_those_two(blog, posts, dropped_by):
    nearest = {posts[0].id: {posts[4].id: 9000}}
    assert dropped_by(lambda: blog.commit(related.save, nearest)) == {"/posts/a", "/posts/e"}


def test_a_page_that_was_begun_before_a_change_is_not_kept(reader, blog, posts, app, monkeypatch):
    render = app.state.theme.render

    def overtaken(*given):
        monkeypatch.setattr(app.state.theme, "render", render)
        blog.edit(posts[0], status="draft")
        reader.get("/robots.txt")  # which makes the cache catch up
        return render(*given)

    monkeypatch.setattr(app.state.theme, "render", overtaken)
    assert [reader.get("/posts/a").status_code for _ in range(2)] == [200, 404]


def test_after_any_changes_the_cache_gives_what_a_fresh_one_does(reader, blog, posts, ada, app, travel):
    rng = random.Random(blog.db.is_sqlite)
    pick = rng.choice

    def edit(**fields):
        return lambda: blog.edit(pick(posts), **{name: pick(values) for name, values in fields.items()})

    changes = [
        edit(status=["draft", "published", "published"]),
        edit(title="ABC"),
        edit(content="ABC"),
        edit(tags=[[], ["x"], ["y"], ["x", "y"]]),
        edit(author_id=[1, ada.id]),
        edit(coauthor_ids=[[], [1], [ada.id]]),
        edit(published_at=[day(n) for n in range(1, 12)]),
        edit(kind=["post", "post", "page"]),
        edit(language=["de", "fr"], translation_of=[post.id for post in posts]),
        lambda: blog.edit(pick(posts), status="scheduled", published_at=clock.now() + timedelta(minutes=5)),
        lambda: travel(clock.now() + timedelta(minutes=5)),
        lambda: comments.comment(blog, pick(posts), str(rng.random()), status="approved"),
        lambda: blog.write(
            users.update_user, blog.owner, ada.id, UserUpdate(**{pick(["name", "bio"]): pick("ABC")})
        ),
        lambda: blog.commit(related.save, {pick(posts).id: {pick(posts).id: rng.randrange(8500, 9999)}}),
        lambda: blog.write(rename_tag, blog.owner, *pick(["xX", "Xx", "yY", "xy"])),
        lambda: blog.last_change and blog.undo(blog.last_change),
    ]
    kept, fresh = app.state.pages, reader.portal.call(cache.PageCache, blog.db)
    for _ in range(15):
        for change in rng.sample(changes, rng.randint(1, 2)):
            with suppress(BlogError):
                change()
        shown = [reader.get(path).text for path in PATHS]
        app.state.pages = fresh
        fresh._pages.clear()
        assert [path for path, text in zip(PATHS, shown, strict=True) if reader.get(path).text != text] == []
        app.state.pages = kept
    reader.portal.call(fresh.close)
