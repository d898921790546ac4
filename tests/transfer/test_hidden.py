"""Nothing that the old site hid becomes public."""

import pytest

from blogagent.errors import Invalid
from blogagent.models import Redirect
from tests.transfer.exports import ghost, item, page, png, read, reported, wxr

DAY = "2020-03-01"
POST = page(date=DAY)
ARTICLE = f"Title: A\nDate: {DAY}\n\nText."
UM = 'a:2:{{s:26:"_um_custom_access_settings";b:{};s:14:"_um_accessible";i:{};}}'


def hugo(settings, name="posts/a.md", text=POST, **more):
    return {"hugo.toml": f'baseURL = "/"\n{settings}', "content": {name: text, **more}}


def hexo(settings, name="a.md", text=POST):
    return {"_config.yml": f"source_dir: source\n{settings}", f"source/_posts/{name}": text}


def public(folder, files):
    try:
        return [entry.title for entry in read(folder, files).entries if entry.status == "published"]
    except Invalid as refusal:
        assert "holds no posts" in str(refusal)
        assert "cannot be read" not in str(refusal)
        return []


@pytest.mark.parametrize(
    "files",
    [
        hugo('ignoreFiles = ["\\\\.wip\\\\.md$"]', "posts/a.wip.md"),
        hugo("[cascade]\ndraft = true"),
        hugo('[[cascade]]\nbuild = {render = "never"}\n_target = {path = "{/x,/posts/**}", kind = "page"}'),
        hugo("[[cascade]]\nparams = {private = true}"),
        hugo("", **{"posts/_index.md": page(cascade="[{build: {list: never}}]")}),
        hugo("", **{"posts/_index.md": "---\ncascade: [\n---"}),
        hugo("", text=page(date=DAY, _build="{render: link}")),
        hugo("", text=page(date=DAY, _build="{list: false}")),
        hugo("", "posts/b/notes/a.md", **{"posts/b/index.md": page(draft="true")}),
        hugo('disableLanguages = ["de"]\n[languages.en]\n[languages.de]', "posts/a.de.md"),
        hugo('[[module.mounts]]\nsource = "content"\ntarget = "content"\nexcludeFiles = "posts/**"'),
        hugo("this is not TOML"),
        hugo("", text=page('{{% hugo-encryptor "word" %}}Mine{{% /hugo-encryptor %}}', date=DAY)),
        {"config/_default/hugo.toml": "title = 'A'", "config/production/cascade.yaml": "draft: true"}
        | {"content": {"posts/a.md": POST}},
        {
            "config.toml": 'base_url = "/"\nignored_content = ["*.{wip,old}.md"]',
            "content": {"b/a.wip.md": POST},
        },
        {"config.toml": 'base_url = "/"', "content": {"b/a.md": POST, "b/_index.md": page(hidden="true")}},
        {"_config.yml": "exclude: ['*-a.md']", f"_posts/{DAY}-a.md": POST},
        {"_config.yml": "collections: [notes]", "_notes/a.md": POST},
        {"_config.yml": "title: A", "_pages/a.md": POST},
        {"_config.yml": "defaults: [{scope: {path: 'in/*'}, values: {published: false}}]", "in/a.md": POST},
        hexo("", "_a.md"),
        hexo("skip_render: '_posts/old/**'", "old/a.md"),
        hexo("", text='"title": "A",\n"password": "word"\n;;;\nText.'),
        hexo("", text=page(date=DAY, password=0)),
        hexo("", text="title: A\npassword: word\n\nText."),
        hexo("encrypt: {tags: [{name: diary, password: word}]}", text=page(date=DAY, tags="[diary]")),
        {"pelicanconf.py": "DEFAULT_METADATA = {'status': 'draft'}", "content/a.md": ARTICLE},
        {"pelicanconf.py": "DEFAULT_METADATA = dict(status='draft')", "content/a.md": ARTICLE},
        {"pelicanconf.py": "EXTRA_PATH_METADATA = {'in': {'status': 'hidden'}}", "content/in/a.md": ARTICLE},
        {"pelicanconf.py": "ARTICLE_PATHS = ['blog']", "content/in/a.md": ARTICLE},
        {"pelicanconf.py": "IGNORE_FILES = ['wip*']", "content/wip-a.md": ARTICLE},
        {"pelicanconf.py": "", "content/a.rst": f"A\n##\n\n:date: {DAY}\n:status: draft\n\nText."},
        {"pelicanconf.py": "", "content/a.md": "Title: Undated\n\nText."},
        {"a.md": page(membersOnly="true")},
        {"a.md": page(access="staff")},
        {"a.md": page(status="embargoed")},
    ],
)
def test_what_a_generator_hid_is_not_public(tmp_path, files):
    assert public(tmp_path, files) == []


@pytest.mark.parametrize(
    "files",
    [
        hugo('[[cascade]]\ndraft = true\ntarget = {path = "/ideas/**"}'),
        hugo('[[cascade]]\ndraft = true\ntarget = {environment = "development"}'),
        hugo("[cascade]\ndraft = true", text=page(date=DAY, draft="false")),
        hugo(
            "", text=page(date=DAY, hiddenFromSearch="true", password='""', premium="false", hideToc="true")
        ),
        {"_config.yml": "include: [_pages]", "_pages/a.md": POST},
        {"_config.yml": "collections: {notes: {output: true}}", "_notes/a.md": POST},
    ],
)
def test_what_only_looks_hidden_is_public(tmp_path, files):
    assert public(tmp_path, files) == ["Tides"]


@pytest.mark.parametrize(
    ("field", "closed", "open_"),
    [
        ("patreon-level", "5", "0"),
        ("um_content_restriction", UM.format(1, 2), UM.format(0, 2)),
        ("um_content_restriction", "unreadable", UM.format(1, 0)),
        ("s2member_ccaps_req", 'a:1:{i:0;s:4:"gold";}', "a:0:{}"),
        ("groups-read", "1", ""),
        ("rcp_user_level", "Subscriber", "All"),
        ("rcp_user_level", 'a:1:{i:0;s:6:"editor";}', 'a:1:{i:0;s:3:"all";}'),
        ("_some_plugin_restricted", "yes", "no"),
    ],
)
def test_a_membership_plugins_mark_is_obeyed(tmp_path, field, closed, open_):
    source = read(tmp_path, wxr(item(1, meta=[(field, closed)]), item(2, meta=[(field, open_)])))
    assert [entry.status for entry in source.entries] == ["private", "published"]


def test_a_restricted_category_covers_those_below_it(tmp_path):
    terms = f"""<wp:category><wp:category_nicename>club</wp:category_nicename><wp:termmeta>
    <wp:meta_key>um_content_restriction</wp:meta_key><wp:meta_value>{UM.format(1, 2)}</wp:meta_value>
    </wp:termmeta></wp:category><wp:category><wp:category_nicename>news</wp:category_nicename>
    <wp:category_parent>club</wp:category_parent></wp:category>"""
    inside = item(1, more='<category domain="category" nicename="news">News</category>')
    source = read(tmp_path, wxr(terms, inside, item(2)))
    assert [entry.status for entry in source.entries] == ["private", "published"]


def test_a_restricted_part_of_a_reusable_block_holds_the_posts_that_show_it(tmp_path):
    block = item(2, post_type="wp_block", body="[restrict]For members.[/restrict]")
    [entry] = read(tmp_path, wxr(item(1, body='<!-- wp:block {"ref":2} /-->'), block)).entries
    assert entry.status == "private"


def test_a_certain_restriction_outweighs_a_doubtful_one(tmp_path):
    export = wxr(item(1, body="[restrict]For members.[/restrict]", meta=[("premium", "1")]))
    assert [tag.name for tag in read(tmp_path, export).entries[0].tags] == ["#restricted"]


def test_a_password_is_left_out_however_deep_it_lies(tmp_path):
    [entry] = read(tmp_path, {"a.md": page(logins="[{user: ada, password: word}]")}).entries
    assert entry.extra == {"logins": [{"user": "ada"}]}


def test_rules_that_are_kept_apart_from_the_posts_hold_them_all(tmp_path):
    assert read(tmp_path, wxr(item(1), item(2, post_type="memberpressrule"))).entries[0].status == "private"


@pytest.mark.parametrize(
    ("kind", "body", "status"),
    [
        ("page", "[pmpro_checkout]", "private"),
        ("page", "<!-- wp:pmpro/account-page /-->", "private"),
        ("post", "I tried [pmpro_checkout] once.", "published"),
    ],
)
def test_the_pages_of_a_plugin_that_exports_no_rules_hold_every_post(tmp_path, kind, body, status):
    assert read(tmp_path, wxr(item(1), item(2, body=body, post_type=kind))).entries[0].status == status


def test_a_ghost_site_behind_a_password_comes_in_private(tmp_path):
    source = read(tmp_path, ghost({}, settings=[{"key": "is_private", "value": "true"}]))
    assert source.entries[0].status == "private"


def test_one_request_publishes_the_doubtful_posts_and_no_others(site, client):
    doubt, later = [("paywall", "1")], {"post_date_gmt": "2199-01-01 09:00:00", "status": "future"}
    report = site.take(
        wxr(
            item(1, meta=doubt),
            item(2, meta=doubt, post_type="page"),
            item(3, meta=doubt, status="draft"),
            item(4, meta=doubt, **later),
            item(5, meta=doubt, status="private"),
            item(6, post_password="word"),
        )
    )
    assert reported(report, "may have been")[0] == "Tides: it has the field paywall"
    assert "publish the private posts tagged #maybe-restricted" in report.notes[0].advice
    posts = {"tag": "#maybe-restricted", "status": "private", "kind": "any"}
    assert client.post("/api/bulk/status", json={"posts": posts, "status": "published"}).is_success
    assert [post.status for post in site.posts] == ["published"] * 2 + ["draft"] + ["private"] * 3
    assert site.posts[0].published_at.year == 2020
    assert "restricted" not in client.get("/posts/post-1").text


@pytest.mark.parametrize("name", ["index.md", "README.md", "archive.md", "links.md"])
def test_an_undated_file_among_dated_posts_is_not_the_newest_post(site, name):
    site.take({"posts": {name: page(), "a/index.md": page(date=DAY, title="Dated")}})
    assert {f"{post.published_at:%F}" for post in site.posts} == {DAY}
    assert len(site.posts) == (2 if name == "links.md" else 1)


def test_the_files_of_a_hidden_post_get_no_address_that_can_be_guessed(site):
    site.take({"a.md": page("![](/img/a.png)", draft="true"), "img/a.png": png()})
    assert site.rows(Redirect) == []


def test_a_file_that_the_old_site_did_not_serve_is_not_stored(site):
    body = "[a](/rates.pdf) [b](/notes/rates.pdf)"
    files = {"_config.yml": "exclude: [notes]", f"_posts/{DAY}-a.md": page(body), "notes/rates.pdf": "%PDF"}
    assert site.take(files).files == 0


def test_a_post_reads_no_file_outside_the_site(site):
    secret = site.file("SECRET")
    rst = f"A\n##\n\n:date: {DAY}\n\n.. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\nText."
    site.take({"pelicanconf.py": "", "content/a.rst": rst})
    site.take(
        {f"_posts/{DAY}-b.md": page(f"Text.{{% include {secret} %}}{{% include_relative ../../../x %}}")}
    )
    assert [post.content for post in site.posts] == ["Text."] * 2
