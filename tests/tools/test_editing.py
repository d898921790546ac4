"""Covers, dates, returned submissions and findings."""

from datetime import UTC, datetime, timedelta

from blogagent import clock
from blogagent.models import User
from blogagent.services import changes


def test_a_new_cover_does_not_keep_the_old_ones_description(blog):
    post = blog.post(cover="/old.png", cover_alt="A bee")

    def after(**arguments):
        blog.tool("update_post", post="1", **arguments)
        return blog.get(post).cover, blog.get(post).cover_alt

    assert after(cover="javascript:x") == after(title="New", cover="") == ("/old.png", "A bee")
    assert after(cover="/new.png") == ("/new.png", "")
    assert after(cover="https://example.com/a.png", cover_alt="A hive")[1] == "A hive"
    assert after(cover="none") == ("", "")


def test_a_public_posts_new_date_waits_and_is_kept_on_approval(blog):
    post = blog.post(status="published", published_at="2024-01-05T10:30Z")
    for words, meant in (("3 March 2019", (2019, 3, 3, 10, 30)), ("2 June 2020 14:00", (2020, 6, 2, 13, 0))):
        preview = blog.tool("update_post", post="1", date=words).change
        assert preview.status == "pending" and "Set the date" in preview.summary
        blog.approve(preview)
        assert blog.get(post).published_at == datetime(*meant, tzinfo=UTC)


def test_a_date_chosen_for_a_draft_survives_being_published_with_it(blog):
    post = blog.post(by=blog.person("Ada"))
    blog.tool("update_post", turn="t", post="1", date="2019-03-03T09:00Z")
    blog.approve(blog.tool("set_status", turn="t", posts=["1"], to="published").change)
    assert blog.get(post).published_at == datetime(2019, 3, 3, 9, tzinfo=UTC)


def test_a_date_neither_publishes_a_post_nor_withdraws_it(blog):
    (
        blog.post(status="published"),
        blog.post("Soon", status="scheduled", published_at=clock.now() + timedelta(9)),
    )
    for post, words, cause in (
        ("1", "tomorrow", "schedule it"),
        ("2", "3 March 2019", "past"),
        ("1", "2019", "When"),
    ):
        result = blog.tool("update_post", post=post, date=words)
        assert not result.ok and cause in result.text


def submit(blog):
    tom = blog.person("Tom", "contributor")
    blog.post("Bees", by=tom)
    return tom, blog.tool("set_status", by=tom, posts=["Bees"], to="published").change


def test_an_editor_returns_a_submission_with_a_note(blog):
    tom, submission = submit(blog)
    assert not blog.tool("return_submission", by=tom, post="Bees", note="No").ok
    assert not blog.tool("return_submission", post="Bees", note=" ").ok
    assert (
        "to Tom, with the note “Shorter”"
        in blog.tool("return_submission", post="Bees", note="Shorter").receipt
    )
    assert (blog.look_at(submission).status, blog.look_at(submission).note) == ("rejected", "Shorter")
    assert not blog.tool("return_submission", change=submission.id, note="Again").ok


def test_a_model_that_has_read_others_text_leaves_the_note_for_the_person_to_send(blog):
    _, submission = submit(blog)
    result = blog.tool("return_submission", exposed=True, change=submission.id, note="Shorter")
    assert f"**return {submission.id}:**" in result.receipt and "“Shorter”" in result.receipt
    assert blog.look_at(submission).status == "pending"


def test_only_submissions_can_be_returned(blog):
    blog.post()
    preview = blog.tool("set_status", posts=["1"], to="published").change
    assert not blog.tool("return_submission", change=preview.id, note="No").ok


def flawed(blog):
    """Findings 1 to 3 are links that can be mended, 4 is one that cannot, and 5 is a pair of tags."""
    blog.post("Bees", status="published", tags=["hive"])
    for title in "ABC":
        blog.post(title, status="published", content=f"{title} [link](/2019/bees.html)")
    blog.post("D", status="published", content="[link](/nowhere)", tags=["hives"])
    blog.tool("check_blog")


def still_open(blog, **arguments):
    return blog.tool("list_findings", **arguments).data["findings"]


def test_findings_are_listed_by_page_and_kind_and_their_addresses_expose(blog):
    flawed(blog)
    second = blog.tool("list_findings", limit=2, page=2)
    assert second.data == {"findings": [3, 4], "total": 5} and second.exposes
    assert second.text.startswith("4 broken links and 1 duplicate tag open") and "No fix" in second.text
    tags = blog.tool("list_findings", kind="duplicate tag")
    assert tags.data["findings"] == [5] and not tags.exposes
    author = blog.person("Ada")
    assert (
        not blog.tool("list_findings", by=author).ok
        and not blog.tool("fix_findings", by=author, findings=[1]).ok
    )


def test_a_finding_outlasts_a_rejected_fix_and_goes_with_an_approved_one(blog):
    flawed(blog)
    preview = blog.tool("fix_findings", kind="broken link").change
    assert preview.status == "pending" and still_open(blog) == [1, 2, 3, 4, 5]
    changes.reject(blog.db, blog.owner, preview.id)
    assert still_open(blog) == [1, 2, 3, 4, 5]
    blog.approve(blog.tool("fix_findings", kind="broken link").change, skip=[3])
    assert still_open(blog) == [2, 4, 5]
    blog.approve(blog.tool("fix_findings", findings=[5]).change)
    assert still_open(blog) == [2, 4]


def test_a_finding_on_people_goes_with_its_approved_fix(blog):
    blog.post(author_id=blog.person("Ada Ek").id), blog.person("Ek Ada")
    with changes.change(blog.db, blog.owner) as write:
        write.session.get(User, 2).email = None
    blog.tool("check_blog")
    preview = blog.tool("fix_findings", kind="duplicate person").change
    assert still_open(blog) == [1]
    blog.approve(preview)
    assert still_open(blog) == []


def test_fixing_names_what_it_cannot_do_and_never_means_all(blog):
    flawed(blog)
    for arguments in ({}, {"findings": []}, {"findings": [1, 4]}, {"findings": [1, 99]}, {"kind": "extra"}):
        assert not blog.tool("fix_findings", **arguments).ok, arguments
    blog.approve(blog.tool("rename_tag", tag="hives", new_name="Hives").change)
    result = blog.tool("fix_findings", findings=[1, 5])
    assert result.change.row_count == 1 and "Left out" in result.receipt and "finding 5" in result.receipt
