import shutil
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogagent import clock
from blogagent.errors import Conflict
from blogagent.models import Image, Post, Redirect, Site, User
from blogagent.schemas.posts import Move, PostCreate, PostUpdate
from blogagent.schemas.selection import Selection
from blogagent.schemas.site import SiteUpdate
from blogagent.schemas.users import UserCreate, UserUpdate
from blogagent.services.changes.delta import snapshot
from blogagent.services.chat import routines
from blogagent.services.people import users
from blogagent.services.posts import bulk, posts
from blogagent.services.site.images import add_image, image_bytes
from blogagent.services.site.redirects import add_redirect
from blogagent.services.site.settings import update_site
from blogagent.services.startup import open_blog
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from blogagent.transfer.parsing.front_matter import split_front_matter
from tests.conftest import settings_for
from tests.transfer.conftest import Importing
from tests.transfer.exports import ghost, item, page, png, wxr

AWKWARD = [
    "---",
    "\n---\n",
    "\r\n",
    "\x85",
    "\u2028",
    "\ufeff",
    "no",
    "1.10",
    "2020-01-01",
    "# ",
    "{% raw %}",
    "[a](b)",
]
TEXT = st.lists(
    st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\x00"), max_size=5),
    max_size=4,
).map("".join)
NAME = TEXT.filter(str.strip).map(str.strip)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)
STATUS = st.sampled_from(["draft", "published", "private", "trashed"])
PEOPLE = st.fixed_dictionaries({"name": NAME, "bio": TEXT, "role": st.sampled_from(["contributor", "admin"])})
POSTS = st.fixed_dictionaries(
    {
        "title": NAME,
        "content": TEXT,
        "excerpt": TEXT,
        "cover_alt": TEXT,
        "kind": st.sampled_from(["post", "page"]),
        "status": STATUS,
        "tags": st.lists(NAME | st.just("#hidden"), max_size=2),
        "author_id": st.integers(1, 3),
        "coauthor_ids": st.lists(st.integers(1, 3), max_size=2),
        "published_at": st.none()
        | st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    }
)
LATER = st.tuples(
    STATUS,
    st.sampled_from(["a", "A", ".a", "index", "潮:*"]),
    st.dictionaries(TEXT | st.just("title"), JSON, max_size=2),
)


@pytest.fixture(scope="module")
def empty_blog(founded_sqlite):
    @contextmanager
    def make():
        with TemporaryDirectory() as folder:
            url = f"sqlite:///{shutil.copy(founded_sqlite, folder)}"
            with closing(open_blog(settings_for(url))) as db:
                yield Importing(db, Path(folder))

    return make


def everything(blog):
    """Every stored field, with slugs in place of ids."""
    people, tags = ({row.id: row.slug for row in rows} for rows in (blog.users, blog.tags))
    rows = [
        snapshot(row) | {"version": 0} for row in (*blog.rows(Site), *blog.users, *blog.tags, *blog.posts)
    ]
    for row in rows:
        if "author_id" in row:
            row["author_id"] = people[row["author_id"]]
            row["coauthor_ids"] = [people[user_id] for user_id in row["coauthor_ids"]]
            row["tag_ids"] = [tags[tag_id] for tag_id in row["tag_ids"]]
    return rows


def moved(blog, other):
    export_blog(blog.db, blog.owner, blog.folder / "out")
    import_path(other.db, other.owner, blog.folder / "out")
    return everything(other)


@settings(max_examples=25, deadline=None)
@given(NAME, st.lists(PEOPLE, min_size=3, max_size=3), st.lists(st.tuples(POSTS, LATER), max_size=4))
def test_importing_an_export_into_an_empty_blog_gives_the_same_blog(empty_blog, title, people, written):
    with empty_blog() as blog, empty_blog() as other:
        blog.do(update_site, SiteUpdate(title=title, timezone="Asia/Tokyo"))
        blog.do(users.update_user, 1, UserUpdate(name=people[0]["name"], bio=people[0]["bio"]))
        for number, person in enumerate(people[1:]):
            blog.do(users.create_user, UserCreate(email=f"p{number}@example.com", **person))
        for fields, (status, slug, extra) in written:
            post = blog.do(posts.create_post, PostCreate(**fields))
            is_free = slug not in {taken.slug for taken in blog.posts}
            blog.do(posts.update_post, post.id, PostUpdate(status=status, slug=slug if is_free else None))
            blog.do(
                lambda session, _, key, value: setattr(session.get(Post, key), "extra", value), post.id, extra
            )
        assert moved(blog, other) == everything(blog)


def test_unknown_fields_come_out_again_and_drafts_are_marked_for_other_generators(site):
    site.take({"a.md": page(series="[Sea]", draft="true")})
    export_blog(site.db, site.owner, site.folder / "out")
    fields, body = split_front_matter((site.folder / "out/posts/a.md").read_text())
    assert (fields["series"], fields["draft"], fields["published"], body) == (["Sea"], True, False, "\nText.")


def test_a_blog_that_takes_its_own_export_is_unchanged(site):
    site.take(ghost({}))
    site.do(posts.create_post, PostCreate(title="Written here"))
    export_blog(site.db, site.owner, site.folder / "out")
    assert import_path(site.db, site.owner, site.folder / "out").change_id is None


def test_an_export_does_not_take_over_a_blog_that_is_in_use(site, empty_blog):
    with empty_blog() as other:
        other.do(update_site, SiteUpdate(title="Theirs"))
        other.do(users.update_user, 1, UserUpdate(name="Ada", email="ada@example.com"))
        other.do(lambda session, _: setattr(session.get(User, 1), "slug", "ada"))
        export_blog(other.db, other.owner, site.folder / "out")
    site.do(posts.create_post, PostCreate(title="Written here"))
    import_path(site.db, site.owner, site.folder / "out")
    assert [(user.name, user.role) for user in site.users] == [("Owner", "owner"), ("Ada", "admin")]
    assert site.rows(Site)[0].title == "My blog"


def test_an_export_overwrites_nothing(site):
    with pytest.raises(Conflict, match="not an empty folder"):
        export_blog(site.db, site.owner, site.file({"notes.txt": "Mine"}))


def test_a_blog_moves_from_sqlite_to_any_database(site, empty_blog):
    with empty_blog() as old:
        old.take({"a.md": page("![](a.png)", cover="a.png"), "a.png": png()})
        old.do(add_image, png("red"), "Unused.png")
        old.take(wxr(item(1, more="<category>Sea</category>"), item(2, status="trash", creator="bo")))
        assert moved(old, site) == everything(old)
        assert site.read(image_bytes, site.posts[0].cover) == png()
        assert {(i.file, i.name) for i in site.rows(Image)} == {(i.file, i.name) for i in old.rows(Image)}


def test_a_scheduled_post_is_exported_as_unpublished_and_comes_back_scheduled(site, empty_blog):
    site.take({"a.md": page(date="2199-01-01", aliases="[/was]")})
    with empty_blog() as other:
        assert moved(site, other) == everything(site)
    fields, _ = split_front_matter((site.folder / "out/posts/a.md").read_text())
    assert (fields["status"], fields["draft"], fields["published"]) == ("scheduled", True, False)
    assert (site.folder / "out/_redirects").read_text() == ""


def test_redirects_files_language_and_menu_move_too(site, empty_blog):
    site.take({"a.md": page("[Paper](a.pdf)"), "a.pdf": "%PDF"})
    site.do(update_site, SiteUpdate(language="de", menu="Home /"))
    site.do(add_redirect, "/100%2525 süß?a=1", "/posts/a%2525?b=%20#c")
    site.do(add_redirect, "/away", "https://other.example/a%20b")
    with empty_blog() as other:
        assert moved(site, other) == everything(site)
        for model in (Redirect, Image):
            assert list(map(kept, other.rows(model))) == list(map(kept, site.rows(model)))


def kept(row):
    return (row.path, row.target) if isinstance(row, Redirect) else (row.file, row.name)


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize(("days", "status", "waiting"), [(1, "published", 1), (3, "trashed", 0)])
def test_a_timed_withdrawal_moves_with_the_blog(site, empty_blog, tmp_path, travel, days, status, waiting):
    offer, redated = (site.post(title, status="published") for title in ("Offer", "Redated"))
    due = clock.now().replace(microsecond=0) + timedelta(days=2)
    site.do(
        bulk.move, Move(posts=Selection(ids=[offer.id, redated.id]), status="trashed", when=due.isoformat())
    )
    site.edit(redated, published_at=datetime(2020, 1, 1, tzinfo=UTC))
    export_blog(site.db, site.owner, tmp_path / "out")
    travel(clock.now() + timedelta(days=days))
    with empty_blog() as moved:
        import_path(moved.db, moved.owner, tmp_path / "out")
        assert {post.title: post.status for post in moved.posts} == {"Offer": status, "Redated": "published"}
        arranged = [(each.message, each.next_run) for each in moved.read(routines.list_routines, moved.owner)]
        assert arranged == [(f"Move post {moved.posts[0].id} “Offer” to the trash", due)] * waiting
