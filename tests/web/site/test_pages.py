from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from lxml import etree

from blogagent import clock
from blogagent.models import Post, Tag
from blogagent.schemas.site import SiteUpdate
from blogagent.services.changes import change
from blogagent.services.site import public
from blogagent.services.site import settings as site_settings
from blogagent.web.site import pages

HOSTILE = "\"'><script>alert(1)</script><img src=x onerror=alert(1)>"


def soup(response):
    assert response.status_code == 200
    return BeautifulSoup(response.text, "lxml")


def titles(response):
    return [heading.text for heading in soup(response).select(".card h2")]


def xml(response, name):
    return [element.text for element in etree.fromstring(response.content).iter(f"{{*}}{name}")]


def set_old_paths(blog, post, *paths):
    with change(blog.db, blog.owner) as write:
        write.session.get(Post, post.id).old_paths = paths


def test_an_empty_blog_has_a_front_page_a_feed_and_a_sitemap(reader):
    assert "Nothing has been published yet" in reader.get("/").text
    assert xml(reader.get("/feed.xml"), "item") == []
    assert xml(reader.get("/sitemap.xml"), "loc") == ["http://testserver/"]
    assert "Sitemap: http://testserver/sitemap.xml" in reader.get("/robots.txt").text


def test_paging_shows_every_post_once_newest_first(reader, publish):
    day = datetime(2020, 1, 1, tzinfo=UTC)
    for number in range(public.PER_PAGE + 2):
        publish(f"Post {number}", published_at=day + timedelta(days=number // 3), tags=["news"])
    for first in ("/", "/tags/news", "/authors/owner", "/search?q=post"):
        second = soup(reader.get(first)).select_one("[rel=next]")["href"]
        assert titles(reader.get(first)) + titles(reader.get(second)) == [
            f"Post {n}" for n in range(13, -1, -1)
        ]
        assert not soup(reader.get(second)).select("[rel=next]")
    for number in ("3", "0", "-1", "x", "²", "9" * 5000):
        assert reader.get(f"/page/{number}").status_code == 404


def test_a_post_names_its_authors_date_and_neighbours(reader, blog, publish):
    ada = blog.person("Ada", bio="Counts things.")
    before = publish("Before", published_at=datetime(2020, 1, 1, tzinfo=UTC))
    late = datetime(2020, 6, 1, 23, 30, tzinfo=UTC)
    post = publish("Ça va 日本", content="Some **bold**.", coauthor_ids=[ada.id], published_at=late)
    page = soup(reader.get(post.url))
    assert (page.h1.text, page.select_one(".prose strong").text) == ("Ça va 日本", "bold")
    assert page.time.text == "2 Jun 2020"  # in London
    assert [a["href"] for a in page.select("header .names a")] == ["/authors/owner", "/authors/ada"]
    assert [a["href"] for a in page.select(".neighbours a")] == [before.url]
    assert titles(reader.get("/authors/ada")) == ["Ça va 日本"]


def test_absolute_addresses_use_the_setting(reader, blog, publish):
    blog.write(site_settings.update_site, blog.owner, SiteUpdate(address="https://blog.example"))
    post = publish(content="See [this](/pages/about).", cover="/images/c.png")
    page = soup(reader.get(f"{post.url}?utm_source=x"))
    graph = {tag["property"]: tag["content"] for tag in page.select("meta[property]")}
    assert page.select_one("[rel=canonical]")["href"] == graph["og:url"] == "https://blog.example/posts/hello"
    assert (graph["og:title"], graph["og:description"]) == ("Hello", "See this.")
    assert graph["og:image"] == "https://blog.example/images/c.png"
    assert 'href="https://blog.example/pages/about"' in xml(reader.get("/feed.xml"), "encoded")[0]


def test_pages_are_in_the_navigation_and_not_among_the_posts(reader, publish):
    about = publish("About", kind="page")
    assert [a["href"] for a in soup(reader.get("/")).select(".masthead nav a")] == [about.url]
    assert titles(reader.get("/")) == xml(reader.get("/feed.xml"), "item") == []
    assert soup(reader.get(about.url)).select_one("[aria-current]").text == "About"
    assert reader.get("/posts/about").status_code == 404
    for number in range(6):
        publish(f"Page {number}", kind="page")
    assert len(titles(reader.get(soup(reader.get("/")).select(".masthead nav a")[-1]["href"]))) == 7


def test_nothing_that_is_not_public_appears_anywhere(reader, blog, publish):
    hidden = blog.person("Secret Writer")
    shown = publish("Shown", by=blog.person("Ada", email="ada@secret.example"), tags=["secret internal"])
    with change(blog.db, blog.owner) as write:
        write.session.query(Tag).one().internal = True
    states = [{"status": status} for status in ("draft", "private", "published")]
    states.append({"status": "scheduled", "published_at": clock.now() + timedelta(days=1)})
    posts = [
        blog.post(f"Secret {kind} {n}", by=hidden, kind=kind, content="needle", tags=["secret tag"], **state)
        for kind in ("post", "page")
        for n, state in enumerate(states)
    ]
    for post in posts:
        set_old_paths(blog, post, f"/old/{post.id}")
        if post.status == "published":
            blog.edit(post, status="trashed")

    indexes = ("/authors", "/archive", f"/archive/{clock.now().year}", "/authors/ada/feed.xml")
    for path in ("/", shown.url, "/authors/ada", "/search?q=needle", "/feed.xml", "/sitemap.xml", *indexes):
        response = reader.get(path)
        assert response.status_code == 200
        assert "secret" not in response.text.lower(), path
    gone = [path for post in posts for path in (post.url, f"{post.url}/", f"/old/{post.id}")]
    gone += ["/tags/secret-tag", "/tag/secret-tag", "/tags/secret-internal", "/tag/secret-internal", "/pages"]
    gone += ["/authors/secret-writer", "/author/secret-writer", "/authors/secret-writer/feed.xml"]
    gone += ["/tags/secret-tag/feed.xml", "/tags/secret-internal/feed.xml", "/?tag=secret-tag&feed=rss2"]
    nowhere = reader.get("/nowhere")
    for path in gone:
        assert ((response := reader.get(path)).status_code, response.text) == (404, nowhere.text), path


def test_peoples_text_stays_text(reader, blog, publish):
    blog.write(site_settings.update_site, blog.owner, SiteUpdate(title=HOSTILE, description=HOSTILE))
    writer = blog.person("Mallory", bio=HOSTILE)
    fields = {"content": f"{HOSTILE} \x08]]>", "excerpt": HOSTILE, "cover": "/c.png", "cover_alt": HOSTILE}
    post = publish(HOSTILE, by=writer, tags=[HOSTILE], **fields)
    publish(HOSTILE, kind="page")
    tag = soup(reader.get(post.url)).select_one(".eyebrow a")["href"]
    for path in ("/", post.url, tag, "/authors/mallory", f"/search?q={HOSTILE}"):
        page = soup(reader.get(path))
        assert not page.select("script, [onerror]")
        assert HOSTILE in page.title.text
    feed = reader.get("/feed.xml")
    assert xml(feed, "title") == [HOSTILE, HOSTILE]
    assert BeautifulSoup(xml(feed, "description")[1], "lxml").text == HOSTILE


def test_a_changed_slug_redirects_and_keeps_its_feed_id(reader, blog, publish):
    post = publish()
    ids = xml(reader.get("/feed.xml"), "guid")
    blog.edit(post, slug="second")
    moved = blog.edit(post, slug="третий")
    for path in ("/posts/hello", "/posts/second/", f"{moved.url}/"):
        assert ((response := reader.get(path)).status_code, response.headers["location"]) == (301, moved.url)
    assert xml(reader.get("/feed.xml"), "guid") == ids != []
    publish("A newcomer", slug="hello")
    assert soup(reader.get("/posts/hello")).h1.text == "A newcomer"


def test_imported_addresses_lead_to_the_public_post_that_had_them(reader, blog, publish):
    post = publish(tags=["news"])
    for each in (post, blog.post("Draft")):
        set_old_paths(blog, each, "/?p=12", "/2020/01/café", "/docs/install", "/posts/2020/a.html")
    leads = {
        post.url: [
            "/?p=12",
            "/?utm=x&p=12",
            "/2020/01/caf%C3%A9/?x=1",
            "/docs/install/",
            "/posts/2020/a.html",
        ],
        "/tags/news": ["/category/news/", "/tag/news", "/tags/news/"],
        "/authors/owner": ["/author/owner/"],
        "/feed.xml": ["/feed/", "/rss/"],
    }
    for target, paths in leads.items():
        assert [reader.get(path).headers.get("location") for path in paths] == [target] * len(paths)
    assert (reader.get("/?p=13").status_code, reader.get("/?utm=x").status_code) == (404, 200)


def test_readers_get_a_404_page_and_programs_a_problem(reader):
    for path in (
        "/nowhere",
        "/posts/%00",
        "/%00",
        "/x?%00",
        "/tags/%ff",
        "/images/x",
        "/theme/..%2Fbase.html",
    ):
        assert (response := reader.get(path)).status_code == 404
        assert "<h1>Page not found" in response.text
    for response in (reader.get("/api/nowhere"), reader.post("/nowhere"), reader.post("/")):
        assert response.headers["content-type"] == "application/problem+json"
    assert "swagger" in reader.get("/docs").text


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_large_sitemap_is_split_under_an_index(reader, publish, monkeypatch):
    monkeypatch.setattr(pages, "SITEMAP_SIZE", 3)
    urls = ["/", publish("One", tags=["a"]).url, publish("Two", kind="page").url, "/tags/a", "/authors/owner"]
    urls += ["/authors", "/archive", f"/archive/{clock.now().year}"]
    parts = [xml(reader.get(part), "loc") for part in xml(reader.get("/sitemap.xml"), "loc")]
    assert [len(part) for part in parts] == [3, 3, 2]
    assert [url for part in parts for url in part] == [f"http://testserver{url}" for url in urls]
    assert reader.get("/sitemap-4.xml").status_code == 404


def test_search_puts_titles_first_and_takes_any_text(reader, publish):
    publish("Gardens", content="Roses.")
    publish("Other", content="A word on gardens, among many other words.")
    assert titles(reader.get("/search?q=GARDENS")) == ["Gardens", "Other"]
    for words in ("", '"', "a%00b", "%ff", "NOT (* OR", "x" * 5000):
        assert titles(reader.get(f"/search?q={words}")) == []
