"""The menu, the indexes, page numbers, feeds by subject and the blog's language."""

import pytest
from pydantic import ValidationError

from blogagent.schemas.site import SiteUpdate
from blogagent.services.site import indexes, public
from blogagent.services.site.settings import update_site
from tests.web.site.test_pages import HOSTILE, soup, xml


@pytest.fixture
def configure(blog):
    return lambda **fields: blog.write(update_site, blog.owner, SiteUpdate(**fields))


def links(response, selector):
    return [(a.text, a["href"]) for a in soup(response).select(selector)]


def rows(response):
    return [row.text for row in soup(response).select(".index li")]


def test_the_index_of_authors_counts_public_posts_and_shared_bylines(reader, blog, publish, monkeypatch):
    assert rows(reader.get("/authors")) == rows(reader.get("/archive")) == []
    zoe, emile = blog.person("zoe"), blog.person("Émile", email="e@example.com")
    publish(by=zoe, coauthor_ids=[emile.id])
    publish(by=zoe)
    blog.post(by=emile)
    publish(kind="page")
    assert rows(reader.get("/authors")) == ["Émile 1 post", "zoe 2 posts"]
    assert links(reader.get("/"), ".card .names a")[1:] == [
        ("zoe", "/authors/zoe"),
        ("Émile", "/authors/emile"),
    ]
    monkeypatch.setattr(indexes, "PER_PAGE", 1)
    assert rows(reader.get("/authors/page/2")) == ["zoe 2 posts"]
    assert reader.get("/authors/page/3").status_code == 404


def test_the_archive_goes_by_the_blogs_clock(reader, blog, publish, configure, monkeypatch):
    configure(timezone="Asia/Tokyo")
    for title, at in (
        ("Old", "2018-12-31T14:59"),
        ("Eve", "2020-12-31T15:00"),
        ("Spring", "2021-04-01T00:00"),
    ):
        publish(title, published_at=f"{at}:00Z")
    blog.post("Private", status="private", published_at="2019-06-01T00:00:00Z")
    assert rows(reader.get("/archive")) == ["2021 2 posts", "2018 1 post"]
    assert rows(year := reader.get("/archive/2021")) == ["Spring 1 Apr 2021", "Eve 1 Jan 2021"]
    assert [month.text for month in soup(year).select("h2")] == ["April", "January"]
    for missing in ("2019", "2020", "9999", "0000", "x", "2021/page/2"):
        assert reader.get(f"/archive/{missing}").status_code == 404
    for old in ("/2021/", "/2021/04/", "/archives/2021/", "/archive/2021/"):
        assert reader.get(old).headers["location"] == "/archive/2021"
    monkeypatch.setattr(indexes, "PER_PAGE", 1)
    assert rows(reader.get("/archive/2021/page/2")) == ["Eve 1 Jan 2021"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_page_numbers_reach_both_ends_and_the_neighbours(reader, publish):
    for _ in range(public.PER_PAGE * 8 + 1):
        publish()
    numbers = soup(reader.get("/page/5")).select_one(".numbers")
    assert numbers.text.split() == ["1", "…", "3", "4", "5", "6", "7", "…", "9"]
    assert (numbers.a["href"], numbers.select_one("[aria-current]")["href"]) == ("/", "/page/5")


def test_a_tag_and_an_author_have_feeds_of_their_own(reader, blog, publish):
    publish("Soup", tags=["food"])
    publish("Sums", by=blog.person("Ada"))
    for path, titles in (
        ("/tags/food", ["food · My blog", "Soup"]),
        ("/authors/ada", ["Ada · My blog", "Sums"]),
    ):
        feed = reader.get(soup(reader.get(path)).select_one("link[rel=alternate]")["href"])
        assert xml(feed, "title") == titles and f'href="http://testserver{path}/feed.xml"' in feed.text


def test_the_menu_follows_a_page_that_moves_and_drops_one_that_is_withdrawn(reader, blog, publish, configure):
    about = publish("About", kind="page")
    configure(menu="Who we are  /pages/about\n\n<b>Shop</b> https://shop.example/?a=1&b=2\nYears /archive")
    others = [("<b>Shop</b>", "https://shop.example/?a=1&b=2"), ("Years", "/archive")]
    blog.edit(about, slug="us")
    assert links(reader.get("/"), ".masthead nav a") == [("Who we are", "/pages/us"), *others]
    blog.edit(about, status="draft")
    assert links(reader.get("/"), ".masthead nav a") == others


def test_a_long_menu_folds_without_a_script(reader, configure):
    configure(menu="\n".join(f"Link {n} /{n}" for n in range(7)))
    assert [href for _, href in links(reader.get("/"), ".masthead details a")] == ["/4", "/5", "/6"]


@pytest.mark.parametrize(
    "fields",
    [
        *({"menu": line} for line in ("/no-label", "No address", "A javascript:alert(1)", "A //x", "A /\\x")),
        *({"menu": lines} for lines in ("A /\n" * 21, f"{'x' * 61} /")),
        *({"language": tag} for tag in ("", "zz", "Elvish", "en@x", HOSTILE)),
    ],
)
def test_a_bad_menu_or_language_is_refused(fields):
    with pytest.raises(ValidationError):
        SiteUpdate(**fields)


@pytest.mark.parametrize(
    ("given", "language", "direction", "day"),
    [
        ("German", "de", "ltr", "02.06.2020"),
        ("PT_br", "pt-BR", "ltr", "2 de jun. de 2020"),
        ("zh-hant", "zh-Hant", "ltr", "2020年6月2日"),
        ("he", "he", "rtl", "2 ביוני 2020"),
    ],
)
def test_pages_and_feeds_name_the_language(reader, publish, configure, given, language, direction, day):
    post = publish(content="Text", published_at="2020-06-02T12:00:00Z")
    assert soup(reader.get(post.url)).html["lang"] == "en"
    configure(language=given)
    page, feed = soup(reader.get(post.url)), reader.get("/feed.xml")
    assert (page.html["lang"], page.html["dir"], page.time.text) == (language, direction, day)
    assert page.select_one(".skip")["lang"] == "en"
    assert xml(feed, "language") == [language]
    assert xml(feed, "encoded")[0].startswith('<div dir="rtl"><p>' if direction == "rtl" else "<p>")
