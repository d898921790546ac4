import random
from contextlib import suppress
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import select, update

from blogagent import clock
from blogagent.errors import Conflict
from blogagent.models import Change, Post
from blogagent.schemas.posts import PostCreate, Replace
from blogagent.schemas.selection import Selection
from blogagent.schemas.signin import Welcome
from blogagent.schemas.users import UserUpdate
from blogagent.services import changes
from blogagent.services.changes.delta import same, stored_deltas
from blogagent.services.people import signin, users
from blogagent.services.posts import bulk, posts, revisions, search
from blogagent.services.site import images
from tests.support.blog import picture


def random_history(blog, seed, *, with_undo):
    """Runs forty random calls, approving most previews, some of them late."""
    pick = random.Random(seed).choice
    words, waiting = ["red", "green", "blue", "café", "東京"], []
    for number in range(40):
        data = blog.data()
        post = pick([i for table, i in data if table == "posts"] or [1])
        user, other = (pick([i for table, i in data if table == "users"]) for _ in range(2))
        tool, arguments = pick(
            [
                (
                    "create_user",
                    {
                        "name": pick(words),
                        "email": f"u{number % 7}@example.com",
                        "role": pick(["author", "editor"]),
                    },
                ),
                *[
                    (
                        "create_post",
                        {
                            "title": pick(words),
                            "content": f"{pick(words)} {pick(words)}",
                            "author": user,
                            "tags": [pick(words)],
                        },
                    )
                ]
                * 3,
                ("create_mock_posts", {"count": 2}),
                ("create_mock_users", {"count": 1}),
                ("remove_mock_data", {}),
                ("update_post", {"post": post, pick(["title", "slug", "excerpt", "append"]): pick(words)}),
                (
                    "set_status",
                    {"posts": [post], "to": pick(["published", "draft", "private", "trashed", "restored"])},
                ),
                ("set_status", {"author": user, "to": "published", "when": pick([None, "in 3 days"])}),
                ("replace_text", {"find": pick(words), "replace": pick(words)}),
                ("tag_posts", {"author": user, pick(["add", "remove"]): [pick(words)]}),
                ("rename_tag", {"tag": pick(words), "new_name": pick(words)}),
                ("set_authors", {"posts": [post], pick(["new_author", "add_coauthor"]): user}),
                ("update_user", {"user": user, pick(["name", "bio"]): pick(words)}),
                ("delete_user", {"user": user, "give_posts_to": pick([None, other])}),
                ("restore_revision", {"post": post}),
                ("blog_settings", {"title": pick(words)}),
                *[("undo", {"change": pick(range(max(2, number - 8), number + 3))})] * (3 * with_undo),
            ]
        )
        if (change := blog.tool(tool, **arguments).change) and change.status == "pending":
            waiting.append(change.id)
        while waiting and pick([True, True, False]):
            with suppress(Conflict):
                changes.approve(blog.db, blog.owner, waiting.pop(0))


def applied(blog):
    query = select(Change.id).where(Change.sequence.is_not(None)).order_by(Change.sequence)
    return blog.read(lambda session: session.scalars(query).all())


@pytest.mark.parametrize("seed", range(6))
def test_any_sequence_of_changes_undone_in_reverse_restores_the_data(blog, seed):
    start = blog.data()
    random_history(blog, seed, with_undo=False)
    made = applied(blog)[1:]
    assert len(made) > 10
    for change_id in reversed(made):
        blog.undo(SimpleNamespace(id=change_id))
    assert blog.data() == start


@pytest.mark.parametrize("seed", range(6))
def test_replaying_the_log_rebuilds_the_data_and_the_search_index_agrees(blog, seed):
    random_history(blog, seed, with_undo=True)
    rebuilt = {}
    for change_id in applied(blog):
        for delta in blog.read(stored_deltas, change_id):
            row = rebuilt.pop((delta.table, delta.id), None)
            assert (row is None) == (delta.before is None)
            assert all(same(value, row[name]) for name, value in (delta.before or {}).items())
            if delta.after:
                rebuilt[delta.table, delta.id] = (row or {}) | delta.after
    data = blog.data(without=())
    assert data.keys() == rebuilt.keys()
    assert all(same(value, rebuilt[key][name]) for key, row in data.items() for name, value in row.items())
    found = blog.read(lambda session: set(session.scalars(select(search.matches(session, "red").c.id))))
    posts = {
        i: " ".join([row["title"], row["content"], *(data["users", user]["name"] for user in bylines)])
        for (table, i), row in data.items()
        if table == "posts"
        for bylines in [[row["author_id"], *row["coauthor_ids"]]]
    }
    assert found == {i for i, text in posts.items() if "red" in search.words(text)}


def test_blog_data_cannot_be_written_outside_a_change(blog):
    blog.post()
    with pytest.raises(RuntimeError, match="inside a change"), blog.db.write() as session:
        session.get(Post, 1).title = "Unlogged"
    with pytest.raises(RuntimeError, match="bypass"), changes.change(blog.db, blog.owner) as write:
        write.session.execute(update(Post).values(title="Unlogged"))


def test_undo_keeps_later_work_on_other_fields_and_only_raises_the_version(blog):
    post = blog.post("Old", tags=["a"])
    blog.edit(post, title="New", tags=["a", "b"])
    retitled = blog.last_change
    blog.edit(post, content="Later", tags=["a", "b", "c"])
    blog.undo(retitled)
    now = blog.get(post)
    assert (now.title, now.content, now.tags, now.version) == ("Old", "Later", ["a", "c"], 4)


def test_a_conflict_changes_nothing_names_the_row_and_leaves_the_rest_on_offer(blog):
    one, two = blog.post("One", content="a teh b"), blog.post("Two", content="a teh b")
    fix = blog.tool("replace_text", find="teh", replace="the").change
    blog.edit(two, content="Rewritten")
    before = blog.data()
    with pytest.raises(Conflict, match="post 2 “Two” has had its text changed since"):
        blog.undo(fix)
    offer = blog.tool("undo", change=fix.id)
    assert blog.data() == before and "post 2 “Two”" in offer.receipt
    changes.approve(blog.db, blog.owner, offer.change.id)
    assert (blog.get(one).content, blog.get(two).content) == ("a teh b", "Rewritten")


def test_a_person_who_now_has_posts_is_not_removed_by_undo(blog):
    ada = blog.person("Ada")
    created = blog.last_change
    blog.post(by=ada)
    with pytest.raises(Conflict, match="user 2 “Ada” is now in use"):
        blog.undo(created)


def test_an_undo_can_be_undone_but_not_repeated(blog):
    post = blog.post(content="Text")
    created = blog.last_change
    undone = blog.undo(created)
    with pytest.raises(Conflict, match="is undone"):
        blog.undo(created)
    blog.undo(undone)
    assert blog.get(post).content == "Text"
    assert blog.read(changes.get_change, blog.owner, created.id).status == "applied"


def test_revisions_are_listed_compared_and_restored(blog):
    post = blog.post("First", content="the quick brown fox")
    blog.edit(post, content="the quick red fox")
    blog.edit(post, title="Second", status="published")
    listed = blog.read(revisions.list_revisions, blog.owner, post.id)
    assert [(r.version, r.fields) for r in listed] == [
        (3, ["status", "date", "title"]),
        (2, ["text"]),
        (1, ["created"]),
    ]
    [field] = blog.read(revisions.compare_revisions, blog.owner, post.id, 1, 2).fields
    assert [(s.kind, s.text) for s in field.spans if s.kind != "same"] == [
        ("removed", "brown "),
        ("added", "red "),
    ]
    restored = blog.write(revisions.restore_revision, blog.owner, post.id, 1)
    assert (restored.title, restored.content, restored.status) == (
        "First",
        "the quick brown fox",
        "published",
    )


def test_undoing_a_withdrawal_does_not_publish_text_written_since(blog):
    post = blog.post(content="Fine", status="published")
    blog.edit(post, status="draft")
    withdrawn = blog.last_change
    blog.edit(post, content="Half done")
    with pytest.raises(Conflict, match="would become public"):
        blog.undo(withdrawn)
    blog.undo(blog.last_change), blog.undo(withdrawn)
    assert blog.get(post).status == "published"


def test_a_restored_author_is_not_also_a_coauthor(blog):
    ann, post = blog.person("Ann"), blog.post(author_id=2)
    blog.edit(post, author_id=1)
    handed = blog.last_change
    blog.edit(post, coauthor_ids=[ann.id])
    blog.undo(handed)
    assert (blog.get(post).author_id, blog.get(post).coauthor_ids) == (ann.id, [])


@pytest.mark.parametrize("hours", [1, 30])
def test_undoing_a_postponement_does_not_publish_text_written_since(blog, travel, hours):
    due = clock.now() + timedelta(days=1)
    post = blog.post(content="Fine", status="scheduled", published_at=due)
    blog.edit(post, published_at=due + timedelta(days=30))
    postponed = blog.last_change
    blog.edit(post, content="Half done")
    travel(clock.now() + timedelta(hours=hours))
    with pytest.raises(Conflict, match="has had its text changed since, which would become public"):
        blog.undo(postponed)
    assert "would become public" in blog.tool("undo", change=postponed.id).text
    assert blog.get(post).status == "scheduled"


def test_an_undo_that_puts_a_post_live_says_so(blog, travel):
    due = clock.now() + timedelta(days=1)
    post = blog.post(status="scheduled", published_at=due)
    blog.edit(post, published_at=due + timedelta(days=30))
    travel(due + timedelta(hours=1))
    assert blog.undo(blog.last_change).summary == "Undid change 3. Published post 1 “Hello”."


@pytest.mark.parametrize("other", ["Nothing", "Unseen"])
def test_an_undo_does_not_give_a_public_post_words_of_a_models_that_nobody_saw(blog, other):
    post = blog.post("Mine", content="one two three four")
    blog.post("Live", content=other, status="published")
    blog.tool("update_post", post=1, append="Unseen")
    blog.write(bulk.replace_text, blog.owner, Replace(posts=Selection(), find="Unseen", replace="Seen"))
    mended = blog.last_change
    blog.approve(blog.tool("set_status", posts=[1], to="published").change)
    with pytest.raises(Conflict, match="what a model wrote"):
        blog.undo(mended)
    assert blog.get(post).content.endswith("Seen")


def test_ones_own_edit_of_a_draft_can_be_undone_after_publishing(blog):
    post = blog.post(content="My tpyo.")
    blog.tool("update_post", post=1, append="More.")
    blog.edit(post, content="My typo.\n\nMore.")
    mended = blog.last_change
    blog.edit(post, status="published")
    blog.undo(mended)
    assert (blog.get(post).content, blog.get(post).status) == ("My tpyo.\n\nMore.", "published")


def join(blog, person, **given):
    """Follows a link and sets a password, as the sign-in page does."""
    secret = blog.commit(signin.login_link, person.id).rpartition("/")[2]
    with changes.change(blog.db, person) as write:
        signin.use_link(write.session, secret, Welcome(password="long enough to do", **given))
    return write.change


def test_a_person_who_has_signed_in_is_not_removed_by_undo(blog):
    ada = blog.person("Ada")
    invited = blog.last_change
    blog.commit(signin.invite, blog.owner, ada.id)
    preview = blog.tool("undo", change=invited.id).change
    join(blog, ada)
    with pytest.raises(Conflict, match="user 2 “Ada” has signed in"):
        blog.undo(invited)
    with pytest.raises(Conflict, match="has signed in"):
        blog.approve(preview)
    assert blog.read(signin.has_password, ada.id)


def test_undo_does_not_take_away_the_address_that_someone_signs_in_with(blog):
    welcomed = join(blog, blog.owner, email="me@example.com")
    with pytest.raises(Conflict, match="locked out"):
        blog.undo(welcomed)
    ada = blog.person("Ada")
    with pytest.raises(Conflict, match="locked out"):
        blog.undo(join(blog, ada, email="own@example.com"))


def test_an_admins_slip_in_an_address_can_be_undone(blog):
    join(blog, ada := blog.person("Ada"))
    blog.write(users.update_user, blog.owner, ada.id, UserUpdate(email="slip@example.com"))
    blog.undo(blog.last_change)
    assert blog.data()["users", ada.id]["email"] == "ada@example.com"


def test_rows_that_a_partial_undo_skipped_can_be_undone_later(blog):
    one, two = blog.post("One", content="a teh b"), blog.post("Two", content="a teh b")
    fix = blog.tool("replace_text", find="teh", replace="the").change
    blog.edit(two, content="Rewritten")
    rewrite, part = blog.last_change, blog.undo(fix, skip_conflicts=True)
    assert part.summary.startswith(f"Undid part of change {fix.id}.")
    now = blog.look_at(fix)
    assert (now.status, now.partly_undone, now.can_undo) == ("applied", True, True)
    blog.undo(rewrite), blog.edit(one, content="a the b")
    rest = blog.undo(fix)
    assert (blog.get(one).content, blog.get(two).content) == ("a the b", "a teh b")
    assert blog.look_at(fix).status == "undone"
    blog.undo(rest)
    assert blog.look_at(fix).partly_undone and blog.get(two).content == "a the b"


def test_a_partial_undo_removes_the_images_and_tags_of_just_the_posts_that_it_removes(blog):
    with changes.change(blog.db, blog.owner) as write:
        for colour in ("red", "blue"):
            url = images.add_image(write.session, blog.owner, picture(colour), colour).url
            posts.create_post(write.session, blog.owner, PostCreate(title=colour, cover=url, tags=[colour]))
    kept = blog.edit(blog.read(posts.get_post, blog.owner, 2), content="Worked on")
    with pytest.raises(Conflict) as refusal:
        blog.undo(write.change)
    assert refusal.value.conflicts == ["post 2 “blue” has had its text changed since"]
    blog.undo(write.change, skip_conflicts=True)
    assert sorted(key for key in blog.data() if key[0] in ("posts", "tags", "images")) == [
        (table, kept.id) for table in ("images", "posts", "tags")
    ]


def test_undo_is_offered_only_to_those_who_may(blog):
    tom = blog.person("Tom", "contributor")
    post = blog.post(by=tom)
    assert blog.last_change.can_undo
    blog.edit(post, by=tom, status="published")
    published = blog.approve(blog.last_change)
    assert published.can_undo and not blog.look_at(published, by=tom).can_undo


def test_bringing_a_person_back_says_that_they_need_a_new_invitation(blog):
    blog.person("Ada")
    deleted = blog.undo(blog.last_change)
    assert not deleted.remark and "new invitation" in blog.undo(deleted).remark
