"""Every condition gives the same posts by every way of asking, and its exclusion gives the rest."""

import json

import pytest

from blogagent.schemas.selection import FIELDS

ALL = {1, 2, 3, 4, 5}
# The selection, the same as a tool's arguments, the posts and the echo.
CASES = [
    ({"ids": [1, 4]}, {"posts": ["Über bees", "4"]}, {1, 4}, "with id 1 and 4"),
    ({"status": "draft"}, {"status": "draft"}, {5}, "draft post"),
    ({"author_id": 3}, {"author": "Bo"}, {3, 4}, "by Bo"),
    ({"author_ids": [3, 4]}, {"authors": ["Bo", "Cy"]}, {3, 4, 5}, "by Bo or Cy"),
    ({"byline_id": 2}, None, {1, 2, 3}, "by or with Ada"),
    ({"byline_ids": [2, 4]}, None, {1, 2, 3, 5}, "by or with Ada or Cy"),
    ({"role": "editor"}, {"role": "editor"}, {5}, "by editors"),
    ({"tag": "news"}, {"tag": "NEWS"}, {1, 2}, "tagged “news”"),
    ({"tags": ["news", "bees"]}, {"tags": ["news", "bees"]}, {1, 2, 3}, "tagged “news” or “bees”"),
    ({"all_tags": ["news", "bees"]}, {"all_tags": ["news", "bees"]}, {1}, "tagged “news” and “bees”"),
    ({"untagged": True}, {"untagged": True}, {5}, "with no tag"),
    ({"q": "quayside"}, {"text": "quayside"}, {2}, "containing “quayside”"),
    ({"title": "über"}, {"title": "über"}, {1}, "with “über” in the title"),
    ({"title": "0%"}, {"title": "0%"}, {5}, "with “0%” in the title"),
    ({"min_words": 40}, {"min_words": 40}, {2, 4}, "of at least 40 words"),
    ({"max_words": 20}, {"max_words": 20}, {3, 5}, "of at most 20 words"),
    (
        {"missing": ["excerpt", "alt"]},
        {"missing": ["excerpt", "alt"]},
        {2, 4, 5},
        "with no excerpt or an image",
    ),
    ({"missing": ["cover"]}, {"missing": ["cover"]}, {1, 2, 3, 5}, "with no cover"),
    ({"links_to": "github.com"}, {"links_to": "github.com"}, {1}, "linking to github.com"),
    ({"links_to": "/posts/uber-bees"}, {"links_to": "Über bees"}, {3}, "linking to post 1 “Über bees”"),
    ({"period": "2020"}, {"period": "2020"}, {2}, "in 2020"),
    ({"since": "2023"}, None, {4, 5}, "since 1 Jan 2023"),
    ({"until": "2019"}, None, {1}, "until 31 Dec 2019"),
    ({"limit": 2}, {"limit": 2}, {4, 5}, "limited to the 2 newest"),
    ({"order": "longest", "limit": 2}, {"order": "longest", "limit": 2}, {2, 4}, "limited to the 2 longest"),
    ({"order": "shortest", "limit": 1}, {"order": "shortest", "limit": 1}, {3}, "limited to the shortest"),
    ({"q": "release", "order": "oldest", "limit": 1}, None, {2}, "limited to the oldest"),
]


def listed(client, **query):
    response = client.get("/api/posts", params=query)
    assert response.status_code == 200, response.text
    return [post["id"] for post in response.json()["items"]]


def changed(client, selection):
    made = client.post("/api/bulk/tags", json={"posts": selection, "add": ["marked"]})
    assert made.status_code == 200, made.text
    found = set(listed(client, tag="marked", kind="any"))
    client.post(f"/api/changes/{made.json()['id']}/undo").raise_for_status()
    return found


def previewed(blog, **arguments):
    result = blog.tool("tag_posts", exposed=True, add=["marked"], **arguments)
    assert result.ok, result.text
    return set(result.data["posts"]), result.receipt


def shown(console, **query):
    return {int(a["href"].rpartition("/")[2]) for a in console.page("/posts", **query).select(".list .title")}


def dotted(selection):
    return {f"exclude.{name}": value for name, value in selection.items()}


def entry(arguments):
    def written(name, value):
        return ("; posts: " if name == "posts" else ", ").join(value) if isinstance(value, list) else value

    return "; ".join(f"{name}: {written(name, value)}" for name, value in arguments.items())


def test_there_is_a_case_for_every_field():
    assert {name for selection, *_ in CASES for name in selection} | {"kind"} == set(FIELDS)


def test_each_condition_and_its_exclusion_work_over_rest(archive, client):
    for selection, _, posts, echo in CASES:
        counted = client.get("/api/stats", params=selection).json()
        assert counted["total"] == len(posts) and echo in counted["summary"], selection
        assert set(listed(client, **selection)) == changed(client, selection) == posts, selection
        rest = set(listed(client, **dotted(selection)))
        assert rest == set(listed(client, exclude=json.dumps(selection))) == ALL - posts, selection
        assert changed(client, {"exclude": selection}) == rest, selection


def test_each_condition_and_its_exclusion_work_in_tools(archive, blog):
    for _, arguments, posts, echo in filter(lambda case: case[1], CASES):
        counted = blog.tool("count_posts", **arguments)
        assert counted.data == {"total": len(posts)} and echo in counted.receipt, arguments
        assert set(blog.tool("list_posts", **arguments).data["posts"]) == posts, arguments
        touched, receipt = previewed(blog, **arguments)
        assert touched == posts and (echo in receipt or "posts" in arguments), arguments
        assert set(blog.tool("list_posts", exclude=[entry(arguments)]).data["posts"]) == ALL - posts, (
            arguments
        )
        assert previewed(blog, where=entry(arguments).split("; "))[0] == posts, arguments
        assert previewed(blog, exclude=[arguments])[0] == ALL - posts, arguments


def test_each_condition_and_its_exclusion_work_in_the_console(archive, owner):
    for selection, _, posts, _ in CASES:
        assert shown(owner, **selection) == posts, selection
        assert shown(owner, **dotted(selection)) == ALL - posts, selection


def test_the_consoles_form_sends_back_what_its_address_holds(archive, owner):
    query = {"author_ids": ["2", "3"], "missing": ["cover", "alt"], "order": "longest", "exclude.tag": "news"}
    page = owner.page("/posts", **query)
    sent = [
        (field["name"], field["value"]) for field in page.select(".filters input[name]") if field["value"]
    ]
    sent += [(option.parent["name"], option["value"]) for option in page.select(".filters [selected]")]
    assert sorted(sent) == sorted(
        (k, v) for k, vs in query.items() for v in (vs if isinstance(vs, list) else [vs])
    )
    assert "author_ids=2&author_ids=3" in page.select(".tabs a")[1]["href"]
    assert "1 post by Ada or Bo with no cover or" in page.select_one(".echo").text
    assert "11 words" in page.select_one(".list .meta").text


def test_exclusions_drop_posts_one_by_one_and_are_echoed(archive, blog):
    result = blog.tool(
        "count_posts", authors=["Ada", "Bo"], exclude=["tag: release", "author: Bo; period: 2021"]
    )
    assert result.receipt == (
        "1 post by Ada or Bo, except those tagged “release”, and except those by or with Bo in 2021"
        ": 1 published."
    )


def test_an_exclusion_has_no_default_kind_and_may_have_exceptions(archive, client):
    assert changed(client, {"kind": "any", "exclude": {"tag": "news"}}) == {3, 4, 5}
    assert changed(client, {"kind": "any", "exclude": {"kind": "post"}}) == {6}
    assert changed(client, {"exclude": {"tag": "news", "exclude": {"tag": "bees"}}}) == {1, 3, 4, 5}


def test_a_limit_counts_among_what_the_other_conditions_leave(archive, client):
    assert changed(client, {"author_id": 2, "exclude": {"order": "newest", "limit": 1}}) == {1}
    assert changed(client, {"limit": 2, "exclude": [{"status": "draft"}, {"tag": "release"}]}) == {1, 3}
    assert changed(client, {"q": "release", "limit": 1, "exclude": {"period": "2023"}}) == {2}


def test_in_a_list_the_limit_is_still_the_size_of_a_page(archive, client, blog):
    first = client.get("/api/posts?order=longest&limit=3").json()
    assert [(post["id"], post["words"]) for post in first["items"]] == [(2, 51), (4, 40), (1, 31)]
    assert first["total"] == 5 and listed(client, order="longest", cursor=first["next"]) == [5, 3]
    second = blog.tool("list_posts", order="longest", limit=3, page=2)
    assert second.data == {"posts": [5, 3], "total": 5} and "; 20 words" in second.text
    assert listed(client, author_ids="3,4") == [5, 4, 3]


def test_a_tools_list_by_author_marks_what_they_co_wrote(archive, blog):
    lines = blog.tool("list_posts", author="Ada").text.splitlines()
    assert lines[0] == "3 posts by or with Ada:"
    assert [line.endswith("; co-authored by Ada") for line in lines[2:]] == [True, False, False]
    assert previewed(blog, author="Ada")[0] == {1, 2}
    assert previewed(blog, exclude=["author: Ada"])[0] == {4, 5}


def test_a_limit_or_an_exclusion_reveals_no_colleagues_draft(archive, blog):
    assert blog.tool("list_posts", by=archive.ada, exclude=["limit: 1"]).data["posts"] == [3, 2, 1]
    assert not blog.tool("count_posts", by=archive.ada, links_to="100% honey").ok
    receipt = blog.tool("tag_posts", by=archive.ada, tag="release", add=["x"]).receipt
    assert "Selected: 2 posts tagged “release”, of which you may edit 1." in receipt


def test_tools_refuse_what_would_give_a_wrong_answer(archive, blog):
    for arguments, cause in [
        ({"tags": ["news", "relase"]}, "Did you mean “release”"),
        ({"all_tags": ["nope"]}, "No post is tagged"),
        ({"authors": ["Ada", "Zed"]}, "no user “Zed”"),
        ({"authors": [""]}, "empty name"),
        ({"exclude": ["tag: relase"]}, "No post is tagged"),
        ({"exclude": ["author: Zed"]}, "no user “Zed”"),
        ({"exclude": ["release"]}, 'like "tag: news"'),
        ({"exclude": ["tag:"]}, 'like "tag: news"'),
        ({"exclude": ["tag: news; colour: red"]}, 'like "tag: news"'),
        ({"exclude": ["tag: news; tag: bees"]}, "stands twice"),
        ({"exclude": ["status: gone"]}, "status"),
        ({"exclude": ["order: newest"]}, "needs a condition"),
        ({"tags": []}, "`tags` is empty"),
        ({"authors": [], "status": "draft"}, "`authors` is empty"),
        ({"posts": []}, "`posts` is empty"),
        ({"min_words": 9, "max_words": 2}, "more than"),
    ]:
        for tool, more in (("count_posts", {}), ("list_posts", {}), ("set_status", {"to": "trashed"})):
            result = blog.tool(tool, **arguments, **more)
            assert not result.ok and cause in result.text, (tool, arguments, result.text)


def test_where_takes_lists_and_never_overrules_an_argument(archive, blog):
    assert previewed(blog, tag="release", where=["authors: Bo, Cy", "missing: excerpt"])[0] == {4}
    assert blog.tool("count_posts", where=["max_words: 0"], tag="", text="", period="").data == {"total": 0}
    assert blog.tool("list_posts", where=["all_tags: news, bees"]).data["posts"] == [1]
    for where in (["tag: bees"], ["author: Ada", "author: Bo"], ["long ones"], [""]):
        assert not blog.tool("tag_posts", tag="news", where=where, add=["x"]).ok, where


def test_zero_words_is_meant_unless_it_stands_among_filler(archive, blog):
    assert blog.tool("count_posts", max_words=0).data == {"total": 0}
    assert blog.tool("count_posts", max_words=0, min_words=0, tags=[], title="").data == {"total": 5}


def test_a_change_never_takes_an_empty_selection_for_all(archive, blog):
    for arguments in (
        {"where": []},
        {"limit": 0},
        {"authors": [], "tags": [], "all_tags": [], "kind": "post"},
    ):
        assert not blog.tool("set_status", to="trashed", **arguments).ok, arguments


def test_rest_refuses_empty_lists_and_exclusions_that_would_spare_nothing(archive, client):
    deep = {"tag": "news", "exclude": {"tag": "news", "exclude": {"tag": "news", "exclude": {"tag": "news"}}}}
    for selection, status in [
        ({"tags": []}, 422),
        ({"author_ids": []}, 422),
        ({"exclude": {}}, 422),
        ({"exclude": deep}, 422),
        ({"links_to": "no such thing"}, 422),
        ({"exclude": {"tags": ["relase"]}}, 404),
        ({"exclude": {"author_ids": [99]}}, 404),
    ]:
        response = client.post("/api/bulk/status", json={"posts": selection, "status": "trashed"})
        assert response.status_code == status, (selection, response.text)
    for query in ("tags=", "exclude=news", "exclude=3", "exclude.colour=red", "exclude.tag=", "missing=body"):
        assert client.get(f"/api/posts?{query}").status_code == 422, query
    assert set(listed(client)) == ALL


@pytest.mark.parametrize("address", ["/api/posts", "/api/stats", "/api/views"])
def test_a_list_or_count_refuses_an_unknown_name_in_an_exclusion(archive, client, address):
    for name, value in (("tag", "nwes"), ("author_id", "99")):
        refused = client.get(address, params={f"exclude.{name}": value})
        assert refused.status_code == 404 and value in refused.json()["detail"]
