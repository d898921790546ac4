import asyncio
from contextlib import closing
from datetime import timedelta

import pytest

from blogagent import clock
from blogagent.schemas.site import SiteUpdate
from blogagent.services.site import settings as site_settings
from blogagent.web.site import cache
from blogagent.web.site.cache import PageCache
from blogagent.web.site.replies import Reply

LISTS = ("/", "/feed.xml", "/sitemap.xml", "/search?q=hello")


def test_an_unchanged_page_is_not_made_again(reader, publish, app, monkeypatch):
    post = publish()
    first = reader.get(post.url).text
    monkeypatch.setattr(app.state.theme, "render", None)
    assert reader.get(post.url).text == reader.get(f"{post.url}?utm_source=x").text == first


def test_work_on_drafts_leaves_pages_cached(reader, blog, publish, app, monkeypatch):
    first = reader.get((post := publish()).url).text
    blog.edit(blog.post("Draft", tags=["new"]), content="More"), blog.person("Ada")
    monkeypatch.setattr(app.state.theme, "render", None)
    assert reader.get(post.url).text == first


def test_a_post_withdrawn_by_another_replica_is_gone_at_once(reader, blog, publish):
    post = publish()  # `blog` has its own connections, and tells the application nothing
    assert all(post.url in reader.get(path).text for path in LISTS)
    held = {"If-None-Match": reader.get(post.url).headers["etag"]}
    blog.edit(post, status="draft")
    assert reader.get(post.url, headers=held).status_code == 404
    assert not any(post.url in reader.get(path).text for path in LISTS)


def test_a_scheduled_post_appears_on_the_second(reader, blog, travel):
    due = clock.now() + timedelta(hours=1)
    post = blog.post(status="scheduled", published_at=due)
    travel(due - timedelta(seconds=1))
    assert reader.get(post.url).status_code == 404
    assert not any(post.url in reader.get(path).text for path in LISTS)
    travel(due)
    assert reader.get(post.url).status_code == 200
    assert all(post.url in reader.get(path).text for path in LISTS)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_forged_host_reaches_no_other_reader(reader, blog, publish):
    publish()
    for path in ("/", "/posts/hello", "/feed.xml", "/sitemap.xml", "/robots.txt"):
        reader.get(path, headers={"Host": "evil.example"})
        assert "evil" not in reader.get(path, headers={"X-Forwarded-Host": "evil.example"}).text
        assert "evil" not in reader.get(path, headers={"Host": 'x"><evil>'}).text
    blog.write(site_settings.update_site, blog.owner, SiteUpdate(address="https://blog.example"))
    assert "evil" not in reader.get("/", headers={"Host": "evil.example"}).text


@pytest.mark.parametrize("backend", ["sqlite"])
def test_head_and_etags_spare_the_body(reader, blog, publish):
    post = publish()
    for path in ("/", post.url, "/feed.xml", "/theme/site.css"):
        whole, head = (ask(path, headers={"X-Request-Id": "the-same"}) for ask in (reader.get, reader.head))
        assert (head.content, head.headers) == (b"", whole.headers)
        assert whole.headers["cache-control"] == "no-cache"
        assert "default-src 'none'" in whole.headers["content-security-policy"]
        assert reader.get(path, headers={"If-None-Match": f"W/{whole.headers['etag']}"}).status_code == 304
    held = {"If-None-Match": reader.get(post.url).headers["etag"]}
    blog.edit(post, content="New.")
    assert reader.get(post.url, headers=held).status_code == 200


def test_the_cache_is_bounded_and_keeps_the_latest_pages(blog, monkeypatch):
    monkeypatch.setattr(cache, "_ROOM", 100_000)

    async def kept():
        with closing(PageCache(blog.db)) as pages:
            edition = await pages.refresh()
            for key in range(20):
                pages.put(key, edition, Reply("x" * 20_000), set())
            return [key for key in range(20) if pages.get(key)]

    assert asyncio.run(kept()) == [16, 17, 18, 19]


@pytest.mark.parametrize("backend", ["postgres"])
def test_pages_stay_right_when_the_database_drops_its_connections(reader, blog, publish, cluster):
    post = publish()
    assert [reader.get(post.url).status_code for _ in range(3)] == [200] * 3
    ours = f"datname = '{blog.db.url.database}'"
    cluster.sql(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {ours}")
    assert [reader.get(post.url).status_code for _ in range(3)] == [200] * 3
    blog.edit(post, status="draft")
    assert reader.get(post.url).status_code == 404


@pytest.mark.parametrize("backend", ["sqlite"])
def test_text_is_compressed_for_those_who_take_it(reader, publish):
    for path in (publish().url, "/", "/theme/site.css"):
        plain, refusing, packed = (
            reader.get(path, headers={"Accept-Encoding": each})
            for each in ("", "gzip;q=0.0", "br, gzip;q=0.5")
        )
        assert [r.headers.get("content-encoding") for r in (plain, refusing, packed)] == [None, None, "gzip"]
        assert (packed.text, packed.headers["vary"]) == (plain.text, "accept-encoding")
        assert int(packed.headers["content-length"]) < len(plain.content) / 2
        assert packed.headers["etag"] != plain.headers["etag"]
