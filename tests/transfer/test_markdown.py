import io
import zipfile
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from blogagent import limits
from blogagent.errors import Invalid, TooLarge
from tests.transfer.exports import ghost, item, noted, page, read, save, wxr

DAY = "2020-03-01"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"a.md": page(draft="true")}, "draft"),
        ({"a.md": page(Draft='"yes"')}, "draft"),
        ({"a.md": page(draft="no")}, "published"),
        ({"a.md": page(published="false")}, "draft"),
        ({"a.md": page(expiryDate=DAY)}, "draft"),
        ({"a.md": page(build="{render: never}")}, "draft"),
        ({"a.md": page(password="x")}, "private"),
        ({"a.md": page(private="true")}, "private"),
        ({"a.md": "# Notes\n\nText."}, "draft"),
        ({"a.md": page(draft="false").replace("\n", "\r")}, "published"),
        ({"_drafts/a.md": page()}, "draft"),
        ({"s/a.md": page(), "s/_index.md": "+++\ndraft = true\n+++\n"}, "draft"),
        ({"s/a.md": page(), "s/_index.md": page(cascade="{draft: true}")}, "draft"),
        ({f"_posts/{DAY}-a.md": page(), "_config.yml": "defaults:\n- values: {published: false}"}, "draft"),
    ],
)
def test_what_was_hidden_stays_hidden(tmp_path, files, status):
    assert [entry.status for entry in read(tmp_path, files).entries] == [status]


@pytest.mark.parametrize(
    ("name", "fields", "instant"),
    [
        (f"_posts/{DAY}-a.md", {}, "2020-03-01T00:00:00-05:00"),
        ("2020/03/01/a/index.md", {}, "2020-03-01T00:00:00-05:00"),
        ("a.md", {"path": "2020/03/01/a"}, "2020-03-01T00:00:00-05:00"),
        ("a.md", {"date": DAY}, "2020-03-01T00:00:00-05:00"),
        ("a.md", {"date": "March 1, 2020"}, "2020-03-01T00:00:00-05:00"),
        ("a.md", {"date": f"{DAY} 23:30:00 +0900"}, "2020-03-01T23:30:00+09:00"),
        ("a.md", {"date": f"{DAY} 23:30:00 2020 -0800"}, "2020-03-01T23:30:00-08:00"),
        (f"{DAY}-a.md", {"date": "0000-00-00"}, "2020-03-01T00:00:00-05:00"),
    ],
)
def test_the_date_is_found_wherever_it_stands(tmp_path, name, fields, instant):
    [entry] = read(tmp_path, {name: page(**fields)}, ZoneInfo("America/New_York")).entries
    assert (entry.date.isoformat(), entry.slug, entry.kind) == (instant, "a", "post")


def test_an_ambiguous_date_is_not_guessed(tmp_path):
    source = read(tmp_path, {"a.md": page(date="01/02/2024")})
    assert source.entries[0].date is None
    assert noted(source, "ambiguous") == ["Tides: 01/02/2024"]


def test_yaml_does_not_turn_text_into_something_else(tmp_path):
    [entry] = read(tmp_path, {"a.md": page(title="1.10", slug="007", tags="[no, 2020]", weight=3)}).entries
    assert (entry.title, entry.slug, [tag.name for tag in entry.tags]) == ("1.10", "007", ["no", "2020"])
    assert entry.extra == {"weight": 3}


def test_files_that_are_not_posts_are_left_out_and_named(tmp_path):
    site = {
        "hugo.toml": 'baseURL = "https://old.example/"\n[permalinks]\nposts = "/:year/:slug/"',
        "README.md": "# Site",
        "archetypes/default.md": page(),
        "content/_index.md": page(),
        "content/about.md": page(date=DAY),
        "content/search.md": page("", layout="search"),
        "content/old.md": page("Moved.", redirect_to="/2020/tides/"),
        "content/posts/a/index.md": page(date=DAY, aliases="[/first/]"),
        "content/posts/a/notes.md": page(),
        "content/posts/broken.md": "---\ntitle: [\n---\nText",
    }
    source = read(tmp_path, site)
    assert (source.entries[1].address, source.entries[1].aliases) == ("/2020/tides/", ["/first/"])
    assert source.redirects == {"/old/": "/2020/tides/"}
    assert [entry.kind for entry in source.entries] == ["page", "post"]
    assert len(noted(source, "not posts")) == 6
    assert noted(source, "cannot be read")[0].startswith("content/posts/broken.md: its YAML")


def test_a_jekyll_site_gives_its_addresses_authors_and_links(tmp_path):
    body = "[a]({{ site.baseurl }}{% post_url 2019-01-01-b %}) {% raw %}{{ kept }}{% endraw %}"
    body += "{% comment %}hidden{% endcomment %}\n{% highlight ruby %}\nputs 1\n{% endhighlight %}"
    site = {
        "_config.yml": "baseurl: /blog",
        "_data/authors.yml": "ada: {name: Ada Byron}",
        f"_posts/{DAY}-a.md": page(body, author="ada", categories="Sea news"),
        "index.html": page("{% for post in site.posts %}"),
        "_site/a.md": page(),
    }
    source = read(tmp_path, {"docs": site})
    [entry] = source.entries
    assert entry.address == "/blog/sea/news/2020/03/01/a.html"
    assert source.people[entry.authors[0]].name == "Ada Byron"
    assert entry.content == "[a](/blog@/2019-01-01-b) {{ kept }}\n```ruby\nputs 1\n```"


def test_zola_keeps_tags_under_taxonomies(tmp_path):
    text = '+++\r\ntitle = "A"\r\ndate = 2020-03-01\r\n[taxonomies]\r\ntags = ["sea"]\r\n+++\r\nOne\r\ntwo'
    [entry] = read(tmp_path, {"a.md": text.encode("utf-8-sig")}).entries
    assert (entry.tags[0].name, entry.content, entry.date.day) == ("sea", "One\ntwo", 1)


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"site/a.md": page(), "__MACOSX/site/._a.md": "\x00"}, 1),
        ({"one.xml": wxr(item(1)), "two.xml": wxr(item(2))}, 2),
        ({"data/export.json": ghost({}), "themes/casper/README.md": "# Casper"}, 1),
    ],
)
def test_a_zip_is_recognised_by_what_it_holds(tmp_path, files, count):
    assert len(read(tmp_path, zipped(files)).entries) == count


@pytest.mark.parametrize("name", ["../a.md", "/a.md", "b\\..\\..\\a.md"])
def test_a_zip_cannot_escape_its_folder(tmp_path, name):
    with pytest.raises(Invalid, match="outside its folder"):
        read(tmp_path, zipped({name: page()}))


def test_a_zip_cannot_unpack_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_BYTES", limits.MB)
    with pytest.raises(TooLarge, match="1 MB"):
        read(tmp_path, zipped({"a.md": " " * 3 * limits.MB}))


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    save(tmp_path / "export", {"a.md": page()})
    (tmp_path / "export/b.md").symlink_to(save(tmp_path / "outside.md", page()))
    assert len(read(tmp_path, {}).entries) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (zipped({"a.md": page()})[:-30], "cut short"),
        (zipped({"[Content_Types].xml": ""}), "spreadsheet"),
        ("<html><body>Sign in</body></html>", "is not a WordPress export"),
        ("<rss><channel><item><title>A</title></item></channel></rss>", "is a feed"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "is not a WordPress export"),
        ({"notes.txt": "Hello"}, "holds no posts"),
    ],
)
def test_a_foreign_file_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(Invalid, match=cause):
        read(tmp_path, content)


def test_a_post_that_jekyll_ignored_for_its_name_stays_hidden(tmp_path):
    names = [f"{DAY}-a.md", f"{DAY}-b.md", "idea.md"]
    source = read(tmp_path, {"_posts": dict.fromkeys(names, page(date=DAY))})
    assert [entry.status for entry in source.entries] == ["published", "published", "draft"]


@pytest.mark.parametrize(
    "written",
    [
        "Sun Mar 01 2020 10:00:00 GMT+0200",
        "Sun Mar 01 2020 10:00:00 GMT+0200 (Eastern European Standard Time)",
        "2020-03-01 10:00 UTC+2",
        "2020-03-01 03:00:00 -0500 EST",
    ],
)
def test_a_zones_name_beside_its_offset_does_not_change_the_time(tmp_path, written):
    [entry] = read(tmp_path, {"a.md": page(date=written)}).entries
    assert entry.date == datetime(2020, 3, 1, 8, tzinfo=UTC)
