import random
from contextlib import suppress

import pytest
from sqlalchemy import select, update

from blogagent.errors import BlogError, Conflict, Forbidden
from blogagent.models import Change, Post
from blogagent.services import changes
from blogagent.services.changes.delta import same, stored_deltas
from blogagent.services.people import users
from blogagent.services.posts import revisions, search
from blogagent.services.upkeep import erasure
from tests.support.scripted import call


def undo(blog, change_id, **options):
    with changes.change(blog.db, blog.owner) as write:
        changes.undo(write, [change_id], **options)
    return write.change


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
        undo(blog, change_id)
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
    posts = {i: f"{row['title']} {row['content']}" for (table, i), row in data.items() if table == "posts"}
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
    undo(blog, retitled.id)
    now = blog.get(post)
    assert (now.title, now.content, now.tags, now.version) == ("Old", "Later", ["a", "c"], 4)


def test_a_conflict_changes_nothing_names_the_row_and_leaves_the_rest_on_offer(blog):
    one, two = blog.post("One", content="a teh b"), blog.post("Two", content="a teh b")
    fix = blog.tool("replace_text", find="teh", replace="the").change
    blog.edit(two, content="Rewritten")
    before = blog.data()
    with pytest.raises(Conflict, match="post 2 “Two” has had its text changed since"):
        undo(blog, fix.id)
    offer = blog.tool("undo", change=fix.id)
    assert blog.data() == before and "post 2 “Two”" in offer.receipt
    changes.approve(blog.db, blog.owner, offer.change.id)
    assert (blog.get(one).content, blog.get(two).content) == ("a teh b", "Rewritten")


def test_a_person_who_now_has_posts_is_not_removed_by_undo(blog):
    ada = blog.person("Ada")
    created = blog.last_change
    blog.post(by=ada)
    with pytest.raises(Conflict, match="user 2 “Ada” is now in use"):
        undo(blog, created.id)


def test_an_undo_can_be_undone_but_not_repeated(blog):
    post = blog.post(content="Text")
    created = blog.last_change
    undone = undo(blog, created.id)
    with pytest.raises(Conflict, match="is undone"):
        undo(blog, created.id)
    undo(blog, undone.id)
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


def everything_stored(blog):
    tables = ("changes", "change_rows", "messages", "posts", "users", "post_search")
    with blog.db.read() as session:
        return str(
            [session.connection().exec_driver_sql(f"SELECT * FROM {table}").all() for table in tables]
        ).lower()


def test_emptying_the_trash_clears_the_text_from_the_log(blog):
    post, kept = blog.post("Zebra plans", content="Quagga"), blog.post("Kept")
    blog.edit(post, content="Okapi", status="trashed")
    trashed = blog.last_change
    with pytest.raises(Forbidden):
        erasure.empty_trash(blog.db, blog.person("Ed", "editor"))
    assert erasure.empty_trash(blog.db, blog.owner).summary == "Erased 1 post from the trash."
    assert not any(word in everything_stored(blog) for word in ("zebra", "quagga", "okapi"))
    assert blog.get(kept).title == "Kept"
    with pytest.raises(Conflict, match="final"):
        undo(blog, trashed.id)


def test_erasing_a_deleted_person_clears_them_from_the_log_and_conversations(blog, say):
    zoe = blog.person("Zoe Quagga", bio="Keeps okapis")
    blog.post(by=zoe)
    say("who is user 2?", call("get_user", user="2"), "That is Zoe Quagga.")
    with pytest.raises(BlogError, match="Delete it first"):
        erasure.erase_user(blog.db, blog.owner, zoe.id)
    blog.write(users.delete_user, blog.owner, zoe.id, 1)
    assert blog.read(erasure.erasable_users, blog.owner) == {2: "Zoe Quagga"}
    erasure.erase_user(blog.db, blog.owner, zoe.id)
    assert not any(word in everything_stored(blog) for word in ("quagga", "okapis"))
    assert say("still working?")["reply"] == "OK."


def test_undoing_a_withdrawal_does_not_publish_text_written_since(blog):
    post = blog.post(content="Fine", status="published")
    blog.edit(post, status="draft")
    withdrawn = blog.last_change
    blog.edit(post, content="Half done")
    with pytest.raises(Conflict, match="would become public"):
        undo(blog, withdrawn.id)
    undo(blog, blog.last_change.id), undo(blog, withdrawn.id)
    assert blog.get(post).status == "published"


def test_a_restored_author_is_not_also_a_coauthor(blog):
    ann, post = blog.person("Ann"), blog.post(author_id=2)
    blog.edit(post, author_id=1)
    handed = blog.last_change
    blog.edit(post, coauthor_ids=[ann.id])
    undo(blog, handed.id)
    assert (blog.get(post).author_id, blog.get(post).coauthor_ids) == (ann.id, [])


def test_erasing_a_short_name_leaves_longer_words_alone(blog):
    ann, _ = blog.person("Ann"), blog.post("Annual report")
    written = blog.last_change
    blog.write(users.delete_user, blog.owner, ann.id)
    erasure.erase_user(blog.db, blog.owner, ann.id)
    assert "Annual report" in blog.read(changes.get_change, blog.owner, written.id).summary
