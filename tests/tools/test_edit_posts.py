import pytest


@pytest.fixture
def backend():
    return "sqlite"


def test_many_different_edits_are_one_preview_and_one_undo(blog):
    one, two = blog.post("One", content="A very old text."), blog.post("Two", excerpt="Old.")
    before = blog.data()
    edits = [
        {"post": 1.0, "title": "First", "excerpt": "", "find": "very ", "replace": ""},
        {"post": "Two", "tags": ["New"], "title": None},
        {"post": "two", "excerpt": ""},
    ]
    result = blog.tool("edit_posts", edits=edits)
    assert result.change.status == "pending" and blog.data() == before
    made = blog.approve(result.change)
    assert (blog.get(one).title, blog.get(one).content) == ("First", "A old text.")
    assert (blog.get(two).tags, blog.get(two).excerpt) == (["New"], "")
    blog.undo(made)
    assert blog.data() == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"post": "Nowhere", "title": "x"}, "Nowhere"),
        ({"post": "1"}, "nothing to change"),
        ({"post": "1", "find": "text"}, "go together"),
        ({"post": "1", "find": "absent", "replace": "x"}, "was not found"),
        ({"post": "1", "title": "x" * 301}, "title: "),
    ],
)
def test_a_bad_edit_is_named_and_none_is_made(blog, edit, cause):
    blog.post(content="A text.")
    result = blog.tool("edit_posts", edits=[{"post": "1", "excerpt": "Fine."}, edit])
    assert not result.ok and result.text.startswith("Edit 2: ") and cause in result.text


def test_the_preview_goes_stale_only_with_its_last_row(blog):
    made = [blog.post(), blog.post()]
    preview = blog.tool("edit_posts", edits=[{"post": post.id, "title": "New"} for post in made]).change
    blog.edit(made[0], title="Mine")
    assert [row.id for row in blog.look_at(preview).rows] == [made[1].id]
    blog.edit(made[1], title="Mine")
    assert blog.look_at(preview).status == "stale"
