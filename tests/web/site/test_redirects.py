from functools import partial

import pytest

from blogagent.errors import Conflict, Forbidden, Invalid, NotFound
from blogagent.schemas.redirects import RedirectQuery
from blogagent.schemas.site import SiteUpdate
from blogagent.services.changes import change
from blogagent.services.site import public, redirects
from blogagent.services.site.settings import update_site
from tests.web.site.test_pages import set_old_paths


@pytest.fixture
def add(blog):
    return partial(blog.write, redirects.add_redirect, blog.owner)


@pytest.fixture
def listed(blog):
    return lambda **query: blog.read(redirects.list_redirects, blog.owner, RedirectQuery(**query))


@pytest.fixture
def leads(reader):
    """Asserts where each address leads, or else its status."""

    def check(expected):
        answers = {path: reader.get(path) for path in expected}
        assert {path: a.headers.get("location", a.status_code) for path, a in answers.items()} == expected

    return check


def test_other_blogs_feeds_and_lists_answer_with_no_rows(publish, leads):
    publish(tags=["food", "C++", "茶"], published_at="2020-05-01T12:00:00Z")
    feeds = "/?feed=rss2 /?feed=atom /index.php?feed=rss2 /feed/ /feed/atom/ /rss /index.xml /atom.xml"
    leads(dict.fromkeys(feeds.split(), "/feed.xml"))
    feeds = "/category/food/feed/ /tag/food/rss/ /tags/food/index.xml /?tag=food&feed=rss2"
    leads(dict.fromkeys(feeds.split(), "/tags/food/feed.xml"))
    lists = "/category/life/food/ /categories/Food/index.html /tag/food.html /?category_name=life/food"
    leads(dict.fromkeys(lists.split(), "/tags/food"))
    leads({"/author/owner/feed": "/authors/owner/feed.xml", "/?author_name=owner": "/authors/owner"})
    leads({"/tag/c%2B%2B": "/tags/c-plus-plus", "/tag/茶/feed": "/tags/%E8%8C%B6/feed.xml"})
    leads({"/tags/food/feed.xml": 200, "/?utm_source=x": 200, "/?tag=campaign": 200})
    leads(dict.fromkeys(["/posts/hello/feed", "/?feed=comments-rss2", "/?feed=rss2&cat=9", "/x/feed"], 404))


def test_an_old_page_number_leads_to_that_page_or_to_the_last(publish, add, leads):
    for number in range(public.PER_PAGE + 1):
        publish(f"Post {number}", tags=["food"])
    add("/blog", "/")
    leads({"/blog/page/2/": "/page/2", "/blog/page2/": "/page/2", "/?paged=2": "/page/2"})
    leads({"/page/9/": "/page/2", "/tag/food/page/9": "/tags/food/page/2", "/blog/page/1": "/"})
    leads({"/page/9": 404, "/tags/food/page/9": 404})


def test_one_row_for_a_list_covers_its_feed(blog, publish, add, leads):
    set_old_paths(blog, publish(tags=["food"]), "/?p=7")
    add("https://old.example/blog/", "/")
    add("/blog/category/food/", "/tags/food")
    add("/?cat=3", "/tags/food")
    leads({"/blog/": "/", "/blog/feed/": "/feed.xml", "/blog/?feed=rss2": "/feed.xml"})
    leads({"/blog/category/food/feed/": "/tags/food/feed.xml", "/?cat=3&feed=rss2": "/tags/food/feed.xml"})
    leads({"/?cat=3": "/tags/food", "/blog/?p=7": "/posts/hello", "/blog/?p=8": 404})


def test_a_chain_takes_the_reader_to_its_end_at_once(blog, publish, add, leads):
    post = publish()
    add("/b", "/posts/hello/#más")
    add("/a", "/b")
    add("/find", "/search?q=a%26b")
    add("/shop", "https://shop.example/ü?x=1")
    blog.edit(post, slug="moved")
    leads(
        {
            "/a": "/posts/moved#m%C3%A1s",
            "/find": "/search?q=a%26b",
            "/shop/": "https://shop.example/%C3%BC?x=1",
        }
    )


def test_a_live_address_wins_and_a_row_wins_over_a_convention(blog, publish, add, leads, listed):
    post = publish(tags=["a", "b"])
    add(post.url, "/tags/a")
    add("/category/a", "/tags/b")
    leads({post.url: 200, f"{post.url}/": post.url, "/category/a": "/tags/b"})
    assert [row.problem for row in listed().items] == [None, "a public page has this address"]
    blog.edit(post, status="draft")
    publish("Other", tags=["a"])
    leads({post.url: "/tags/a"})


def test_a_redirect_reveals_nothing_that_is_not_public(blog, add, reader, listed):
    draft = blog.post("Secret", by=blog.person("Hidden"), tags=["unseen"])
    set_old_paths(blog, draft, "/2020/secret")
    targets = [
        draft.url,
        "/2020/secret",
        "/tags/unseen",
        "/authors/hidden",
        "https://blog.example/posts/secret",
    ]
    for number, target in enumerate(targets):
        add(f"/old{number}", target)
    blog.write(update_site, blog.owner, SiteUpdate(address="https://blog.example"))
    nowhere = reader.get("/nowhere").text
    for path in (f"/old{number}{end}" for number in range(len(targets)) for end in ("", "/feed", "/page/2")):
        assert ((response := reader.get(path)).status_code, response.text) == (404, nowhere), path
    assert {row.problem for row in listed().items} == {"its target is missing or not public"}


@pytest.mark.parametrize("backend", ["sqlite"])
def test_loops_own_addresses_and_unsafe_targets_are_refused(blog, add, listed):
    blog.write(update_site, blog.owner, SiteUpdate(address="https://blog.example"))
    add("/a", "/b")
    own = ["/", "/admin/posts", "/api/posts", "/feed.xml", "/search?q=x", "/preview/x", "/archive"]
    unsafe = ["//evil.example", "/\\evil.example", "/%09/x", "javascript:alert(1)", "https://", "x", ""]
    unsafe += ["https://a:b@x.example", "/x\r\nset-cookie: a", "/preview/secret", "/" + "x" * 2000]
    loops = [("/b", "/a"), ("/c", "/c/#x"), ("/b", "https://blog.example/a"), ("/tags/x", "/tag/x")]
    for path, target in [*((path, "/a") for path in [*own, "/old/*"]), *(("/x", t) for t in unsafe), *loops]:
        with pytest.raises(Invalid):
            add(path, target)
    assert listed().total == 1


def test_a_path_gets_another_target_only_when_that_is_asked_for(blog, add, listed):
    add("/a", "/b")
    add("/a/", "/b")
    assert blog.last_change is None
    with pytest.raises(Conflict, match="already leads to “/b”"):
        add("/a", "/c")
    add("/a", "/c", replace=True)
    assert [(row.path, row.target) for row in listed().items] == [("/a", "/c")]


def test_a_moved_address_takes_its_redirects_along_and_can_move_back(blog, add, listed):
    add("/topic", "/tags/a")
    for old, new in (("/tags/a", "/tags/b"), ("/tags/b", "/tags/a")):
        with change(blog.db, blog.owner) as write:
            redirects.move_address(write.session, old, new)
        assert [(row.path, row.target) for row in listed().items] == [(old, new), ("/topic", new)]


def test_the_list_is_paged_and_searched_and_covers_posts_earlier_addresses(blog, publish, add, listed, leads):
    post = publish()
    set_old_paths(blog, post, "/2020/café", "/100%25")
    add("/blog", "/")
    first = listed(limit=2)
    rows = first.items + listed(limit=2, cursor=first.next).items
    assert [(row.path, row.post_id) for row in rows] == [
        ("/blog", None),
        ("/100%25", post.id),
        ("/2020/café", post.id),
    ]
    assert [listed(q=q).total for q in ("HELLO", "https://old.example/2020/caf%C3%A9/", "%", "_")] == [
        2,
        1,
        1,
        0,
    ]
    for path in ("/blog/", "/2020/caf%C3%A9", "/100%25"):
        blog.write(redirects.remove_redirect, blog.owner, path)
    assert listed().total == 0
    leads({"/blog": 404, "/2020/café": 404})
    with pytest.raises(NotFound):
        blog.write(redirects.remove_redirect, blog.owner, "/blog")


def test_only_admins_manage_redirects(blog):
    editor = blog.person("Ed", "editor")
    for service, *arguments in (
        (redirects.add_redirect, "/a", "/"),
        (redirects.remove_redirect, "/a"),
        (redirects.list_redirects, RedirectQuery()),
    ):
        with pytest.raises(Forbidden):
            blog.write(service, editor, *arguments)
