"""The database restarts, the disk fills, the model hangs, and service returns by itself."""

import resource
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from tests.production.harness import answers, assert_log_matches_data, deployment, order, titles
from tests.support import postgres
from tests.support.parts import missing
from tests.support.server import until


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.kill
def test_postgres_restarts_under_load(tmp_path):
    acknowledged, refused, done = [], [], threading.Event()

    def load(server, kind, worker):
        for number in count():
            title = f"{kind}-{worker}-{number}"
            if kind == "chat":
                reply = server.chat(order("create_post", title=title, content="x"), title)
            else:
                reply = (
                    server.post("/api/posts", json={"title": title}) if kind == "rest" else server.get("/")
                )
            if not reply.is_success:
                refused.append(reply)
            elif kind == "rest" or (kind == "chat" and reply.json()["changes"]):
                acknowledged.append(title)
            if done.wait(0.02):
                return

    with (
        closing(postgres.Cluster(postgres.find_binaries() or missing("PostgreSQL"))) as cluster,
        deployment(tmp_path, cluster.url("postgres"), 2) as running,
        ThreadPoolExecutor(8) as pool,
    ):
        servers, message = running.servers, order("create_post", title="Across", content="x", gate="outage")
        across = pool.submit(servers[0].chat, message, "across")
        running.model.reached("outage")
        try:
            loads = [
                pool.submit(load, servers[n], kind, n) for n in (0, 1) for kind in ("chat", "rest", "page")
            ]
            until(lambda: len(acknowledged) >= 20)
            cluster.stop()  # as a crash does, with no goodbye
            try:
                running.model.open("outage")
                assert [server.get("/readyz").status_code for server in servers] == [503, 503]
                assert [server.get("/healthz").status_code for server in servers] == [200, 200]
                until(lambda: len(refused) >= 8)
            finally:
                cluster.start()
            enough = len(acknowledged) + 20
            until(lambda: len(acknowledged) >= enough)
        finally:
            done.set()
        for finished in loads:
            finished.result()
        assert {(reply.status_code, "retry-after" in reply.headers) for reply in refused} == {(503, True)}
        assert across.result().json()["reply"] == answers(running.blog, "across")[0]
        assert [server.get("/").status_code for server in servers] == [200, 200]
        stored = titles(running.blog)
        assert len(stored) == len(set(stored)) and set(stored) >= {*acknowledged, "Across"}
        assert_log_matches_data(running.blog)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_refuses_writes_serves_pages_and_recovers(serve, blog):
    """A cap on the size of the server's files stands in for the disk, which only root could mount."""
    server, post, acknowledged = serve(), blog.post("Before", status="published"), []
    _, most = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2_000_000, most))
    for number in range(50):
        reply = server.post("/api/posts", json={"title": f"Post {number}", "content": "tide " * 40_000})
        if not reply.is_success:
            break
        acknowledged.append(reply.json()["title"])
    assert reply.status_code == 503 and "disk" in reply.json()["detail"], reply.text
    bulk = server.post("/api/bulk/replace", json={"posts": {}, "find": "tide", "replace": "flood"})
    assert bulk.status_code == 503 and "disk" in bulk.json()["detail"], bulk.text
    upload = server.post("/api/images", files={"file": ("large.png", b"x" * 3_000_000)})
    assert upload.status_code == 507 and "disk" in upload.json()["detail"], upload.text
    assert [server.get(path).status_code for path in ("/", post.url, "/api/posts")] == [200] * 3
    assert titles(blog) == ["Before", *acknowledged] and acknowledged

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert server.chat(order("create_post", title="After", content="Room again.")).json()["changes"]
    assert_log_matches_data(blog)


def test_a_model_that_hangs_ends_its_turn_and_holds_up_nothing(serve, blog, gemini):
    server = serve(BLOGAGENT_MODEL_TIMEOUT="5")
    server.chat("The first call loads the client, which may itself be slow", "warming up")
    with ThreadPoolExecutor() as pool:
        hung = pool.submit(server.chat, order("create_post", title="Kept", content="x", gate="never"))
        gemini.reached("never")
        assert server.post("/api/posts", json={"title": "Meanwhile"}).status_code == 201
        assert server.get("/").status_code == 200
    answer = hung.result().json()
    assert "too long" in answer["error"] and [change["status"] for change in answer["changes"]] == ["applied"]
    assert server.chat("And now?").json()["reply"] == "Done."
    assert titles(blog) == ["Kept", "Meanwhile"]
