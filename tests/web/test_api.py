import pytest

from tests.support.scripted import call


def test_every_api_route_needs_a_token(client, app):
    routes = [(method, path) for path, methods in app.openapi()["paths"].items() for method in methods]
    guarded = [(method, path) for method, path in routes if path.startswith("/api")]
    assert len(guarded) > 30
    for method, path in guarded:
        response = client.request(
            method, path.replace("{", "1").replace("}", ""), headers={"Authorization": ""}
        )
        assert (response.status_code, response.headers["Content-Type"]) == (
            401,
            "application/problem+json",
        ), path
    assert client.get("/healthz", headers={"Authorization": ""}).json()["status"] == "ok"


def test_tokens_are_stored_hashed_and_can_be_revoked(client, blog):
    made = client.post("/api/tokens", json={"label": "ci"}).json()
    headers = {"Authorization": f"Bearer {made['token']}"}
    stored = blog.read(
        lambda session: session.connection().exec_driver_sql("SELECT * FROM credentials").all()
    )
    assert made["token"] not in str(stored) and client.get("/api/users", headers=headers).is_success
    client.delete(f"/api/tokens/{made['id']}")
    assert client.get("/api/users", headers=headers).status_code == 401


def test_an_admin_cannot_make_a_token_for_the_owner(client, blog):
    assert (
        client.post(
            "/api/tokens", json={"user_id": 1}, headers=blog.headers(blog.person("Ad", "admin"))
        ).status_code
        == 403
    )


def test_a_post_is_created_read_updated_and_trashed(client):
    made = client.post("/api/posts", json={"title": "Héllo, World", "content": "Hi", "tags": ["a", "A"]})
    post = made.json()
    assert made.status_code == 201 and made.headers["Blogagent-Change"] == "2"
    assert (post["slug"], post["status"], post["tags"], post["url"], post["version"]) == (
        "hello-world",
        "draft",
        ["a"],
        "/posts/hello-world",
        1,
    )
    assert client.post("/api/posts", json={"title": "Hello world"}).json()["slug"] == "hello-world-2"
    assert client.patch("/api/posts/1", json={"status": "published", "version": 1}).json()["version"] == 2
    assert client.patch("/api/posts/1", json={"title": "Late", "version": 1}).status_code == 409
    assert client.delete("/api/posts/1").status_code == 204
    listed = client.get("/api/posts").json()
    assert listed["total"] == 1 and "content" not in listed["items"][0]
    assert [p["id"] for p in client.get("/api/posts?status=trashed").json()["items"]] == [1]
    assert client.post("/api/posts/1/restore").json()["status"] == "published"


@pytest.mark.parametrize("path", ["posts?", "posts?order=oldest&", "posts?q=the&", "users?", "changes?"])
def test_cursors_walk_a_list_once(client, blog, path):
    for _ in range(4):
        blog.tool("create_mock_users", count=3), blog.tool("create_mock_posts", count=3)
    page = client.get(f"/api/{path}limit=5").json()
    seen = [item["id"] for item in page["items"]]
    while page["next"]:
        page = client.get(f"/api/{path}limit=5&cursor={page['next']}").json()
        seen += [item["id"] for item in page["items"]]
    assert len(set(seen)) == len(seen) == page["total"] > 5
    assert client.get(f"/api/{path}cursor=nonsense").status_code == 422


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("users", {"name": "B", "email": "ADA@example.com"}, 409, "already in use"),
        ("users", {"name": "B", "email": "b@"}, 422, "email: not a valid"),
        ("posts", {"title": "T", "author_id": 99}, 422, "no user 99"),
        ("posts", {"title": "a\x00b"}, 422, "NUL"),
        ("posts", {"title": "T", "slug": "a/b"}, 422, "slug"),
        ("posts", {"title": "T", "status": "scheduled"}, 422, "future"),
        ("posts", {"title": "T", "content": "x" * 1_100_000}, 422, "1 MB"),
        ("posts", {"title": "T", "content": "x" * 4_300_000}, 413, "4 MB"),
    ],
    ids=range(8),
)
def test_bad_input_is_a_problem_that_names_the_cause(client, blog, path, body, status, cause):
    blog.person("Ada")
    before = blog.data()
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == response.json()["status"] == status and cause in response.json()["detail"]
    assert blog.data() == before


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(client):
    chunks = (b" " * 1_000_000 for _ in range(6))
    assert (
        client.post("/api/posts", content=chunks, headers={"Content-Type": "application/json"}).status_code
        == 413
    )


def test_bulk_edits_are_one_change_each(client, blog):
    blog.tool("create_mock_posts", count=30)
    change = client.post("/api/bulk/tags", json={"posts": {"status": "draft"}, "add": ["x"]}).json()
    assert change["status"] == "applied" and not change["by_agent"] and "to 30 posts" in change["summary"]
    assert client.post(f"/api/changes/{change['id']}/undo").status_code == 200
    assert client.get("/api/posts?tag=x").json()["total"] == 0
    assert client.post(f"/api/changes/{change['id']}/undo").status_code == 409


def test_stats_come_as_csv_in_which_names_stay_text(client, blog):
    blog.post(by=blog.person("=1+1", email="f@example.com"), status="published", published_at="2025-05-05")
    rows = client.get("/api/stats?group_by=author,year&format=csv").text.splitlines()
    assert rows == ["author,year,count", "'=1+1,2025,1", "Owner,2025,0"]
    assert client.get("/api/stats?since=2025-05&until=2025-05-05").json()["total"] == 1


def test_a_formula_after_a_semicolon_stays_text_too(client, blog):
    blog.post(tags=["tea;=1+1"])
    assert "tea;'=1+1,1" in client.get("/api/stats?group_by=tag&format=csv").text.splitlines()


def test_csv_has_a_total_only_when_nothing_is_grouped(client):
    assert client.get("/api/views?format=csv").text.splitlines() == ["count", "0"]
    assert client.get("/api/views?group_by=referrer&format=csv").text.splitlines() == ["referrer,count"]


def test_a_contributor_submits_and_an_editor_returns_and_then_approves(client, blog, say):
    tom, editor = blog.person("Tom", "contributor"), blog.headers(blog.person("Ed", "editor"))
    post, headers = blog.post("Bees", by=tom), blog.headers(tom)
    first = client.patch("/api/posts/1", json={"status": "published"}, headers=headers)
    assert first.status_code == 202
    assert client.post(f"/api/changes/{first.json()['id']}/approve", headers=headers).status_code == 403
    assert (
        "Publish post 1 “Bees”"
        in say("what's waiting for me?", call("list_changes", waiting=True), headers=editor)["reply"]
    )
    say(f"return {first.json()['id']}: needs sources", headers=editor)
    assert client.get(f"/api/changes/{first.json()['id']}", headers=headers).json()["note"] == "needs sources"

    assert (
        "An editor will approve"
        in say("submit it", call("set_status", posts=[1], to="published"), headers=headers)["reply"]
    )
    assert "Only an editor" in say("yes", headers=headers)["reply"]
    say("anything?", call("list_changes", waiting=True), headers=editor), say("yes", headers=editor)
    assert blog.get(post).status == "published"


def test_what_was_read_can_be_sent_back(client, blog):
    blog.post(status="published", tags=["a"])
    for path, edit in (("/api/posts/1", {"title": "New"}), ("/api/users/1", {"name": "New"})):
        assert edit.items() <= client.patch(path, json=client.get(path).json() | edit).json().items()


def test_a_returned_submission_leaves_the_contributors_text(client, blog):
    tom = blog.headers(blog.person("Tom", "contributor"))
    waiting = client.post(
        "/api/posts", json={"title": "T", "content": "v1", "status": "published"}, headers=tom
    )
    again = client.patch("/api/posts/1", json={"content": "v2", "status": "published"}, headers=tom)
    assert waiting.status_code == again.status_code == 202
    assert client.get("/api/changes?waiting_for_me=true").json()["total"] == 1
    client.post(f"/api/changes/{again.json()['id']}/reject", json={"note": "Sources?"})
    assert {"content": "v2", "status": "draft"}.items() <= client.get(
        "/api/posts/1", headers=tom
    ).json().items()
