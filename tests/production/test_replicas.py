"""Consecutive requests land on different servers, which share only PostgreSQL."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
from PIL import Image

from blogagent.services.people import signin
from tests.production.harness import answers, assert_log_matches_data, order, titles
from tests.support.server import until


def at_once(servers, times, request):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda n: request(servers[n % 2], n), range(times)))


def test_a_conversation_goes_on_wherever_its_next_message_lands(pair):
    a, b = pair.servers
    a.chat("My boat is the Kittiwake", "moving")
    b.chat("What is my boat?", "moving")
    assert "Kittiwake" in str(pair.model.requests[-1].body["contents"])
    assert a.get("/api/conversations/moving").json()["total"] == 4


def test_one_turn_runs_at_a_time_in_a_conversation(pair):
    at_once(pair.servers, 4, lambda server, n: server.chat(f"Message {n}", "queue").raise_for_status())
    messages = pair.server.get("/api/conversations/queue").json()["items"]
    assert [message["role"] for message in messages] == ["user", "assistant"] * 4


def test_a_preview_made_on_one_is_approved_by_a_yes_on_the_other(pair):
    a, b = pair.servers
    post = pair.blog.post("Previewed")
    a.chat(order("set_status", posts=[post.id], to="published"), "yes")
    assert b.get(post.url).status_code == 404
    assert b.chat("yes", "yes").json()["changes"][0]["status"] == "applied"
    assert a.get(post.url).status_code == 200


def test_an_approval_sent_to_both_applies_once(pair):
    post = pair.blog.post("Approved once", content="one", status="published")
    change = pair.blog.tool("update_post", post=post.id, append="two").change
    replies = at_once(pair.servers, 8, lambda server, _: server.post(f"/api/changes/{change.id}/approve"))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7
    assert pair.blog.get(post).content.split() == ["one", "two"]


def test_a_key_sent_to_both_runs_once_and_both_give_the_answer(pair):
    message = order("create_post", title="Keyed", content="Once.")
    replies = at_once(pair.servers, 6, lambda server, _: server.chat(message, "keyed", key="k").json())
    assert all(reply == replies[0] for reply in replies) and replies[0]["changes"]
    assert titles(pair.blog).count("Keyed") == 1


def test_the_rate_limit_is_for_the_person_not_the_server(pair):
    headers = pair.blog.headers(pair.blog.person("Chatty"))
    replies = at_once(pair.servers, 36, lambda server, n: server.chat("Hello", str(n), headers=headers))
    assert sorted(reply.status_code for reply in replies) == [200] * 30 + [429] * 6


def test_writes_on_both_lose_nothing_and_get_distinct_slugs(pair):
    replies = at_once(pair.servers, 20, lambda server, _: server.post("/api/posts", json={"title": "Same"}))
    assert len({reply.json()["slug"] for reply in replies}) == 20
    assert_log_matches_data(pair.blog)


def test_a_link_a_session_and_a_sign_out_hold_on_both(pair):
    a, b = pair.servers
    person = pair.blog.person("Signing")
    with pair.blog.db.write() as session:
        link = signin.login_link(session, person.id)
    cookie = {"Cookie": a.post(link, data={"skip": "1"}).headers["set-cookie"].partition(";")[0]}
    a.cookies.clear()
    assert b.post(link, data={"skip": "1"}).status_code == 404
    page = b.get("/admin", headers=cookie)
    csrf = page.text.partition('name="csrf" content="')[2].partition('"')[0]
    assert a.post("/admin/signout", headers=cookie | {"X-CSRF-Token": csrf}).status_code == 200
    assert b.get("/admin", headers=cookie).status_code == 303


def test_wrong_passwords_are_counted_across_both(pair):
    form = {"email": "nobody@example.com", "password": "not the password"}
    tries = [
        pair.servers[n % 2].post("/admin/signin", data=form) for n in range(signin.ATTEMPTS_PER_PAIR + 1)
    ]
    assert [reply.status_code for reply in tries[-2:]] == [401, 429]


def test_a_token_revoked_on_one_is_refused_by_the_other(pair):
    a, b = pair.servers
    made = a.post("/api/tokens", json={}).json()
    headers = {"Authorization": f"Bearer {made['token']}"}
    assert b.get("/api/users/me", headers=headers).status_code == 200
    a.delete(f"/api/tokens/{made['id']}")
    assert b.get("/api/users/me", headers=headers).status_code == 401


def test_an_image_uploaded_to_one_is_served_by_the_other(pair):
    a, b = pair.servers
    Image.new("RGB", (40, 30), "teal").save(file := io.BytesIO(), "PNG")
    url = a.post("/api/images", files={"file": ("sea.png", file.getvalue())}).json()["url"]
    assert Image.open(io.BytesIO(b.get(url).content)).size == (40, 30)


def test_an_mcp_session_can_change_server_at_every_request(pair):
    a, b = pair.servers
    headers = {
        "Authorization": f"Bearer {pair.blog.token(kind='mcp')}",
        "Accept": "application/json, text/event-stream",
    }

    def ask(server, method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return server.post("/mcp", json=body, headers=headers).json()["result"]

    def write(server):
        result = ask(
            server, "tools/call", name="create_post", arguments={"title": "By MCP", "content": "Hi."}
        )
        return result["structuredContent"]["change"]["status"]

    ask(
        a,
        "initialize",
        protocolVersion="2025-06-18",
        capabilities={},
        clientInfo={"name": "t", "version": "1"},
    )
    assert write(b) == "applied"
    theirs = pair.blog.post("Theirs", by=pair.blog.person("Other"), content="Someone else's words.")
    ask(a, "tools/call", name="get_post", arguments={"post": theirs.id})
    assert write(b) == "pending"  # what it read on one server makes its writes wait on the other


def test_cached_pages_and_totals_show_a_write_on_the_other_at_once(pair):
    a, b = pair.servers
    post = pair.blog.post("Edition 0", status="published")
    for edition in range(1, 6):
        assert all(f"Edition {edition - 1}" in a.get(path).text for path in ("/", post.url, "/feed.xml"))
        b.patch(f"/api/posts/{post.id}", json={"title": f"Edition {edition}"}).raise_for_status()
    before = a.get("/api/posts").json()["total"]
    b.delete(f"/api/posts/{post.id}")
    assert (a.get(post.url).status_code, a.get("/api/posts").json()["total"]) == (404, before - 1)


def test_pages_are_served_while_many_writes_wait_for_the_lock(pair):
    server, message = pair.server, order("create_post", title="Waited", content="Patiently.")
    headers = pair.blog.headers(pair.blog.person("Patient"))
    server.get("/"), pair.model.requests.clear()
    with ThreadPoolExecutor(12) as pool, ExitStack() as lock:
        lock.enter_context(pair.blog.db.write())
        chats = [pool.submit(server.chat, message, f"wait-{n}", headers=headers) for n in range(12)]
        until(lambda: len(pair.model.requests) == 12)
        assert [server.get(path).status_code for path in ("/", "/readyz", "/api/posts")] == [200] * 3
        assert not any(chat.done() for chat in chats)
    assert titles(pair.blog).count("Waited") == 12
    assert "Done." in answers(pair.blog, "wait-0")[0]


def test_behind_a_tls_proxy_links_cookies_and_the_client_are_the_public_ones(pair):
    proxied = {"Host": "blog.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9"}
    post = pair.blog.post("Proxied", status="published")
    person = pair.blog.person("Remote")
    with pair.blog.db.write() as session:
        link = signin.login_link(session, person.id)
    with httpx.Client(base_url=pair.server.base_url, headers=proxied, trust_env=False, timeout=120) as proxy:
        assert f"https://blog.example{post.url}" in proxy.get("/feed.xml").text
        assert proxy.get("/api/posts/").headers["location"] == "https://blog.example/api/posts"
        entered = proxy.post(link, data={"skip": "1"}, headers={"Origin": "https://blog.example"})
        assert "Secure" in entered.headers["set-cookie"]
    assert "https://blog.example" not in pair.server.get("/feed.xml").text
    until(lambda: any(line.get("client") == "203.0.113.9" for line in pair.server.lines()))
