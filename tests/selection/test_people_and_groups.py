from blogagent.services.posts import stats
from blogagent.services.upkeep import mock

OWNER, ADA, BO, CY = 1, 2, 3, 4


def test_people_are_selected_by_their_published_posts_everywhere(archive, blog, client, owner):
    for wanted, people in [
        ({"no_posts_in": "since 2022"}, [OWNER, ADA, CY]),
        ({"no_posts_in": "since 2022", "min_posts": 1}, [ADA]),
        ({"no_posts_in": "2021"}, [OWNER, CY]),
        ({"last_post": "before 2022"}, [ADA]),
        ({"min_posts": 3}, [ADA]),
        ({"max_posts": 0}, [OWNER, CY]),
        ({"period": "2023"}, [BO]),
        ({"order": "most_posts", "period": "since 2021"}, [BO, ADA]),
        ({"order": "fewest_posts", "role": "author"}, [BO, ADA]),
        ({"order": "latest_post"}, [BO, ADA, OWNER, CY]),
        ({"order": "longest_silent"}, [ADA, BO, OWNER, CY]),
    ]:
        assert blog.tool("list_users", **wanted).data == {"users": people, "total": len(people)}, wanted
        assert [user["id"] for user in client.get("/api/users", params=wanted).json()["items"]] == people
        links = owner.page("/people", **wanted).select(".list .title")
        assert [link["href"] for link in links] == [f"/admin/people/{user_id}" for user_id in people]


def test_a_list_of_people_says_how_they_were_chosen_and_pages_in_any_order(archive, blog, client):
    assert blog.tool("list_users", by=archive.bo, no_posts_in="since 2022", min_posts=1).text == (
        "1 user with at least 1 published post and with no published post since 1 Jan 2022:\n\n"
        "1. Ada (user 2), author; 3 posts, last published 1 Jun 2021"
    )
    first = client.get("/api/users?order=latest_post&limit=1").json()
    second = client.get(f"/api/users?order=latest_post&limit=1&cursor={first['next']}").json()
    assert [(page["items"][0]["id"], page["items"][0]["posts"]) for page in (first, second)] == [
        (BO, 2),
        (ADA, 3),
    ]


def test_the_top_writers_come_first_however_many_have_written_nothing(blog, client, monkeypatch):
    blog.write(mock.create_mock_users, blog.owner, 60, seed=1)
    zed = blog.person("Zed")
    for author in (blog.owner, zed, zed):
        blog.post(by=author, status="published", published_at="2025-01-01")
    groups = client.get("/api/stats?group_by=author,year").json()["groups"]
    assert len(groups) == 62 and groups[0] == {"keys": ["Zed", "2025"], "count": 2}
    monkeypatch.setattr(stats, "MOST_GROUPS", 10)
    result = blog.tool("count_posts", group_by=["author", "year"])
    assert "| Zed | 2 |\n| Owner | 1 |\n\n60 authors with none" in result.receipt
    assert len(result.data["groups"]) == 2


def test_pages_of_a_table_hold_every_count_once(archive, blog, monkeypatch):
    monkeypatch.setattr(stats, "ROWS", 2), monkeypatch.setattr(stats, "COLUMNS", 4)
    pages = [blog.tool("count_posts", group_by=["author", "year"], page=page) for page in range(1, 6)]
    assert "| author | 2021 | 2022 | 2023 | 2024 | every year |" in pages[0].receipt
    assert "| Ada | 0 | 0 | 0 | 0 | 2 |" in pages[0].receipt and "page 1 of 4" in pages[0].receipt
    cells = [(tuple(group["keys"]), group["count"]) for page in pages[:4] for group in page.data["groups"]]
    assert len(dict(cells)) == len(cells) == 18 and sum(dict(cells).values()) == 5
    assert not pages[4].ok and "4 pages" in pages[4].text


def test_groups_of_nothing_are_a_plain_zero(blog):
    assert blog.tool("count_posts", group_by=["tag"]).receipt == "0 posts."
