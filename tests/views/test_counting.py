import threading
from datetime import UTC, date, datetime
from functools import partial

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import Connection, select
from sqlalchemy.exc import OperationalError

from blogagent import limits
from blogagent.models import ViewCount
from blogagent.providers.base import Provider
from blogagent.services.readers.views import counts
from blogagent.services.site import share_links
from blogagent.web.app import create_app
from blogagent.web.site import counting, pages

FIREFOX = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"}
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def post(blog):
    return blog.post("Hello", status="published", published_at=datetime(2020, 1, 1, tzinfo=UTC))


@pytest.fixture
def reader(app, post):
    with TestClient(app, headers=FIREFOX, follow_redirects=False) as client:
        yield client


def stored(blog, reader=None, by=ViewCount.referrer):
    if reader:
        reader.portal.call(reader.app.state.views.write)
    return blog.read(lambda session: dict(session.execute(select(by, ViewCount.count)).all()))


@on_sqlite
def test_posts_and_pages_count_when_made_cached_or_revalidated(blog, reader, post):
    page = blog.post("About", kind="page", status="published")
    first = reader.get(post.url)
    reader.get(f"{post.url}?utm_source=mail")
    assert reader.get(post.url, headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    reader.get(page.url, headers={"Sec-Fetch-Dest": "document"})
    assert stored(blog, reader, ViewCount.post_id) == {post.id: 3, page.id: 1}
    assert "set-cookie" not in first.headers


@on_sqlite
def test_what_no_person_reads_is_not_counted(blog, reader, post):
    for headers in (
        {"User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"},
        {"User-Agent": "curl/8.5.0"},
        {"User-Agent": ""},
        {"Sec-Purpose": "prefetch;prerender"},
        {"Purpose": "prefetch"},
        {"X-Moz": "prefetch"},
        {"Sec-Fetch-Dest": "image"},
    ):
        assert reader.get(post.url, headers=headers).status_code == 200
    assert reader.head(post.url).status_code == 200
    draft = blog.post("Draft")
    shared, _ = blog.commit(share_links.create_link, blog.owner, draft.id)
    paths = ("/", "/feed.xml", shared, draft.url, f"{post.url}/")
    assert [reader.get(path).status_code for path in paths] == [200, 200, 200, 404, 301]
    assert stored(blog, reader) == {}


@on_sqlite
def test_of_a_referrer_only_a_host_name_is_kept(blog, reader, post):
    reader.patch(
        "/api/settings", json={"address": "https://blog.example"}, headers=blog.headers()
    ).raise_for_status()
    named = ("https://www.News.example/a?secret=1", "http://news.example.:8080", "android-app://com.slack/")
    own = ("http://testserver/", "https://www.blog.example/tags/sea")
    unusable = (
        *(
            "",
            "nonsense",
            "http://192.0.2.7/",
            "http://[2001:db8::1]/",
            "http://intranet/",
            "http://a..example",
        ),
        *("http://ann:pw@a.example/", "http://<b>.example/", "http://=1+1.example", "http://(other sites)/"),
        *(f"http://{'a.' * 60}example/", "http://caf\xe9.example/", "javascript:alert(1)"),
    )
    for address in (*named, *own, *unusable):
        reader.get(post.url, headers={"Referer": address.encode("latin-1")})
    expected = {"news.example": 2, "com.slack": 1, "(this site)": 2, "(direct)": len(unusable)}
    assert stored(blog, reader) == expected


@on_sqlite
def test_a_view_falls_on_the_day_that_it_is_in_the_blogs_zone(blog, reader, post, travel):
    for minute in (22 * 60 + 59, 23 * 60):
        travel(datetime(2026, 7, 1, *divmod(minute, 60), tzinfo=UTC))
        reader.get(post.url)
    assert stored(blog, reader, ViewCount.day) == {date(2026, 7, 1): 1, date(2026, 7, 2): 1}


@on_sqlite
def test_counts_are_no_change_and_leave_pages_cached(blog, reader, post, monkeypatch):
    reader.get(post.url)
    before = blog.data()
    assert stored(blog, reader) == {"(direct)": 1}
    monkeypatch.setattr(pages, "Visit", None)  # so making a page would fail
    assert reader.get(post.url).status_code == 200 and blog.data() == before


def test_replicas_add_up_and_write_at_shutdown(blog, settings, model, post):
    one, other = (create_app(settings, Provider("test:scripted", model)) for _ in range(2))
    with TestClient(one, headers=FIREFOX) as first, TestClient(other, headers=FIREFOX) as second:
        for reader in (first, second, first):
            reader.get(post.url)
    assert stored(blog) == {"(direct)": 3}


@on_sqlite
def test_counts_are_written_unasked(blog, app, post, monkeypatch):
    written, store = threading.Event(), counting.ViewCounter._store
    monkeypatch.setattr(counting, "BATCH_SECONDS", 0.05)
    monkeypatch.setattr(counting.ViewCounter, "_store", lambda *given: (store(*given), written.set()))
    with TestClient(app, headers=FIREFOX) as reader:
        reader.get(post.url)
        assert written.wait(60) and stored(blog) == {"(direct)": 1}


def test_counts_wait_for_a_busy_database(blog, reader, post, caplog):
    with blog.db.write("views"):
        reader.get(post.url)
        reader.portal.call(reader.app.state.views.write, 0.01)
        reader.get(post.url)
    assert "not saved yet" in caplog.text
    assert stored(blog, reader) == {"(direct)": 2}


@on_sqlite
def test_made_up_referrers_fill_neither_memory_nor_the_table(blog, reader, post, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_VIEW_ROWS", 5)
    monkeypatch.setattr(limits, "POST_REFERRERS", 2)
    for _ in range(2):
        for number in range(10):
            reader.get(post.url, headers={"Referer": f"https://s{number}.example/"})
        assert len(reader.app.state.views._waiting) <= 6
        rows = stored(blog, reader)
    assert rows == {"s0.example": 2, "s1.example": 2, "(other sites)": 16}


def test_a_day_names_the_largest_referrers_up_to_the_blogs_limit(blog, post, monkeypatch):
    monkeypatch.setattr(limits, "BLOG_REFERRERS", 1)
    other, day = blog.post("Other"), date(2026, 1, 1)
    blog.commit(counts.add, {(post.id, day, "a.example"): 1, (other.id, day, "b.example"): 9})
    blog.commit(counts.add, {(post.id, date(2026, 1, 2), "c.example"): 2, (99, day, "(direct)"): 1})
    assert stored(blog) == {"b.example": 9, "(other sites)": 1, "c.example": 2}


@on_sqlite
def test_the_setting_stops_counting_of_cached_pages_and_undo_resumes_it(blog, reader, post):
    reader.get(post.url)
    preview = blog.tool("blog_settings", count_views=False)
    assert preview.change.status == "pending" and "Turn view counting off" in preview.receipt
    blog.approve(preview.change)
    reader.get(post.url)
    assert stored(blog, reader) == {"(direct)": 1} and "has been off" in blog.tool("count_views").text
    blog.undo(preview.change)
    reader.get(post.url)
    assert stored(blog, reader) == {"(direct)": 2} and "off" not in blog.tool("count_views").text


@on_sqlite
def test_a_batch_whose_commit_is_in_doubt_is_not_counted_again(blog, reader, post, monkeypatch):
    commit, add = Connection.commit, counts.add

    def lose_the_answer(connection):
        commit(connection)
        raise OperationalError("COMMIT", None, OSError(), connection_invalidated=True)

    def add_and_break(session, batch):
        add(session, batch)
        session.bind.commit = partial(lose_the_answer, session.bind)

    monkeypatch.setattr(counts, "add", add_and_break)
    reader.get(post.url)
    assert [stored(blog, reader), stored(blog, reader)] == [{"(direct)": 1}] * 2
