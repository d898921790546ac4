"""Small sites with the shape of real ones, from the import to what a reader is shown."""

import re
from pathlib import Path

import pytest

from blogagent.errors import Invalid
from blogagent.transfer.importer import import_path
from tests.transfer.exports import reported


@pytest.fixture
def take(site):
    return lambda name: import_path(site.db, site.owner, Path(__file__).parent / "cases" / name)


def statuses(site):
    return {post.title: post.status for post in site.posts}


def pictures(client, address):
    article = client.get(address).text.partition("<article")[2]
    return [client.get(url).status_code for url in re.findall(r'<img[^>]* src="([^"]*)"', article)]


def test_a_csv_of_posts_is_refused(site, take):
    with pytest.raises(Invalid, match="is a list of posts, and CSV is only for people"):
        take("csv-of-posts")
    assert len(site.users) == 1


def test_hexo_front_matter_needs_no_opening_line(site, take, client, leads):
    take("hexo-open-front-matter")
    assert statuses(site) == {"Diary": "draft", "Flying a kite": "published", "Locked": "private"}
    assert (leads("/posts/diary"), leads("/posts/locked")) == (None, None)
    assert client.get("/2018/06/07/kite/", follow_redirects=False).status_code == 301
    assert f"{site.posts[1].published_at:%F}" == "2018-06-07"
    assert "Flying a kite" in client.get("/tags/wind").text
    assert "made-up-word" not in str([(post.content, post.extra) for post in site.posts])


def test_what_hugos_settings_hid_stays_hidden(site, take, leads):
    report = take("hugo-hidden-by-config")
    assert statuses(site) == {"Hello": "published", "Plan": "draft", "Quiet": "private"}
    assert [leads(f"/posts/{slug}") for slug in ("diary", "plan", "quiet")] == [None] * 3
    assert reported(report, "skipped") == ["content/posts/private/diary.md: `ignoreFiles` names it"]


def test_each_language_answers_at_its_own_address(site, take, client, leads):
    take("hugo-languages")
    titles = {post.path: post.title for post in site.posts}
    addresses = ("/posts/kite/", "/de/posts/kite/", "/posts/boat/", "/de/posts/boat/")
    assert [titles[leads(address)] for address in addresses] == ["Kite", "Drachen", "Boat", "Boot"]
    assert pictures(client, "/posts/kite-de") == [200]


def test_a_permalink_may_use_gos_way_of_writing_dates(site, take, leads):
    take("hugo-permalink-forms")
    assert (leads("/2021/4/5/kites/"), site.posts[0].old_paths) == ("/posts/kites", ["/2021/4/5/kites"])


def test_a_cover_may_be_named_as_a_resource(site, take, client):
    take("hugo-resource-cover")
    assert pictures(client, "/posts/kite") == [200]
    assert site.posts[0].content == "Mind the wires."


def test_hexos_images_are_found_in_any_capitals_and_by_its_tag(take, client):
    take("image-name-forms")
    assert pictures(client, "/posts/Red-kite") == [200] * 3


def test_what_jekyll_skipped_stays_out(site, take):
    report = take("jekyll-exclude")
    assert statuses(site) == {"Hello": "published"}
    assert len(reported(report, "skipped")) == 3


def test_liquid_is_rendered(site, take, client):
    take("jekyll-link-variable")
    assert pictures(client, "/posts/chart") == [200] * 3
    assert "{" not in site.posts[0].content
    assert site.posts[0].content.endswith("Thanks for reading.")


def test_the_lists_and_feeds_of_a_blog_under_a_folder_answer(take, leads):
    take("old-feed-address")
    expected = {
        "/blog/": "/",
        "/blog/feed/": "/feed.xml",
        "/?feed=rss2": "/feed.xml",
        "/blog/category/food/": "/tags/food",
        "/category/food/feed/": "/tags/food/feed.xml",
        "/blog/author/kim/page/2/": "/authors/kim",
        "/blog/2019/05/": "/archive/2019",
        "/blog/?p=7": "/posts/soup",
    }
    assert {address: leads(address) for address in expected} == expected


def test_pelicans_metadata_is_read(site, take, leads):
    take("pelican-metadata")
    kite = site.posts[0]
    assert statuses(site) == {"Flying a kite": "published", "Quiet": "private"}
    assert (f"{kite.published_at:%F}", site.users[kite.author_id - 1].name) == ("2018-06-07", "Kim Example")
    assert [tag.name for tag in site.tags if tag.id in kite.tag_ids] == ["wind", "sky"]
    assert leads("/2018/flying-a-kite/") == "/posts/flying-a-kite"


def test_tags_that_differ_in_a_sign_get_telling_addresses(site, take):
    take("tags-c")
    assert {tag.name: tag.slug for tag in site.tags} == {"C": "c", "C++": "c-plus-plus", "C#": "c-sharp"}
