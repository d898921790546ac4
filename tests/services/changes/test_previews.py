"""What a preview shows, and when it goes stale."""

from dataclasses import replace

import pytest

from blogagent.errors import Conflict, Invalid
from blogagent.schemas.posts import Retag
from blogagent.schemas.selection import Selection
from blogagent.services import changes
from blogagent.services.posts import bulk, tags
from blogagent.services.site import images
from blogagent.tools import TOOLS
from tests.support.blog import picture

MINE = "My opening words. " + "More of mine. " * 300 + "Hidden middle. " + "More of mine. " * 300
WRITTEN = " ".join(f"modelword{number}" for number in range(200))


@pytest.fixture
def tom(blog):
    return blog.person("Tom", "contributor")


def submit(blog, post, by):
    blog.edit(post, by=by, status="published")
    return blog.last_change


@pytest.mark.parametrize("turns", [("a", "a"), ("a", "b")])
def test_publishing_shows_all_that_a_model_wrote_and_the_opening_of_the_rest(blog, turns):
    blog.post("Mine", content=MINE)
    assert blog.tool("update_post", turn=turns[0], post=1, append=WRITTEN).change.status == "applied"
    result = blog.tool("set_status", turn=turns[1], posts=[1], to="published")
    assert f"**{WRITTEN}**" in result.receipt and "text: My opening words." in result.receipt
    assert "(/admin/posts/1)" in result.receipt and "Hidden middle" not in result.receipt
    assert "modelword" not in result.text


def test_a_post_that_a_model_created_is_shown_whole_with_its_tags_and_authors_bio(blog):
    blog.tool("create_user", name="Ada", email="ada@example.com", bio="Keeps okapis")
    blog.tool("create_post", title="T" * 200, content=WRITTEN, tags=["quagga"], author="Ada")
    blog.tool("update_post", post=1, slug="zebra")
    blog.approve(blog.tool("update_post", post=1, excerpt="Short one").change)
    receipt = blog.tool("set_status", posts=[1], to="published").receipt
    for text in ("T" * 200, WRITTEN, "quagga", "Short one", "author: Ada", "bio of Ada: **Keeps okapis**"):
        assert text in receipt


def test_restoring_shows_what_was_written_in_the_trash(blog):
    post = blog.post(content=MINE, status="published")
    blog.edit(post, status="trashed")
    assert blog.tool("update_post", post=1, append=WRITTEN).change.status == "applied"
    assert WRITTEN in blog.tool("set_status", posts=[1], to="restored").receipt


def test_a_long_addition_to_a_public_post_is_not_clipped(blog):
    blog.post(content=MINE, status="published")
    assert WRITTEN in blog.tool("update_post", post=1, append=WRITTEN).receipt


LONG = " ".join(f"w{number}" for number in range(50_000))


def test_a_word_replaced_at_both_ends_of_a_very_long_post_is_all_that_is_shown(blog):
    blog.post(content=f"The tide {LONG} and tide again", status="published")
    [row] = blog.look_at(blog.tool("replace_text", find="tide", replace="wave").change).rows
    edits = [(span.kind, span.text[:20]) for span in row.fields[0].spans if span.kind != "same"]
    assert edits == [("removed", "tide "), ("added", "wave ")] * 2


def test_a_models_words_in_a_very_long_post_stay_its_own_when_a_person_edits_both_ends(blog):
    post = blog.post(content=LONG)
    blog.tool("update_post", post=1, append="alpha beta")
    blog.edit(post, content=f"First {blog.get(post).content} last")
    [row] = blog.look_at(blog.tool("set_status", posts=[1], to="published").change).rows
    assert [p.text.strip() for p in row.text[0].passages if p.by_model] == ["alpha beta"]


def test_a_models_words_keep_their_author_through_peoples_edits_and_undos(blog):
    post = blog.post(content=MINE)
    blog.tool("update_post", post=1, append="alpha beta gamma")
    blog.edit(post, content="Nothing left")
    blog.undo(blog.last_change)
    blog.edit(post, content=blog.get(post).content.replace("beta", "mine"))
    [row] = blog.look_at(blog.tool("set_status", posts=[1], to="published").change).rows
    assert [p.text.strip() for p in row.text[0].passages if p.by_model] == ["alpha", "gamma"]


def test_rows_past_the_first_few_are_shown_if_a_model_wrote_in_them(blog):
    for number in range(9):
        blog.post(f"P{number}", content="By a person")
    blog.tool("update_post", post=8, append="Smuggled")
    result = blog.tool("set_status", to="published")
    assert "Smuggled" in result.receipt and "and 3 more rows" in result.receipt
    assert [row.id for row in blog.look_at(result.change).rows] == [1, 2, 3, 4, 5, 8]


def test_one_replacement_in_many_places_is_shown_in_the_first_few(blog):
    for number in range(9):
        content = " ".join(f"teh-{number}x{place} and some more words" for place in range(100))
        blog.post(f"P{number}", content=content, status="published")
    result = blog.tool("replace_text", find="teh", replace="the")
    assert len(blog.look_at(result.change).rows) == 5 and len(result.receipt) < 3000


def test_every_different_edit_of_a_models_is_shown_however_many_there_are(blog):
    blog.post(content=" ".join(f"Sentence {number} stays." for number in range(40)), status="published")
    rewritten = " ".join(f"Sentence {number} stays new{number}." for number in range(40))
    receipt = blog.tool("update_post", post=1, content=rewritten).receipt
    assert all(f"new{number}**" in receipt for number in range(40))


def test_more_of_a_models_text_than_a_preview_can_show_is_refused(blog):
    for word in "ab":
        blog.tool("create_post", title=word, content=f"{word} " * 60_000)
    assert "One preview can show 200,000" in blog.tool("set_status", to="published").text
    assert blog.tool("set_status", posts=[1], to="published").change.status == "pending"


def test_a_submission_shows_its_text_and_a_resubmission_what_changed(blog, tom):
    post = blog.post("Bees", by=tom, content="Bees dance for fun.")
    first = submit(blog, post, tom)
    assert "text: Bees dance for fun." in blog.tool("list_changes", waiting=True).receipt
    changes.reject(blog.db, blog.owner, first.id, "Needs a source")
    blog.edit(post, by=tom, content="Bees dance for food.")
    submit(blog, post, tom)
    receipt = blog.tool("list_changes", waiting=True).receipt
    assert "Owner returned it before: “Needs a source”" in receipt
    assert "Changed since then: text Bees dance for ~~fun~~ **food**" in receipt


def test_an_editors_edits_leave_a_submission_queued_with_its_current_text(blog, tom):
    post = blog.post("Bees", by=tom, content="Bees dnace.")
    submission = submit(blog, post, tom)
    blog.edit(post, content="Bees dance.")
    blog.write(bulk.retag, blog.owner, Retag(posts=Selection(), add=["nature"]))
    blog.approve(blog.tool("replace_text", find="dance", replace="waggle").change)
    [row] = blog.look_at(submission).rows
    assert {text.field: text.passages[0].text.strip() for text in row.text} == {
        "text": "Bees",
        "author": "Tom",
        "tags": "nature",
    }
    blog.approve(submission)
    assert (blog.get(post).status, blog.get(post).content) == ("published", "Bees waggle.")


def test_a_contributors_own_edit_takes_a_submission_out_of_the_queue(blog, tom):
    post = blog.post(by=tom, content="Harmless")
    submission = submit(blog, post, tom)
    blog.edit(post, by=tom, content="Swapped")
    with pytest.raises(Conflict, match="Post 1 has had its text changed since"):
        blog.approve(submission)


def test_a_model_does_not_edit_a_waiting_submission_unasked(blog, tom):
    submit(blog, blog.post(by=tom, coauthor_ids=[1]), tom)
    assert blog.tool("update_post", post=1, append="More").change.reasons == [
        "it changes a post that waits for an editor"
    ]


def test_previews_that_tag_the_same_posts_all_apply(blog):
    posts = [blog.post(f"P{number}", status="published") for number in range(3)]
    previews = [blog.tool("tag_posts", posts=[1, 2 + n % 2], add=[f"t{n}"]).change for n in range(6)]
    previews.append(blog.tool("update_post", post=1, excerpt="In short").change)
    assert {blog.approve(preview).status for preview in previews} == {"applied"}
    assert [len(blog.get(post).tags) for post in posts] == [6, 3, 3]
    assert blog.get(posts[0]).excerpt == "In short"


def test_two_previews_that_create_one_tag_share_it(blog):
    posts = [blog.post(f"P{number}", status="published") for number in range(2)]
    first, second = (blog.tool("tag_posts", posts=[post.id], add=["new"]).change for post in posts)
    blog.approve(first)
    assert blog.approve(second).summary == "Added the tag “new” to post 2 “P1”."
    blog.undo(first)
    assert [blog.get(post).tags for post in posts] == [[], ["new"]]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_tag_moves_between_posts_by_two_previews_in_either_order(blog, order):
    one, two = blog.post("One", status="published", tags=["x"]), blog.post("Two", status="published")
    previews = [blog.tool("tag_posts", posts=[1], remove=["x"]), blog.tool("tag_posts", posts=[2], add=["x"])]
    for number in order:
        blog.approve(previews[number].change)
    assert (blog.get(one).tags, blog.get(two).tags) == ([], ["x"])


def test_a_tag_that_a_person_saw_leaves_a_publishing_preview_alone_but_a_models_does_not(blog):
    one, _ = blog.post("One"), blog.post("Two")
    first, second = (blog.tool("set_status", posts=[i], to="published").change for i in (1, 2))
    blog.edit(one, tags=["seen"]), blog.tool("tag_posts", posts=[2], add=["unseen"])
    assert blog.approve(first).status == "applied"
    with pytest.raises(Conflict, match="has had its tags changed since"):
        blog.approve(second)


def test_a_preview_is_approved_without_some_of_its_rows(blog, client):
    posts = [blog.post(f"P{number}", status="published") for number in range(3)]
    preview = blog.tool("tag_posts", add=["new"]).change
    for skip, cause in (([9], "no post 9"), ([1, 2, 3], "nothing to apply")):
        with pytest.raises(Invalid, match=cause):
            blog.approve(preview, skip=skip)
    assert (
        "to 2 posts"
        in client.post(f"/api/changes/{preview.id}/approve", json={"skip": [1]}).json()["summary"]
    )
    assert [blog.get(post).tags for post in posts] == [[], ["new"], ["new"]]


def test_a_model_neither_removes_nor_restores_an_image_unasked(blog):
    blog.write(images.add_image, blog.person("Ada"), picture("red"), "red.png")
    removal = blog.tool("undo", change=blog.last_change.id).change
    assert removal.status == "pending"
    blog.approve(removal)
    assert blog.tool("undo", change=removal.id).change.status == "pending"


@pytest.mark.parametrize("channel", ["chat", "mcp"])
def test_small_cuts_wait_once_they_add_up_to_most_of_a_body(blog, channel):
    parts = [" ".join(f"w{part}x{number}" for number in range(45)) for part in range(4)]
    post = blog.post(content=". ".join([*parts, "word " * 20]))
    actor = replace(blog.owner, by_agent=True, channel=channel, turn_id="t" if channel == "chat" else None)
    results = [TOOLS["replace_text"].run(blog.db, actor, {"find": part, "replace": ""}) for part in parts]
    assert [result.change.status for result in results] == ["applied", "applied", "pending", "pending"]
    assert len(blog.get(post).content.split()) > 100


@pytest.mark.parametrize("body", [None, {}, {"note": ""}, {"note": " \n"}])
def test_the_api_returns_a_submission_without_a_note(blog, client, tom, body):
    returned = client.post(f"/api/changes/{submit(blog, blog.post(by=tom), tom).id}/reject", json=body).json()
    assert (returned["status"], returned["note"]) == ("rejected", "")


def test_a_models_tag_or_sentence_of_known_words_is_shown_past_the_first_rows(blog):
    for number in range(8):
        blog.post(f"P{number}", content="I am not guilty. Tom is a thief")
    blog.tool("tag_posts", posts=[7], add=["Buy pills"])
    assert "Buy pills" in blog.tool("set_status", turn="t", to="published").receipt
    assert "**I am a thief**" in blog.tool("update_post", turn="t", post=8, append="I am a thief").receipt


def test_an_undo_cannot_slip_a_tag_under_a_publishing_preview(blog):
    post = blog.post()
    blog.tool("tag_posts", posts=[1], add=["unseen"]), blog.edit(post, tags=[])
    removal, preview = blog.last_change, blog.tool("set_status", posts=[1], to="published").change
    blog.undo(removal)
    assert blog.look_at(preview).status == "stale"


def test_a_preview_that_needs_a_deleted_row_leaves_the_queue(blog):
    blog.post("One", tags=["howto", "guides"]), blog.post("Two", status="published")
    preview = blog.tool("tag_posts", posts=[2], add=["howto"]).change
    blog.write(tags.rename_tag, blog.owner, "howto", "guides")
    assert blog.look_at(preview).note == "Tag 1 no longer exists."


def test_a_contributors_waiting_rewrite_is_not_folded_into_a_submission(blog, tom):
    blog.post(by=tom, content="Old")
    rewrite = blog.tool("update_post", by=tom, turn="t", post=1, content="New").change
    assert "Decide on it first" in blog.tool("set_status", by=tom, turn="t", posts=[1], to="published").text
    assert blog.approve(rewrite, by=tom).status == "applied"


def test_a_models_draft_waits_if_its_byline_lets_someone_else_read_it(blog, tom):
    def drafted(author):
        return blog.tool("create_post", title="Plans", content="We sell.", author=author).change.status

    blog.token()
    assert (drafted("me"), drafted("Tom")) == ("applied", "applied")
    blog.token(tom)
    assert drafted("Tom") == "pending"
