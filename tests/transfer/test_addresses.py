"""Old addresses. Those of Hugo, Jekyll, Hexo and Pelican are the ones that the generators themselves give."""

import json

import pytest

from blogagent.models import Redirect, Site
from blogagent.services.site.redirects import add_redirect
from tests.transfer.exports import ADA, ghost, item, page, png, read, reported, wxr

DAY = "2020-03-01"
POST = page(date=DAY, title="High Tide, Again?")
ARTICLE = f"Title: Ébb & 潮水\nDate: {DAY}\nTags: Sea\nAuthor: Ada B\n\nText."
LANGUAGES = "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n"


def hugo(settings, name="posts/My Day.md", text=POST, **more):
    return {"hugo.toml": f'baseURL = "https://old.example/"\n{settings}', f"content/{name}": text, **more}


def rule(pattern):
    return f'[permalinks]\nposts = "{pattern}"'


def jekyll(settings, name=f"_posts/{DAY}-My Day.md", **fields):
    return {"_config.yml": settings, name: page(**fields)}


def hexo(settings, name="sea/My-Day.md", **fields):
    fields = {"date": f"{DAY} 10:00:00", "title": "High Tide?"} | fields
    return {"_config.yml": f"source_dir: source\n{settings}", f"source/_posts/{name}": page(**fields)}


def pelican(settings, name="sea/a.md", text=ARTICLE):
    return {"pelicanconf.py": settings, f"content/{name}": text}


def zola(settings, name, **fields):
    return {"config.toml": f'base_url = "https://old.example"\n{settings}', f"content/{name}": page(**fields)}


FORMS = [
    (hugo(""), "/posts/my-day/"),
    (hugo("uglyURLs = true"), "/posts/my-day.html"),
    (hugo("disablePathToLower = true"), "/posts/My-Day/"),
    (hugo(rule("/:year/:monthname/:yearday/:weekdayname/:title/")), "/2020/march/61/sunday/high-tide-again/"),
    (hugo(rule("/:06/:Jan/:02/:contentbasename.html")), "/20/mar/01/my-day.html"),
    (
        hugo(rule("/:sections[1:]/:slug/"), "posts/a/b/c.md", **{"content/posts/a/_index.md": page()}),
        "/a/high-tide-again/",
    ),
    (hugo('[permalinks.page]\nposts = "/:section/:year/:slugorcontentbasename/"'), "/posts/2020/my-day/"),
    (hugo('[[permalinks]]\npattern = "/p/:day/"\ntarget = {path = "/posts/**"}'), "/p/01/"),
    (hugo('[frontmatter]\ndate = [":filename"]', f"posts/{DAY}-sea.md", page()), "/posts/sea/"),
    (hugo(rule("/:year/:slug/"), text=page(date=DAY, publishDate="2021-01-01")), "/2020/tides/"),
    (hugo(f"defaultContentLanguageInSubdir = true\n{LANGUAGES}"), "/en/posts/my-day/"),
    (hugo(f'{LANGUAGES}contentDir = "content/de"', "de/posts/a.md"), "/de/posts/a/"),
    (hugo(f'{LANGUAGES}permalinks = {{posts = "/artikel/:day/"}}', "posts/a.de.md"), "/de/artikel/01/"),
    (hugo(LANGUAGES, "posts/a.de.md", page(url="meer")), "/de/meer"),
    (hugo(LANGUAGES, "posts/a.de.md", page(url="/meer/")), "/meer/"),
    (hugo("", **{"config/_default/permalinks.toml": 'posts = "/:day/"'}), "/01/"),
    (jekyll(""), "/2020/03/01/My-Day.html"),
    (jekyll("permalink: pretty", categories="[Sea, Old News]"), "/sea/old news/2020/03/01/My-Day/"),
    (jekyll("permalink: weekdate", f"log/_posts/{DAY}-a.md"), "/log/2020/W09/Sun/a.html"),
    (jekyll("permalink: /:short_year/:i_month/:short_month/:slug/"), "/20/3/Mar/my-day/"),
    (jekyll("timezone: Asia/Tokyo", date=f"{DAY} 20:00:00 +0000"), "/2020/03/02/My-Day.html"),
    (jekyll("collections: {posts: {permalink: /p/:title/}}", slug="other"), "/p/other/"),
    (jekyll("permalink: pretty", "help/about.md"), "/help/about/"),
    (jekyll("collections: {notes: {output: true}}", "_notes/x/a.md"), "/notes/x/a.html"),
    (hexo(""), "/2020/03/01/sea/My-Day/"),
    (hexo("permalink: :year-:i_month/:name.html"), "/2020-3/My-Day.html"),
    (hexo("permalink: :category/:post_title/", categories="[Sea, Old News]"), "/Sea/Old-News/high-tide/"),
    (hexo("permalink: p/:abbrlink/", abbrlink="4a17b156"), "/p/4a17b156/"),
    (hexo("new_post_name: :year-:month-:day-:title.md\npermalink: :title/", f"{DAY}-a.md"), "/a/"),
    (hexo("permalink: :lang/:name/\npermalink_defaults: {lang: en}"), "/en/My-Day/"),
    (pelican(""), "/ebb-chao-shui.html"),
    (pelican("ARTICLE_SAVE_AS = ARTICLE_URL = '{category}/{date:%b}/{author}.html'"), "/sea/Mar/ada-b.html"),
    (pelican("SLUGIFY_SOURCE = 'basename'", text=f"Lang: de\n{ARTICLE}"), "/a-de.html"),
    (pelican("", "pages/a.md", "Title: About us\n\nText."), "/pages/about-us.html"),
    (zola("", f"blog/{DAY}_Élan vital.md"), "/blog/elan-vital/"),
    (zola("[slugify]\npaths_keep_dates = true", f"blog/{DAY}-a/index.md"), f"/blog/{DAY}-a/"),
    (zola("[languages.fr]", "blog/a.fr.md", slug="La Mer"), "/fr/blog/la-mer/"),
]


@pytest.mark.parametrize(("files", "address"), FORMS)
def test_a_post_has_the_address_that_its_generator_gave_it(tmp_path, files, address):
    assert [entry.address for entry in read(tmp_path, files).entries] == [address]


@pytest.mark.parametrize(
    "files",
    [
        hugo(rule("/:novel/:slug/")),
        jekyll("permalink: /:novel/:title/"),
        hexo("permalink: :id/"),
        pelican("ARTICLE_URL = '{date.__class__}/{slug}'"),
        pelican("ARTICLE_URL = os.environ['URL']"),
    ],
)
def test_a_pattern_that_cannot_be_filled_in_is_reported_and_not_stored(site, files):
    report = site.take(files)
    assert (site.posts[0].old_paths, len(reported(report, "not understood"))) == ([], 1)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            hugo(LANGUAGES, "posts/a.de.md", page(date=DAY, tags="[Old News]")),
            {"/de/": "/", "/de/posts/index.xml": "/feed.xml", "/de/tags/old-news/page/2/": "/tags/old-news"},
        ),
        (
            hugo('[taxonomies]\nseries = "series"', text=page(date=DAY, series="[Sea]")),
            {"/series/sea/index.xml": "/tags/sea/feed.xml", "/posts/": "/"},
        ),
        (
            jekyll("baseurl: /b\nfeed: {path: all.atom}\njekyll-archives: {enabled: all}", tags="sea"),
            {
                "/b/all.atom": "/feed.xml",
                "/b/feed.xml": "/feed.xml",
                "/b/page2/": "/",
                "/b/tag/sea/": "/tags/sea",
            },
        ),
        (
            hexo("url: https://old.example/b\ntag_map: {C++: cpp}", tags="[C++]"),
            {"/b/tags/cpp/": "/tags/c-plus-plus", "/b/archives/2020/03/": "/archive/2020"},
        ),
        (
            pelican("DEFAULT_PAGINATION = 1") | {"content/b.md": ARTICLE.replace("Ébb", "Flow")},
            {
                "/feeds/all.atom.xml": "/feed.xml",
                "/feeds/ada-b.rss.xml": "/authors/ada-b/feed.xml",
                "/tag/sea2.html": "/tags/sea",
                "/index2.html": "/",
            },
        ),
        (
            zola('taxonomies = [{name = "topics"}]', "blog/a.md", date=DAY, taxonomies="{topics: [Été]}")
            | {"content/blog/_index.md": page(aliases="[/old]")},
            {"/topics/ete/atom.xml": "/tags/ete/feed.xml", "/blog/atom.xml": "/feed.xml", "/old": "/"},
        ),
    ],
)
def test_old_lists_and_feeds_answer(site, leads, files, expected):
    site.take(files)
    assert {address: leads(address) for address in expected} == expected


def test_wordpress_lists_answer_by_their_numbers_and_old_names(site, leads):
    author = ADA.replace("<wp:author>", "<wp:author><wp:author_id>4</wp:author_id>")
    term = "<wp:category><wp:term_id>9</wp:term_id><wp:category_nicename>x</wp:category_nicename>"
    term += "<wp:cat_name>Sea</wp:cat_name></wp:category>"
    site.take(wxr(term, item(more='<category domain="category" nicename="x">Sea</category>'), authors=author))
    assert (leads("/?cat=9"), leads("/?author=4")) == ("/tags/x", "/authors/ada")


def test_a_post_does_not_take_the_address_that_another_had(site, leads):
    site.take(hugo("", "blog/a.md", **{"content/posts/a.md": page(date=DAY, title="Was here")}))
    titles = {post.path: post.title for post in site.posts}
    assert (titles[leads("/posts/a/")], titles[leads("/blog/a/")]) == ("Was here", "High Tide, Again?")


def test_a_section_with_nothing_below_it_is_a_page(site, leads):
    site.take(hugo("", **{"content/about/_index.md": page()}))
    assert leads("/about/") == "/pages/about"


def test_a_link_between_translations_stays_in_its_language(site):
    link = page('[b]({{< relref "b" >}})', date=DAY)
    site.take(hugo(LANGUAGES, "posts/a.de.md", link, **{"content/posts": {"b.md": POST, "b.de.md": POST}}))
    assert site.posts[0].content == "[b](/posts/b-de)"


RULES = {
    r"^/old\.html$": "/post-1/",
    "/away/": "https://other.example/x",
    r"^/\d{4}/\d{2}/([\w-]+)/?$": "/$1/",
    "^/topic/(.*)": "/tag/$1",
    "^/shop/.*": "https://other.example/",
    "/loop": "/loop/",
}


@pytest.mark.parametrize(
    "file",
    [
        {"redirects.json": json.dumps([{"from": old, "to": new} for old, new in RULES.items()])},
        {"redirects.yaml": "301:\n" + "".join(f"  {old}: {new}\n" for old, new in RULES.items()) + "302:\n"},
    ],
)
def test_ghosts_redirects_are_kept_and_its_patterns_spelled_out(site, client, leads, file):
    tags = {"tags": [{"id": 1, "name": "Sea", "slug": "sea"}], "posts_tags": [{"post_id": "p1", "tag_id": 1}]}
    report = site.take({"export.json": ghost({}, **tags), "data": file})
    assert [leads(old) for old in ("/old.html", "/2020/03/post-1/")] == ["/posts/post-1"] * 2
    assert leads("/topic/sea/") == "/tags/sea"
    assert client.get("/away", follow_redirects=False).headers["location"] == "https://other.example/x"
    assert reported(report, "by pattern are left out") == ["^/shop/.* → https://other.example/"]
    assert "loop" in reported(report, "cannot be used")[0]
    assert (len(site.rows(Redirect)), report.redirects) == (4, 5)


def test_ghosts_routes_give_the_addresses_of_posts_and_lists(site, leads):
    routes = "collections:\n  /sea/: {permalink: '/sea/{year}/{slug}/', filter: 'tag:sea'}\n"
    routes += "  /blog/: {permalink: '/blog/{slug}/'}\ntaxonomies: {tag: '/topic/{slug}/'}"
    tags = {"tags": [{"id": 1, "name": "Sea", "slug": "sea"}], "posts_tags": [{"post_id": "p1", "tag_id": 1}]}
    site.take({"export.json": ghost({}, {}, **tags), "routes.yaml": routes})
    addresses = ("/sea/2020/post-1/", "/blog/post-2/", "/blog/post-1/", "/blog/rss/", "/topic/sea/")
    assert list(map(leads, addresses)) == ["/posts/post-1", "/posts/post-2", None, "/feed.xml", "/tags/sea"]


def test_a_redirect_that_is_here_already_is_left_as_it_is(site):
    site.do(add_redirect, "/posts", "/archive")
    site.take(hugo(""))
    assert [(row.path, row.target) for row in site.rows(Redirect)] == [("/posts", "/archive")]


def test_one_undo_takes_back_redirects_files_and_language_too(site):
    files = hugo('languageCode = "de-de"', text=page("![](/a.png)", date=DAY), **{"static/a.png": png()})
    report = site.take(files)
    assert (report.language, len(site.rows(Redirect))) == ("de-DE", 2)
    assert site.take(files).change_id is None
    site.undo(report.change_id)
    assert (site.posts, site.rows(Redirect), site.rows(Site)[0].language) == ([], [], "en")


def test_a_blog_that_has_posts_keeps_its_language(site):
    site.take(wxr(item()))
    assert site.take(hugo('languageCode = "de"')).language is None
