"""An editor's jobs, each as one call."""

from datetime import UTC, datetime

import pytest

from blogagent.services import changes
from blogagent.services.people.access import actor_for


def done(blog, tool, /, **arguments):
    result = blog.tool(tool, **arguments)
    assert result.ok, result.text
    waits = result.change.status == "pending"
    return (changes.approve(blog.db, blog.owner, result.change.id) if waits else result.change).summary


def ids(result):
    return result.data["posts"]


def test_a_word_is_fixed_and_every_other_byte_is_left_alone(blog):
    body = "teh  cat\r\n\tTeh Tehran statehood [teh](/posts/teh-x) https://a.example/teh \\1 teh_"
    post, page = blog.post("On teh road", content=body), blog.post("About", content="teh", kind="page")
    result = blog.tool("replace_text", find="teh", replace="the\\1")
    assert "5 places" in result.text and "Left alone: 1 place" in result.text
    changes.approve(blog.db, blog.owner, result.change.id)
    expected = (
        "the\\1  cat\r\n\tTeh Tehran statehood [the\\1](/posts/teh-x) https://a.example/teh \\1 the\\1_"
    )
    assert (blog.get(post).title, blog.get(post).content) == ("On the\\1 road", expected)
    assert blog.get(page).content == "the\\1"


def test_a_word_is_fixed_in_japanese_and_a_miss_is_an_error(blog):
    post = blog.post(content="今日は東京に行きました")
    done(blog, "replace_text", find="東京", replace="京都")
    assert blog.get(post).content == "今日は京都に行きました"
    assert "was not found" in blog.tool("replace_text", find="大阪", replace="x").text


def test_a_replacement_cannot_grow_a_post_past_the_limit(blog):
    blog.post(content="a " * 100_000)
    assert "1 MB" in blog.tool("replace_text", find="a", replace="b" * 50_000).text


def test_a_preview_shows_a_word_diff_and_how_to_approve_but_the_model_gets_neither(blog):
    blog.post("Long", content="filler " * 5000 + "we recieve mail " + "filler " * 5000, status="published")
    result = blog.tool("replace_text", find="recieve", replace="receive")
    assert "we ~~recieve~~ **receive** mail" in result.receipt and "Say **yes**" in result.receipt
    assert "It touches 1 row" in result.receipt and len(result.receipt) < 600
    assert "filler" not in result.text and result.text.startswith("NOT applied")


def test_tags_are_added_removed_renamed_and_merged(blog):
    one, two = blog.post("One", tags=["C++", "old"]), blog.post("Two", tags=["C#", "old"], status="published")
    assert "Added the tag “News” to 2 posts" in done(blog, "tag_posts", add=["News"])
    done(blog, "tag_posts", status="draft", remove=["news"])
    done(blog, "rename_tag", tag="old", new_name="Archive")
    done(blog, "rename_tag", tag="c#", new_name="c++")
    assert (blog.get(one).tags, blog.get(two).tags) == (["Archive", "C++"], ["Archive", "C++", "News"])


def test_a_leavers_posts_go_to_a_colleague_and_their_token_dies_for_good(blog, client):
    ada, bo = blog.person("Ada"), blog.person("Bo")
    headers = blog.headers(ada)
    own, shared = (
        blog.post("Own", by=ada, status="trashed"),
        blog.post("Shared", by=bo, coauthor_ids=[ada.id]),
    )
    result = blog.tool("delete_user", user="Ada", give_posts_to="Bo")
    assert client.get("/api/users/me", headers=headers).status_code == 200
    changes.approve(blog.db, blog.owner, result.change.id)
    assert [(p.author_id, p.coauthor_ids) for p in map(blog.get, (own, shared))] == [(bo.id, [])] * 2
    done(blog, "undo", change=result.change.id)
    assert blog.get(own).author_id == ada.id
    assert client.get("/api/users/me", headers=headers).status_code == 401


def test_without_an_heir_only_posts_written_alone_are_trashed(blog):
    ada, bo = blog.person("Ada"), blog.person("Bo")
    own, shared = blog.post("Own", by=ada), blog.post("Shared", by=ada, coauthor_ids=[bo.id])
    assert "Moved post 1 “Own” to the trash" in done(blog, "delete_user", user="Ada")
    assert (blog.get(own).status, blog.get(shared).status, blog.get(shared).author_id) == (
        "trashed",
        "draft",
        bo.id,
    )


def test_suspending_blocks_a_token_and_keeps_the_byline(blog, client):
    ada = blog.person("Ada")
    headers, post = blog.headers(ada), blog.post(by=ada, status="published")
    assert done(blog, "update_user", user="Ada", suspended=True) == "Suspended user 2 “Ada”."
    assert client.get("/api/posts", headers=headers).status_code == 401
    assert blog.get(post).author_id == ada.id


def test_removing_mock_data_spares_what_real_content_depends_on(blog):
    blog.tool("create_mock_users", count=3), blog.tool("create_mock_posts", count=4, author="3")
    blog.post("Real", author_id=2)
    done(blog, "update_post", post=1, append="My own words.")
    done(blog, "remove_mock_data")
    assert sorted(key for key in blog.data() if key[0] in ("users", "posts")) == [
        *[("posts", 1), ("posts", 5)],
        *[("users", 1), ("users", 2), ("users", 3)],
    ]


def test_restoring_brings_back_the_status_and_the_date(blog):
    post = blog.post("Ferry", status="published", published_at=datetime(2020, 1, 1, tzinfo=UTC))
    done(blog, "set_status", posts=["ferry"], to="trashed")
    assert "as published" in done(blog, "set_status", posts=["ferry"], to="restored")
    done(blog, "set_status", posts=[1], to="draft"), done(blog, "set_status", posts=[1], to="published")
    assert (blog.get(post).status, blog.get(post).published_at.year) == ("published", 2020)


def test_publishing_a_selection_leaves_private_posts_alone(blog):
    draft, private = blog.post("Draft"), blog.post("Private", status="private")
    done(blog, "set_status", author="me", to="published")
    assert (blog.get(draft).status, blog.get(private).status) == ("published", "private")


def test_a_scheduled_post_becomes_public_with_no_scheduler(blog, travel):
    travel(datetime(2026, 7, 15, tzinfo=UTC))
    post = blog.post()
    summary = done(blog, "set_status", posts=[1], to="published", when="Friday 9am")
    assert summary == "Scheduled post 1 “Hello” for Fri 17 Jul 2026, 09:00 (Europe/London)."
    assert blog.tool("count_posts", status="scheduled").data == {"total": 1}
    travel(datetime(2026, 7, 17, 8, tzinfo=UTC))
    assert blog.get(post).status == "published" and blog.tool("count_posts", status="scheduled").data == {
        "total": 0
    }


def test_counts_state_their_filters_and_group_in_the_blogs_zone(blog):
    ada, _ = blog.person("Ada"), blog.person("Bo")
    for day in ("2025-03-31T23:30Z", "2025-06-01T12:00Z", "2024-06-01T12:00Z"):
        blog.post(by=ada, status="published", published_at=day, tags=["news"])
    blog.post(coauthor_ids=[ada.id])
    assert blog.tool("count_posts").receipt == "4 posts: 1 draft, 3 published."
    assert blog.tool("count_posts", author="ada", status="published", tag="NEWS", period="2025").receipt == (
        "2 published posts by Ada tagged “news” in 2025."
    )
    assert "Also a co-author of 1 other" in blog.tool("count_posts", author="Ada").receipt
    assert (
        blog.tool("count_posts", untagged=True).data
        == blog.tool("count_posts", role="owner").data
        == {"total": 1}
    )
    table = blog.tool("count_posts", period="March to June 2025", group_by=["author", "month"]).receipt
    assert "| Ada | 0 | 1 | 0 | 1 |" in table and "2 authors with none as main author: Owner and Bo." in table


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("CAFE", [2, 1]),
        ("crème café", [1]),
        ("東京", [3]),
        ("京", [3]),
        ("東京 寿司", [3]),
        ("京都", []),
        ('" OR *', []),
        ("caf", []),
    ],
)
def test_search_ranks_titles_first_and_handles_accents_and_japanese(blog, text, found):
    blog.post("Dessert", content="Creme brûlée at the café, and a long walk home.")
    blog.post("Café notes", content="Short.")
    blog.post("旅行", content="東京で寿司を食べた。都会です。")
    assert ids(blog.tool("list_posts", text=text)) == found


def test_a_long_list_is_bounded_and_has_a_next_page(blog):
    blog.tool("create_mock_posts", count=25)
    first, last = blog.tool("list_posts", order="oldest"), blog.tool("list_posts", order="oldest", page=3)
    assert first.text.startswith("25 posts, oldest first; showing 1 to 10") and ids(first) == list(
        range(1, 11)
    )
    assert ids(last) == list(range(21, 26)) and "next page" not in last.text


@pytest.mark.parametrize(
    "reference", ["2", "user 2", "zoe.ball@example.com", "Zoë Ball", "zoe", "Ball's", "Zoe Blal"]
)
def test_a_person_is_found_as_people_name_them(blog, reference):
    blog.person("Zoë Ball", email="Zoe.Ball@example.com")
    assert blog.tool("get_user", user=reference).data == {"users": [2]}


@pytest.mark.parametrize(
    "reference", ["post 1", "/posts/the-big-outage", "The Big Outage", "the outage post", "otuage"]
)
def test_a_post_is_found_as_people_name_it(blog, reference):
    blog.post("The big outage"), blog.post("The big picture")
    assert ids(blog.tool("get_post", post=reference)) == [1]


def test_two_candidates_give_a_question_and_a_near_miss_a_suggestion(blog):
    blog.person("Sam One"), blog.person("Sam Two"), blog.person("Maria"), blog.post(tags=["travel"])
    assert (
        blog.tool("delete_user", user="Sam").text
        == "Which do you mean by “Sam”: user 2 “Sam One” or user 3 “Sam Two”?"
    )
    assert (
        blog.tool("delete_user", user="Mario").text
        == "There is no user “Mario”. Did you mean user 4 “Maria”?"
    )
    assert blog.tool("count_posts", tag="travle").text == "No post is tagged “travle”. Did you mean “travel”?"


def test_peoples_text_stays_text_in_a_receipt(blog):
    receipt = blog.tool("create_post", title="[x](http://a.example) <b>\n# h", content="").receipt
    assert "“\\[x](http://a.example) \\<b> # h”" in receipt


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("create_user", {"name": "A", "email": "ADA@example.com"}, "already in use by Ada"),
        ("create_user", {"name": "A\x00", "email": "a@example.com"}, "NUL"),
        ("create_post", {"title": "T", "content": "C", "author": "99"}, "no user 99"),
        ("create_post", {"title": "T", "content": "é" * 600_000}, "at most 1 MB"),
        ("get_post", {"post": "9" * 40}, "no post"),
        ("set_status", {"posts": [], "to": "trashed"}, "posts"),
        ("count_posts", {"colour": "red"}, "colour"),
    ],
    ids=range(7),
)
def test_bad_arguments_are_an_error_that_names_the_cause(blog, tool, arguments, cause):
    blog.person("Ada")
    result = blog.tool(tool, **arguments)
    assert not result.ok and cause in result.text


def test_addresses_and_words_with_combining_marks_survive_a_replacement(blog):
    kept = (
        '<img src="/m/colour.png"> colour@x.example www.x.example/colour https://x.example/A_(b)_colour '
        "colour\u0301\n[1]: /posts/colour-guide\n"
    )
    post = blog.post(content=f"{kept}colour\r\nwheel")
    (
        done(blog, "replace_text", find="colour", replace="color"),
        done(blog, "replace_text", find="color\nwheel", replace="x"),
    )
    assert blog.get(post).content == f"{kept}x"


def test_the_filler_that_models_send_for_unused_options_changes_nothing(blog):
    post = blog.post(content="Body", excerpt="Kept")
    done(blog, "update_post", post=1.0, title="New", excerpt="", content="", slug="", append=None)
    assert (blog.get(post).excerpt, blog.get(post).content) == ("Kept", "Body")
    assert ids(blog.tool("list_posts", status="", tag="", page=0, limit=50, untagged=False)) == [1]
    done(blog, "tag_posts", posts=[], status="draft", add=["a"], remove=[])
    done(blog, "update_post", post=1, excerpt="")
    assert blog.get(post).excerpt == ""


def test_a_number_may_be_a_title_and_a_similar_name_is_not_a_slip(blog):
    blog.post("1984"), blog.post("1"), blog.person("Daniel Ek")
    assert ids(blog.tool("get_post", post="1984")) == ids(blog.tool("get_post", post="post 1")) == [1]
    assert "Which do you mean" in blog.tool("get_post", post="1").text
    assert "Did you mean user 2" in blog.tool("create_post", title="T", content="", author="Daniela").text
    assert "no post" in blog.tool("get_post", post="http://a[b/x").text


def test_a_count_by_words_says_that_they_are_matched_one_by_one(blog):
    blog.post(content="A new shop in York")
    assert blog.tool("count_posts", text="New York").receipt.startswith("1 post containing “New” and “York”")


def test_a_mock_person_who_became_real_is_neither_removed_nor_undone_unasked(blog):
    made = blog.tool("create_mock_users", count=3).change
    blog.token(blog.read(actor_for, 2, "rest"))
    assert blog.tool("undo", change=made.id).change.status == "pending"
    done(blog, "update_user", user=3, name="Real Person"), done(blog, "remove_mock_data")
    assert sorted(i for table, i in blog.data() if table == "users") == [1, 2, 3]


def test_a_post_of_many_distinct_long_words_is_saved_and_found(blog):
    words = [f"w{number:031x}" for number in range(31_000)]
    blog.post(content=" ".join(words))
    assert ids(blog.tool("list_posts", text=words[20_000])) == [1]
