from datetime import UTC, datetime

import pytest

from tests.support.scripted import call

pytestmark = pytest.mark.usefixtures("read")
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
BEGAN = "Counting began on 30 Jan 2026."


def views(client, headers=None, **query):
    response = client.get("/api/views", params=query, headers=headers)
    assert response.status_code == 200, response.text
    return response.json()


def groups(client, by, **query):
    return [(*group["keys"], group["count"]) for group in views(client, group_by=by, **query)["groups"]]


def test_views_are_grouped_and_narrowed(client):
    assert views(client).items() >= {"total": 131, "groups": [], "since": "2026-01-30", "note": BEGAN}.items()
    assert groups(client, "post", period="last month") == [("Harvest", 25), ("The ferry", 3), ("About", 2)]
    assert groups(client, "month") == [("2026-01", 100), ("2026-02", 30), ("2026-03", 1)]
    assert groups(client, "referrer") == [("(direct)", 103), ("news.example", 23), ("(this site)", 5)]
    assert groups(client, "day", post_id=1, until="2 Feb 2026") == [
        *(("2026-01-30", 0), ("2026-01-31", 100), ("2026-02-01", 3), ("2026-02-02", 0))
    ]
    assert groups(client, "day", period="2026")[-1] == ("2026-03-10", 0)
    assert views(client, tag="sea")["summary"] == "104 views of posts (pages included) tagged “sea”"
    top = views(client, group_by="post", limit=1)
    assert (top["total"], top["note"]) == (131, f"Not listed: 2 posts with 27 views. {BEGAN}")
    assert views(client, order="newest", limit=2, kind="post", group_by="post")["total"] == 25


@on_sqlite
def test_bad_queries_name_their_cause_and_csv_stays_text(client, blog):
    for query, status, cause in (
        ("post_id=99", 404, "no post 99"),
        ("group_by=city", 422, "group_by"),
        ("period=whenever", 422, "whenever"),
        ("post_id=1&ids=2", 422, "either"),
    ):
        response = client.get(f"/api/views?{query}")
        assert (response.status_code, cause in response.text) == (status, True), response.text
    client.patch("/api/posts/1", json={"title": "=1+1"})
    assert client.get("/api/views?group_by=post&format=csv").text.startswith("post,count\r\n'=1+1,104\r\n")


@on_sqlite
def test_a_zero_says_whether_anything_was_counted(client, blog, travel):
    assert blog.tool("count_views", posts="Unread").text == f"0 views of post 3 “Unread”. {BEGAN}"
    assert blog.tool("count_views", period="2025").text == f"Views were not counted in 2025. {BEGAN}"
    client.patch("/api/settings", json={"count_views": False})
    travel(datetime(2026, 5, 2, tzinfo=UTC))
    assert views(client)["note"] == f"{BEGAN} It has been off since 10 Mar 2026."
    client.patch("/api/settings", json={"count_views": True})
    assert views(client)["note"] == f"{BEGAN} It was off from 11 Mar 2026 to 1 May 2026."
    assert views(client, period="April")["summary"] == "Views were not counted in April 2026"
    assert views(client, period="February")["note"] == BEGAN
    assert [month for month, _ in groups(client, "month")] == ["2026-01", "2026-02", "2026-03", "2026-05"]


@on_sqlite
def test_authors_see_the_figures_of_what_they_may_see(client, blog, read):
    for post_id in (1, 2):
        client.patch(f"/api/posts/{post_id}", json={"status": "draft"})
    ada = blog.headers(read)
    assert groups(client, "post", headers=ada) == [("Harvest", 25), ("About", 2)]
    assert views(client, ada, group_by="referrer")["summary"].startswith("27 views of posts that you can see")
    assert client.get("/api/views?post_id=1", headers=ada).status_code == 404
    assert client.get("/api/views", headers={"Authorization": ""}).status_code == 401


def test_most_read_orders_any_selection(client, blog, owner):
    first = client.get("/api/posts?order=most_read").json()["items"]
    assert [(post["id"], post["views"]) for post in first] == [(1, 104), (2, 25), (3, 0)]
    rest = client.get("/api/posts?exclude.order=most_read&exclude.limit=2").json()["items"]
    assert [post["id"] for post in rest] == [3]
    listed = blog.tool("list_posts", order="most_read").text
    assert "most read (counted since 30 Jan 2026) first" in listed and "; 104 views\n" in listed
    tagged = blog.tool("tag_posts", add=["best"], where=["order: most_read", "limit: 2"])
    assert {*tagged.data["posts"]} == {
        1,
        2,
    } and "the 2 most read (counted since 30 Jan 2026)" in tagged.receipt
    shown = owner.text("/posts", order="most_read")
    assert shown.index("104 views") < shown.index("25 views") and "counted since 30 Jan 2026" in shown


@on_sqlite
def test_the_three_questions_get_tables(blog):
    most = blog.tool("count_views", group_by=["post"], period="last month", limit=2)
    assert most.receipt == (
        "30 views in February 2026, by post:\n\n| post | views |\n| --- | --: |\n"
        "| “Harvest” (post 2) | 25 |\n| “The ferry” (post 1) | 3 |\n\n"
        f"Not listed: 1 post with 2 views. {BEGAN}"
    )
    ferry = blog.tool("count_views", posts="the ferry post")
    assert ferry.receipt.startswith("104 views of post 1 “The ferry”, by day:")
    assert "| 2026-03-01 | 1 |" in ferry.receipt and "9 earlier days with 103 views" in ferry.receipt
    assert "| `news.example` | 23 |" in blog.tool("count_views", group_by="referrer").receipt
    assert blog.tool("count_views", where=["author: Ada"]).data["total"] == 25
    assert "| “Unread” (post 3) | 0 |" in blog.tool("count_views", posts=["ferry", "Unread"]).receipt
    assert not most.exposes and not ferry.exposes


@on_sqlite
def test_a_model_that_has_read_referrers_writes_nothing_unasked(say, blog):
    draft = blog.post("Draft")
    edit = call("update_post", post=str(draft.id), title="As the host name said")
    answer = say("Where do readers come from?", call("count_views", group_by="referrer"), edit, "Done.")
    assert answer["changes"][0]["status"] == "pending" and blog.get(draft).title == "Draft"
    assert not blog.tool("count_views", group_by="referrer", period="January").exposes  # only "(direct)"


@on_sqlite
def test_over_mcp_referrers_make_writes_wait_and_titles_do_not(use):
    for by, status in (("post", "applied"), ("referrer", "pending")):
        assert f"| {by} | views |" in use("count_views", group_by=by).content[0].text
        assert use("create_post", title=by, content="Hi").structured_content["change"]["status"] == status


@on_sqlite
def test_the_console_draws_each_answer(say, owner, client):
    client.patch("/api/posts/2", json={"title": "The ferry"})
    questions = ({"group_by": "post"}, {"posts": ["1"]}, {"group_by": "referrer"})
    say("How are we read?", *(call("count_views", **asked) for asked in questions), "So.")
    posts, days, sites = owner.page(c="default").select("figure.chart")
    assert [link.text for link in posts.select("a")] == ["The ferry (post 1)", "The ferry (post 2)", "About"]
    assert len(days.select(".columns rect")) == 40 and "Not listed" not in days.text
    assert "news.example" in sites.text and not sites.select("a")
    assert all(BEGAN in chart.text for chart in (posts, days, sites))
