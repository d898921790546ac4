from tests.support.comments import comment, statuses, turn_on


def test_a_verdict_on_a_comment_that_has_changed_does_nothing_to_any(blog, owner):
    turn_on(blog)
    post = blog.post("Tides", status="published")
    comment(blog, post, "One"), comment(blog, post, "Two")
    owner.post("/comments/2", version=1, content="Edited in another tab")
    assert (
        "Comment 2 changed"
        in owner.post("/comments/moderate", 409, to="approved", **{"1": 1, "2": 1})["detail"]
    )
    owner.post("/comments/2/reply", 409, version=1, content="Thanks")
    assert "Tick" in owner.post("/comments/moderate", 422, to="spam")["detail"]
    assert statuses(blog) == {1: "pending", 2: "pending"}
    owner.post("/comments/moderate", to="approved", **{"1": 1})
    owner.post("/comments/1/reply", version=1, content="From a tab that still shows it waiting")


def test_the_screen_shows_each_role_its_own(blog, owner, enter):
    turn_on(blog)
    ada = blog.person("Ada")
    comment(blog, blog.post("Mine", status="published"), "On mine")
    comment(blog, blog.post("Hers", by=ada, status="published"), "On hers", email="okapi@example.com")
    assert all(words in owner.text("/comments") for words in ("On mine", "On hers", "okapi@", "Delete"))
    hers = enter(ada)
    assert "On hers" in hers.text("/comments")
    assert not any(words in hers.text("/comments") for words in ("On mine", "okapi@", "Delete", "Turn off"))
    assert hers.page("/comments").select_one("nav a[href='/admin/comments'] .count").text == "1"
    hers.page("/comments", 403, post=1)
    enter(blog.person("Tom", "contributor")).page("/comments", 403)
