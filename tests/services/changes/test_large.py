"""A large change is made in a workspace while others write. Here a few rows count as large."""

from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from blogagent.errors import Conflict, NotFound, Unavailable
from blogagent.models import Blob, ChangeRow, Post
from blogagent.schemas.posts import Move, Replace, Retag
from blogagent.schemas.selection import Selection
from blogagent.schemas.users import UserUpdate
from blogagent.services import references
from blogagent.services.changes import attempts, bulk_change, capture, catch_up, undo
from blogagent.services.changes.delta import stored_deltas
from blogagent.services.people import users
from blogagent.services.posts import backlog, bulk, facts, stats
from blogagent.services.posts.passages import finding
from blogagent.services.posts.replacing import Replacer
from blogagent.services.site import images
from blogagent.services.startup import open_blog
from blogagent.transfer import importer
from blogagent.transfer.importer import import_path
from tests.support.blog import picture
from tests.support.server import until

ALL = Selection()
TAG = Retag(posts=ALL, add=["sea"])
REWORD = Replace(posts=ALL, find="tide", replace="wave")


@pytest.fixture(autouse=True)
def few_are_many(monkeypatch):
    monkeypatch.setattr(capture, "MOST_ROWS_LOCKED", 3)
    monkeypatch.setattr(capture, "_FEW_ROWS", 0)
    monkeypatch.setattr(backlog, "SLICE", 2)
    monkeypatch.setattr("blogagent.db.LOCK_WAIT_SECONDS", 1)  # a write that had to wait would fail


@pytest.fixture
def five(blog):
    return [blog.post(f"Post {n}", content="The tide came in.") for n in range(5)]


@pytest.fixture
def meanwhile(monkeypatch):
    """Each function runs in turn, after a large change has done its work and before it takes the lock."""
    waiting, lock = [], attempts._Aside.lock

    def interrupted(self, *arguments, **options):
        if waiting:
            waiting.pop(0)()
        return lock(self, *arguments, **options)

    monkeypatch.setattr(attempts._Aside, "lock", interrupted)
    yield waiting
    assert not waiting


def large(blog, service, *given, by=None):
    return bulk_change(blog.db, by or blog.owner, lambda w: service(w.session, w.actor, *given))[0].change


def count(blog, **wanted):
    return blog.read(stats.count_posts, blog.owner, Selection(**wanted)).total


def folder(tmp_path, posts=5):
    (path := tmp_path / "posts").mkdir()
    (path / "a.png").write_bytes(picture("red"))
    for n in range(posts):
        (path / f"2020-01-01-old-{n}.md").write_text(
            f"---\ntitle: Old {n}\ntags: [past]\n---\nFerry ![](a.png)"
        )
    return path


def test_it_gives_what_a_small_one_would_and_is_undone_whole(blog, five, meanwhile):
    before = blog.data()
    meanwhile.append(lambda: None)
    made = large(blog, bulk.replace_text, REWORD)
    assert made.row_count == 5 and (count(blog, q="wave"), count(blog, q="tide")) == (5, 0)
    assert {blog.get(post).version for post in five} == {2}
    bulk_change(blog.db, blog.owner, lambda write: undo(write, [made.id]))
    assert blog.data() == before and blog.look_at(made).status == "undone" and count(blog, q="tide") == 5


@pytest.mark.parametrize(("posts", "sentences"), [(5, 1), (2, 500)], ids=["many", "long"])
def test_it_leaves_the_lock_before_it_works_on_any_post(blog, monkeypatch, posts, sentences):
    for n in range(posts):
        blog.post(f"Post {n}", content="The tide came in. " * sentences)
    worked_on, edits = [], Replacer.edits

    def edits_while_another_saves(self, text, **options):
        if text.startswith("The tide"):
            worked_on.append(blog.post("Mine"))
        return edits(self, text, **options)

    monkeypatch.setattr(Replacer, "edits", edits_while_another_saves)
    assert large(blog, bulk.replace_text, REWORD).row_count == len(worked_on) == posts


def test_others_write_while_an_import_is_unseen_and_nobody_loses_an_id(blog, tmp_path, meanwhile):
    def write():
        assert count(blog) == 0
        blog.post("Mine", tags=["now"])

    meanwhile.append(write)
    report = import_path(blog.db, blog.owner, folder(tmp_path))
    assert (report.posts, report.images) == (5, 1)
    assert (count(blog), count(blog, tag="past"), count(blog, tag="now"), count(blog, q="ferry")) == (
        6,
        5,
        1,
        5,
    )
    [image] = blog.read(lambda session: list(images.all_images(session)))
    assert blog.read(images.image_bytes, image.url)


def test_an_import_starts_again_if_a_slug_was_taken_meanwhile(blog, tmp_path, meanwhile):
    meanwhile.append(lambda: blog.post("Old 0"))
    assert import_path(blog.db, blog.owner, folder(tmp_path)).posts == 5
    assert count(blog) == 6 and count(blog, q="ferry") == 5


def test_a_dry_run_leaves_nothing(blog, tmp_path, backend):
    assert import_path(blog.db, blog.owner, folder(tmp_path), dry_run=True).posts == 5
    assert count(blog) == 0 and not blog.read(lambda session: session.scalars(select(Blob.file)).all())
    assert blog.post().id == 1 or backend == "postgres"  # whose counters never go back


def test_an_edit_made_meanwhile_to_other_fields_is_kept_and_outlasts_the_undo(blog, five, meanwhile):
    meanwhile.append(lambda: blog.edit(five[1], title="Mine", tags=["own"]))
    made = large(blog, bulk.retag, TAG)
    post = blog.get(five[1])
    assert (post.title, sorted(post.tags), post.version) == ("Mine", ["own", "sea"], 3)
    assert count(blog, tag="sea") == 5
    logged = blog.read(lambda session: session.get_one(ChangeRow, (made.id, "posts", post.id)))
    assert (len(logged.before["tag_ids"]), len(logged.after["tag_ids"])) == (1, 2)
    blog.undo(made)
    assert (blog.get(post).tags, count(blog, tag="sea")) == (["own"], 0)


def test_a_tag_that_is_undone_leaves_a_post_edited_meanwhile_at_the_first_try(blog, five, meanwhile):
    made, tries = large(blog, bulk.retag, TAG), []
    meanwhile.append(lambda: blog.edit(five[1], title="Mine"))
    bulk_change(blog.db, blog.owner, lambda write: undo(write, [made.id]) or tries.append(write))
    assert (len(tries), blog.get(five[1]).title, count(blog, untagged=True)) == (1, "Mine", 5)


def test_an_approval_logs_what_it_wrote_also_of_a_post_edited_meanwhile(blog, five, meanwhile):
    before = blog.data()
    preview = blog.tool("replace_text", find="tide", replace="wave", exposed=True).change
    meanwhile.append(lambda: blog.edit(five[1], title="Mine"))
    blog.approve(preview, skip=[five[0].id])
    rows = blog.read(stored_deltas, preview.id)
    assert [(row.id, row.after["version"]) for row in rows] == [(2, 3), (3, 2), (4, 2), (5, 2)]
    blog.undo(preview)
    assert blog.data() == before | {("posts", 2): before["posts", 2] | {"title": "Mine"}}


def test_an_edit_to_the_same_field_makes_it_start_again(blog, five, meanwhile):
    meanwhile.append(lambda: blog.edit(five[1], content="Mine, at high tide."))
    large(blog, bulk.replace_text, REWORD)
    assert blog.get(five[1]).content == "Mine, at high wave." and count(blog, q="wave") == 5


def test_overtaken_twice_it_changes_nothing_and_names_the_post(blog, five, meanwhile):
    meanwhile += [lambda n=n: blog.edit(five[1], content=f"My tide {n}") for n in (1, 2)]
    with pytest.raises(Conflict, match="Nothing changed, because post 2 “Post 1” has had its text changed"):
        large(blog, bulk.replace_text, REWORD)
    assert (blog.get(five[1]).content, count(blog, q="wave")) == ("My tide 2", 0)


def test_rights_lost_meanwhile_stop_it(blog, five, meanwhile):
    editor = blog.person("Ada", "editor")
    meanwhile.append(lambda: blog.write(users.update_user, blog.owner, editor.id, UserUpdate(role="author")))
    with pytest.raises(NotFound):
        large(
            blog, bulk.retag, Retag(posts=Selection(ids=[post.id for post in five]), add=["sea"]), by=editor
        )
    assert count(blog, tag="sea") == 0


def test_what_is_erased_meanwhile_does_not_come_back_in_the_log(blog, five, meanwhile):
    gone = blog.post("Secret", content="A secret tide.", status="trashed")
    meanwhile.append(blog.empty_trash)
    wanted = Selection(ids=[gone.id, *(post.id for post in five)])
    with pytest.raises(NotFound, match=f"no post {gone.id}"):
        large(blog, bulk.replace_text, Replace(posts=wanted, find="tide", replace="wave"))
    assert "secret" not in str(blog.read(lambda session: session.execute(select(ChangeRow.before)).all()))


def test_a_large_preview_changes_nothing_until_it_is_approved_once(blog, five, meanwhile):
    meanwhile.append(lambda: blog.post("Mine", tags=["own"]))
    preview = blog.tool("tag_posts", add=["sea"], exposed=True).change
    assert (preview.status, count(blog, tag="sea")) == ("pending", 0)
    meanwhile.append(lambda: blog.approve(preview, skip=[five[0].id]))
    with pytest.raises(Conflict, match="not waiting: it is applied"):
        blog.approve(preview)
    assert (count(blog, tag="sea"), count(blog, tag="own"), blog.look_at(preview).row_count) == (4, 1, 5)


def test_words_that_a_model_adds_while_an_approval_runs_are_not_published(blog, five, meanwhile):
    preview = blog.tool("set_status", to="published").change
    meanwhile.append(lambda: blog.tool("update_post", post="2", append="Unseen."))
    with pytest.raises(Conflict, match="stale"):
        blog.approve(preview)
    assert count(blog, status="published") == 0


def test_words_that_a_model_adds_while_a_preview_is_made_are_shown_in_it(blog, five, meanwhile):
    meanwhile.append(lambda: blog.tool("update_post", post="5", append="Unseen."))
    preview = blog.tool("set_status", to="published").change
    assert "Unseen." in str(blog.look_at(preview, rows=1).rows)


def test_rows_that_fit_only_in_their_own_order_are_still_written(blog, five):
    def rotate(session, _actor):
        posts = session.scalars(select(Post).order_by(Post.id)).all()
        slugs = [post.slug for post in posts]
        for names in ([f"was-{slug}" for slug in slugs], [*slugs[1:], slugs[0]]):
            for post, slug in zip(posts, names, strict=True):
                post.slug = slug
            session.flush()

    large(blog, rotate)
    assert [blog.get(post).slug for post in five] == [f"post-{n}" for n in (1, 2, 3, 4, 0)]


NEEDING_THE_INDEX = [
    {"q": "ferry"},
    {"min_words": 1},
    {"links_to": "a.org"},
    {"order": "longest", "limit": 1},
]


@pytest.fixture
def unindexed(blog, tmp_path, monkeypatch):
    """Five imported posts, as a process leaves them that dies before it has indexed them."""
    with monkeypatch.context() as killed:
        killed.setattr(attempts, "catch_up", lambda db: None)
        killed.setattr(importer, "catch_up", lambda db: None)
        import_path(blog.db, blog.owner, folder(tmp_path))
    assert blog.read(backlog.size) == 5


def test_what_needs_no_index_does_not_wait_for_it(blog, unindexed):
    assert count(blog) == 5 and blog.read(references.find_post, blog.owner, "OLD 3") == 4
    waiting = blog.read(facts.lengths, [1, 2])
    assert blog.read(backlog.size) == 5
    catch_up(blog.db)
    assert waiting == blog.read(facts.lengths, [1, 2]) and len(waiting) == 2


@pytest.mark.parametrize(("wanted", "number"), [*zip(NEEDING_THE_INDEX, (5, 5, 0, 1), strict=True)])
def test_a_count_that_goes_by_the_index_waits_for_it(blog, unindexed, wanted, number):
    assert count(blog, **wanted) == number
    assert blog.read(backlog.size) == 0


def test_a_question_and_a_change_wait_for_the_index(blog, five):
    blog.db.has_background = True
    large(blog, bulk.replace_text, REWORD)
    assert len(blog.read(finding.find, blog.owner, "wave", 9).hits) == 5
    large(blog, bulk.replace_text, Replace(posts=ALL, find="wave", replace="swell"))
    assert blog.read(backlog.size) == 5
    large(blog, bulk.retag, Retag(posts=Selection(q="swell"), add=["sea"]))
    assert count(blog, tag="sea") == 5


def test_an_index_that_takes_too_long_is_a_refusal_and_the_next_start_ends_it(
    blog, unindexed, settings, monkeypatch
):
    monkeypatch.setattr("blogagent.limits.INDEX_WAIT_SECONDS", 0)
    for wanted in NEEDING_THE_INDEX:
        with pytest.raises(Unavailable, match="5 posts to go"):
            count(blog, **wanted)
    with closing(open_blog(settings)):
        assert count(blog, q="ferry") == 5


def test_a_slice_does_not_overwrite_the_entry_of_a_later_save(blog, five):
    blog.db.has_background = True
    large(blog, bulk.replace_text, REWORD)
    write = blog.read(backlog.next_slice)
    blog.edit(five[0], content="Gulls")
    blog.commit(write)
    while write := blog.read(backlog.next_slice):
        blog.commit(write)
    assert (count(blog, q="gulls"), count(blog, q="wave")) == (1, 4)


def test_trashing_and_restoring_many_keeps_their_links(blog, five):
    large(blog, bulk.retag, TAG)
    before = blog.data()
    large(blog, bulk.move, Move(posts=ALL, status="trashed"))
    large(blog, bulk.move, Move(posts=ALL, status="restored"))
    assert blog.data() == before


def test_a_running_server_indexes_in_the_background(blog, five, app):
    with TestClient(app) as client:
        blog.db.has_background = True  # as in a process that dies
        large(blog, bulk.replace_text, REWORD)
        until(lambda: blog.read(backlog.size) == 0)
        assert client.get("/api/posts?q=wave", headers=blog.headers()).json()["total"] == 5


def test_a_named_post_that_misses_a_condition_is_told_as_it_stands(blog, five):
    with pytest.raises(NotFound, match=r"so nothing changed\. Post 1 “Post 0” is a draft\.$"):
        large(blog, bulk.retag, Retag(posts=Selection(ids=[1], status="published"), add=["sea"]))
