from datetime import UTC, datetime

import pytest

from blogagent.errors import Forbidden, Invalid
from blogagent.links import links_in
from blogagent.models import Change, Credential, Site
from blogagent.schemas.posts import PostCreate, PostUpdate
from blogagent.schemas.site import SiteUpdate
from blogagent.schemas.users import UserCreate
from blogagent.services.people import users
from blogagent.services.posts import posts
from blogagent.services.site.images import image_bytes
from blogagent.services.site.settings import update_site
from blogagent.transfer.importer import import_path
from tests.transfer.exports import ADA, ghost, item, page, png, reported, save, wxr

FUTURE = {"post_date": "2199-01-01 09:00:00", "post_date_gmt": "2199-01-01 09:00:00"}
THEN = datetime(2020, 3, 1, 12, tzinfo=UTC)


def test_only_what_is_or_was_public_has_a_date_of_publication(site):
    report = site.take(
        wxr(
            item(1),
            item(2, status="draft"),
            item(3, "Missed", status="future"),
            item(4, status="future", **FUTURE),
            item(5, status="trash", meta=[("_wp_trash_meta_status", "publish")]),
        )
    )
    assert [(post.status, post.trashed_from, post.published_at) for post in site.posts] == [
        ("published", None, THEN),
        ("draft", None, None),
        ("draft", None, None),
        ("published", None, datetime(2199, 1, 1, 9, tzinfo=UTC)),
        ("trashed", "published", THEN),
    ]
    assert site.posts[1].created_at == THEN
    assert report.posts_by_status == {"draft": 2, "published": 1, "scheduled": 1, "trashed": 1}
    assert reported(report, "date has passed") == ["Missed: 2020-03-01"]


def test_a_day_that_differs_in_the_blogs_time_zone_is_reported(site):
    site.do(update_site, SiteUpdate(timezone="Pacific/Auckland"))
    assert reported(site.take(wxr(item())), "another day") == ["Tides: 2020-03-02"]


def test_internal_tags_stay_internal_beside_a_public_namesake(site):
    site.do(posts.create_post, PostCreate(title="Here", tags=["Legal"]))
    tags = [{"id": 1, "name": "legal", "visibility": "internal"}, {"id": 2, "name": "#paid"}]
    site.take(ghost({}, tags=tags, posts_tags=[{"post_id": "p1", "tag_id": n} for n in (1, 2)]))
    assert [tag.internal for tag in site.tags if tag.id in site.posts[1].tag_ids] == [True, True]


def test_a_category_and_a_tag_of_one_name_become_one_tag(site):
    site.take(
        wxr(item(more='<category domain="category">Sea</category><category domain="post_tag">sea</category>'))
    )
    assert [tag.name for tag in site.tags] == ["Sea"]


def test_a_second_import_adds_only_what_is_new_and_keeps_edits(site):
    site.take(wxr(item(1), item(2, "Nets")))
    site.do(posts.update_post, 1, PostUpdate(title="Mine", slug="mine", content="Edited."))
    site.do(posts.trash_post, 2)
    assert site.take(wxr(item(1), item(2, "Nets"))).change_id is None
    report = site.take(wxr(item(1, "Retitled", "Rewritten."), item(2, "Nets"), item(3, "New")))
    assert [(post.title, post.status) for post in site.posts] == [
        ("Mine", "published"),
        ("Nets", "trashed"),
        ("New", "published"),
    ]
    assert (report.posts, report.posts_already_here, report.people) == (1, 2, 0)
    assert reported(report, "changed at the source") == ["Retitled"]


@pytest.mark.parametrize(
    "items",
    [
        [item(1, body="A"), item(2, body="B")],
        [item(1, "A", post_name="same"), item(2, "B", post_name="same")],
        [item(1, "A", guid="same"), item(2, "B", guid="same")],
        [item(1, "A", "A"), item(1, "B", "B")],
        [item(1), item(1)],
    ],
)
def test_posts_that_share_a_title_slug_guid_or_id_stay_apart(site, items):
    assert site.take(wxr(*items)).posts == 2
    assert site.take(wxr(*reversed(items))).posts == 0
    assert len({post.slug for post in site.posts}) == 2


def test_another_sites_post_with_the_same_number_is_new(site):
    site.take(wxr(item(1)))
    assert site.take(wxr(item(1, body="Other.", guid="https://other.example/?p=1"))).posts == 1


def test_a_markdown_file_that_was_moved_is_not_doubled(site):
    site.take({"a.md": page(date="2020-03-01")})
    assert site.take({"posts/b.md": page(date="2020-03-01")}).posts == 0


def test_slugs_are_kept_and_a_public_post_has_first_claim(site):
    report = site.take(
        wxr(
            item(1, post_name="Tides-1.0", status="draft"),
            item(2, post_name="Tides-1.0"),
            item(3, post_name="Tides-1.0-2"),
            item(4, post_name="%e6%bd%ae"),
            item(5, post_name="a%2fb"),
            item(6, "", post_name=""),
        )
    )
    assert [post.slug for post in site.posts] == [
        "Tides-1.0-3",
        "Tides-1.0",
        "Tides-1.0-2",
        "潮",
        "a-b",
        "untitled",
    ]
    assert site.posts[3].old_paths == ["/2020/03/潮", "/?p=4"]
    assert "/2020/03/Tides-1.0" in site.posts[1].old_paths
    assert reported(report, "do not redirect") == ["Tides: /2020/03/Tides-1.0"]


def test_links_between_posts_lead_to_their_new_addresses(site):
    links = ["http://www.old.example/2020/03/post-2/#top", "/?p=2", "../was/", "https://old.example/tag/sea/"]
    links += ["https://old.example/gone/", "https://other.example/2020/03/post-2/"]
    body = " ".join(f'<a href="{url}">x</a>' for url in links) + " <code>[x](/?p=2)</code>"
    second = item(2, meta=[("_wp_old_slug", "was")], more="<category>Sea</category>")
    report = site.take(wxr(item(1, body=body), second))
    new = ["/posts/post-2#top", "/posts/post-2", "/posts/post-2", "/tags/sea", *links[4:]]
    assert site.posts[0].content == " ".join(f"[x]({url})" for url in new) + " `[x](/?p=2)`"
    assert reported(report, "match no post") == ["Tides: https://old.example/gone/"]


@pytest.mark.parametrize(
    "link",
    ["b/index.md", "@/posts/b/index.md", '{{< ref "b" >}}', "{% link posts/b/index.md %}", "../b/", "/first"],
)
def test_links_between_markdown_files_work_however_they_are_written(site, link):
    site.take(
        {"posts/a.md": page(f"[b]({link})\n\n[c]: {link}"), "posts/b/index.md": page(aliases="/first/")}
    )
    assert site.posts[0].content == "[b](/posts/b)\n\n[c]: /posts/b"


def test_authors_who_are_unlisted_or_differently_cased_keep_their_posts(site):
    coauthor = '<category domain="author" nicename="cap-ada">ada</category>'
    creators = ["ADA", "bo", "Bo", "cy@example.com"]
    site.take(wxr(*(item(n, creator=name, more=coauthor) for n, name in enumerate(creators))))
    assert [(user.name, user.email) for user in site.users[1:]] == [
        ("Ada Byron", "ada@example.com"),
        ("bo", None),
        ("cy", "cy@example.com"),
    ]
    assert [(post.author_id, post.coauthor_ids) for post in site.posts] == [
        (2, []),
        (3, [2]),
        (3, [2]),
        (4, [2]),
    ]


def test_a_person_is_known_by_address_and_never_altered(site):
    site.do(users.create_user, UserCreate(name="A. B.", email="Ada@Example.com", role="contributor"))
    namesake = ADA.replace("ada", "ada2").replace("Ada Byron", "A. B.")
    site.take(wxr(item(1), item(2, creator="ada2"), authors=ADA + namesake))
    assert [(user.name, user.role) for user in site.users[1:]] == [
        ("A. B.", "contributor"),
        ("A. B.", "author"),
    ]
    assert [post.author_id for post in site.posts] == [2, 3]


def test_a_file_grants_no_ownership_sign_in_or_settings(site):
    report = site.take(
        ghost(
            {},
            users=[{"id": "u1", "name": "Ada", "email": "ada@example.com", "password": "$2a$10$hash"}],
            roles=[{"id": "r", "name": "Owner"}],
            roles_users=[{"user_id": "u1", "role_id": "r"}],
            settings=[{"key": "is_private", "value": "true"}, {"key": "title", "value": "Theirs"}],
        )
    )
    assert [user.role for user in site.users] == ["owner", "admin"]
    assert (site.rows(Credential), site.rows(Site)[0].title) == ([], "My blog")
    assert reported(report, "private here") == ["Post 1: the whole site had a password"]


def test_a_list_of_people_gets_safe_roles(site):
    site.take("email,role\na@example.com,Editor\nb@example.com,Subscriber\nc@example.com,\n")
    assert [(user.name, user.role) for user in site.users[1:]] == [
        ("a", "editor"),
        ("b", "contributor"),
        ("c", "author"),
    ]


def test_only_an_admin_imports(site):
    editor = site.person("Ed", "editor")
    with pytest.raises(Forbidden):
        import_path(site.db, editor, site.file(wxr(item())))


def test_an_import_is_one_change_that_can_be_undone_and_made_again(site):
    export = wxr(item(1, more="<category>Sea</category>"), item(2))
    site.undo(site.take(export).change_id)
    assert (site.posts, site.tags, len(site.users)) == ([], [], 1)
    assert site.take(export).posts == 2


def test_a_dry_run_gives_the_same_report_and_changes_nothing(site):
    export, stages = wxr(item(more="<wp:comment/>")), set()
    dry = site.take(export, dry_run=True, progress=lambda stage, *_: stages.add(stage))
    assert (site.posts, len(site.users), len(site.rows(Change))) == ([], 1, 1)
    assert dry == site.take(export).model_copy(update={"dry_run": True, "change_id": None})
    assert (
        dry.lines()[0]
        == "Would import 1 post (1 published), 1 person and 2 redirects from export (WordPress)."
    )
    assert stages == {"Reading", "Converting", "Saving"}


def test_a_refused_file_changes_nothing(site):
    with pytest.raises(Invalid):
        site.take(wxr(item(1), item(2))[:-40])
    assert site.posts == []


def test_what_a_database_cannot_hold_does_not_stop_the_import(site):
    report = site.take(ghost({"title": "a\x00\ud83d" + "x" * 400}, {"html": "x" * 1_100_000}))
    assert [len(post.title) for post in site.posts] == [300]
    assert reported(report, "larger than") == ["Post 2"]
    assert report.model_dump_json()


@pytest.mark.parametrize(
    "files",
    [
        {"posts/a/index.md": page("![](./sea%20wall.png)"), "posts/a/sea wall.png": png()},
        {
            "content/a.md": page('<img src="/img/a.png">'),
            "static/img/a.png": png(),
            "static/a.png": png("red"),
        },
        {"content/posts/a.md": page("![][s]\n\n[s]: img/a.png"), "static/img/a.png": png()},
        {
            "g.json": ghost({"html": '<img src="__GHOST_URL__/content/images/size/w600/2020/03/a.png">'}),
            "images/2020/03/a.png": png(),
        },
        {
            "w.xml": wxr(item(body='<img src="https://old.example/wp-content/uploads/2020/03/a-30x20.png">')),
            "uploads/2020/03/a.png": png(),
            "uploads/2019/03/a.png": png("red"),
        },
    ],
)
def test_images_that_come_with_a_source_are_stored_and_shown(site, files):
    assert site.take(files).images == 1
    [(url, _)] = links_in(site.posts[0].content)
    assert site.read(image_bytes, url) == png()


def test_images_that_are_remote_missing_unusable_or_outside_are_reported(site):
    body = "![](https://cdn.example/a.png) ![](gone.png) ![](a.svg) ![](../../outside.png)"
    save(site.folder / "outside.png", png())
    report = site.take({"a.md": page(body), "a.png": png(), "a.svg": "<svg/>"})
    assert (report.images, site.posts[0].content) == (0, body)
    assert reported(report, "Remote") == ["Tides: https://cdn.example/a.png"]
    assert reported(report, "lacks") == ["Tides: gone.png", "Tides: ../../outside.png"]
    assert "SVG" in reported(report, "cannot be used")[0]


def test_a_second_import_adds_the_files_that_the_first_lacked_and_keeps_edits(site):
    files = {"a.md": page("![](pics/a.png)", date="2020-03-01", cover="/pics/b.png")}
    site.take(files)
    site.edit(site.posts[0], content="Edited. ![](pics/a.png)")
    files["pics"] = {"a.png": png("red"), "b.png": png("blue")}
    report = site.take(files)
    [post] = site.posts
    [(url, _)] = links_in(post.content)
    assert (report.images, post.content) == (2, f"Edited. ![]({url})")
    assert [site.read(image_bytes, each) for each in (url, post.cover)] == [png("red"), png("blue")]
    assert site.take(files).change_id is None
    site.undo(report.change_id)
    assert site.posts[0].content == "Edited. ![](pics/a.png)"
