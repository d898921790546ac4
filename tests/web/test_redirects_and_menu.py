"""Managing redirects, the language and the menu through REST and the tools."""

from blogagent.services.changes import approve


def test_a_redirect_is_added_listed_removed_and_brought_back(client, blog):
    added = client.post("/api/redirects", json={"path": "/old/", "target": "/search"})
    assert (added.status_code, added.json()["path"], added.json()["problem"]) == (201, "/old", None)
    assert client.get("/api/redirects?q=OLD").json() == {"items": [added.json()], "total": 1, "next": None}
    assert client.post("/api/redirects", json={"path": "/old", "target": "/"}).status_code == 409
    assert "loop" in client.post("/api/redirects", json={"path": "/a", "target": "/a"}).json()["detail"]
    assert client.get("/api/redirects", headers=blog.headers(blog.person("Ed", "editor"))).status_code == 403

    removed = client.delete("/api/redirects?path=/old")
    assert (removed.status_code, client.get("/old").status_code) == (204, 404)
    client.post(f"/api/changes/{removed.headers['blogagent-change']}/undo")
    assert client.get("/old").url.path == "/search"


def test_a_models_redirect_waits_for_approval_and_says_if_it_leads_nowhere(client, blog):
    asked = blog.tool("redirects", path="/old", target="/posts/hello")
    assert asked.change.status == "pending" and "its target is missing or not public" in asked.text
    assert blog.tool("redirects").text == "0 redirects."
    approve(blog.db, blog.owner, asked.change.id)
    blog.post(status="published")
    assert blog.tool("redirects", path="hello").text == "1 redirect:\n- /old → /posts/hello"
    removal = blog.tool("redirects", path="/old", remove=True)
    assert client.get("/old").url.path == "/posts/hello"
    approve(blog.db, blog.owner, removal.change.id)
    assert client.get("/old").status_code == 404


def test_the_language_and_the_menu_are_settings(client, blog):
    saved = client.patch("/api/settings", json={"language": "fr", "menu": "Par  an /archive\r\nQui /authors"})
    assert (saved.json()["language"], saved.json()["menu"]) == ("fr", "Par an /archive\nQui /authors")
    assert blog.tool("blog_settings", menu="").text.endswith("; menu:\n- Par an /archive\n- Qui /authors")
    approve(blog.db, blog.owner, blog.tool("blog_settings", menu="none", language="Welsh").change.id)
    settings = client.get("/api/settings").json()
    assert (settings["language"], settings["menu"]) == ("cy", "")
