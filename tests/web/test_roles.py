"""Who may do what, over REST and through tools alike."""

# ruff: noqa: E501
import pytest

ROLES = ["contributor", "author", "editor", "admin", "owner"]
# Post 1 is the actor's draft and 2 their public post; 3 is a colleague's draft and 4 their public post.
# The colleague is user 2. Each row: the lowest role that may, then the REST call, then the tool call.
TABLE = {
    "write a draft": ("contributor", ("POST", "/posts", {"title": "T"}), ("create_post", {"title": "T", "content": ""})),
    "edit own draft": ("contributor", ("PATCH", "/posts/1", {"title": "T"}), ("update_post", {"post": 1, "title": "T"})),
    "trash own draft": ("contributor", ("DELETE", "/posts/1", None), ("set_status", {"posts": [1], "to": "trashed"})),
    "read a public post": ("contributor", ("GET", "/posts/4", None), ("get_post", {"post": 4})),
    "edit own bio": ("contributor", ("PATCH", "/users/{me}", {"bio": "B"}), ("update_user", {"user": "me", "bio": "B"})),
    "publish own draft": ("author", ("PATCH", "/posts/1", {"status": "published"}), ("set_status", {"posts": [1], "to": "published"})),
    "edit own public post": ("author", ("PATCH", "/posts/2", {"title": "T"}), ("update_post", {"post": 2, "title": "T"})),
    "make own draft private": ("author", ("PATCH", "/posts/1", {"status": "private"}), ("set_status", {"posts": [1], "to": "private"})),
    "read another's draft": ("editor", ("GET", "/posts/3", None), ("get_post", {"post": 3})),
    "read another's revisions": ("editor", ("GET", "/posts/4/revisions", None), ("list_revisions", {"post": 4})),
    "edit another's post": ("editor", ("PATCH", "/posts/4", {"title": "T"}), ("update_post", {"post": 4, "title": "T"})),
    "trash another's post": ("editor", ("DELETE", "/posts/4", None), ("set_status", {"posts": [4], "to": "trashed"})),
    "write under another's name": ("editor", ("POST", "/posts", {"title": "T", "author_id": 2}), ("create_post", {"title": "T", "content": "", "author": 2})),
    "hand a post over": ("editor", ("PATCH", "/posts/1", {"author_id": 2}), ("set_authors", {"posts": [1], "new_author": 2})),
    "rename a tag": ("editor", ("POST", "/tags/rename", {"name": "news", "new_name": "x"}), ("rename_tag", {"tag": "news", "new_name": "x"})),
    "undo another's change": ("editor", ("POST", "/changes/{last}/undo", None), ("undo", {"change": "{last}"})),
    "add a person": ("admin", ("POST", "/users", {"name": "N", "email": "n@example.com"}), ("create_user", {"name": "N", "email": "n@example.com"})),
    "change a role": ("admin", ("PATCH", "/users/2", {"role": "editor"}), ("update_user", {"user": 2, "role": "editor"})),
    "delete a person": ("admin", ("DELETE", "/users/2", None), ("delete_user", {"user": 2})),
    "change settings": ("admin", ("PATCH", "/settings", {"title": "T"}), ("blog_settings", {"title": "T"})),
    "edit the owner": ("owner", ("PATCH", "/users/1", {"name": "N"}), ("update_user", {"user": 1, "name": "N"})),
    "grant the owner's role": (None, ("PATCH", "/users/2", {"role": "owner"}), ("update_user", {"user": 2, "role": "owner"})),
    "demote the owner": (None, ("PATCH", "/users/1", {"role": "author"}), ("update_user", {"user": 1, "role": "author"})),
    "delete the owner": (None, ("DELETE", "/users/1", None), ("delete_user", {"user": 1})),
}  # fmt: skip


@pytest.fixture
def staffed(blog):
    def staffed(role):
        colleague = blog.person("Colleague")
        actor = blog.owner if role == "owner" else blog.person("Actor", role)
        (
            blog.post("Own draft", author_id=actor.id),
            blog.post("Own public", author_id=actor.id, status="published"),
        )
        blog.post("Zebra secret", by=colleague, content="quagga", tags=["okapi"])
        blog.edit(blog.post("Their public", by=colleague, status="published", tags=["news"]), excerpt="E")
        return actor

    return staffed


@pytest.mark.parametrize("way", ["rest", "tool"])
@pytest.mark.parametrize("role", ROLES)
def test_each_role_may_do_just_what_the_table_says(blog, client, staffed, role, way):
    actor = staffed(role)
    places, headers, allowed = {"me": actor.id, "last": blog.last_change.id}, blog.headers(actor), {}
    for name, (_, (method, path, body), (tool, arguments)) in TABLE.items():
        before = blog.data()
        if way == "rest":
            response = client.request(method, f"/api{path.format(**places)}", json=body, headers=headers)
            assert response.status_code < 500
            allowed[name] = response.is_success and response.status_code != 202
        else:
            given = {
                key: value.format(**places) if key == "change" else value for key, value in arguments.items()
            }
            result = blog.tool(tool, by=actor, **given)
            waits = result.change and result.change.status == "pending"
            approval = waits and client.post(f"/api/changes/{result.change.id}/approve", headers=headers)
            allowed[name] = approval.is_success if waits else result.ok
        if blog.data() != before:
            assert allowed[name], name
            latest = client.get("/api/changes", params={"status": "applied"}).json()["items"][0]
            assert client.post(f"/api/changes/{latest['id']}/undo").is_success
    assert allowed == {
        name: row[0] is not None and ROLES.index(role) >= ROLES.index(row[0]) for name, row in TABLE.items()
    }


@pytest.mark.parametrize("role", ["contributor", "author"])
def test_nothing_gives_away_a_colleagues_draft_or_address(blog, client, staffed, role):
    actor = staffed(role)
    headers = blog.headers(actor)
    paths = [
        "posts",
        "posts?q=quagga",
        "posts?status=draft",
        "stats?group_by=tag,author",
        "users",
        "users/2",
        "changes",
    ]
    seen = [
        client.get(f"/api/{path}", headers=headers).text
        for path in paths + [f"changes/{n}" for n in range(1, 10)]
    ]
    seen += [blog.tool("get_post", by=actor, post="zebar secrets").text.replace("zebar", "")]
    seen += [blog.tool(tool, by=actor).text for tool in ("list_posts", "list_users", "list_changes")]
    seen += [blog.tool("count_posts", by=actor, tag="okapis").text.replace("okapis", "")]
    assert not [text for text in seen for word in ("Zebra", "quagga", "okapi", "colleague@") if word in text]
    assert client.get("/api/posts", headers=headers).json()["total"] == 3
    assert not blog.tool("get_user", by=actor, user="colleague@example.com").ok
    assert "not found" in blog.tool("replace_text", by=actor, find="quagga", replace="x").text
