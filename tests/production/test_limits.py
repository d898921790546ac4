"""Each stated limit, from both sides, on a server whose memory is capped."""

import io
import resource
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import Image

from blogagent import db, limits
from blogagent.errors import Unavailable
from tests.production.harness import order
from tests.support.blog import Blog
from tests.support.gemini import call
from tests.support.server import command, until

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")]
CAP = 1024 * limits.MB


@pytest.fixture
def server(single):
    resource.prlimit(single.server.process.pid, resource.RLIMIT_DATA, (CAP, CAP))
    logged = len(single.server.lines())
    yield single.server
    assert single.server.get("/").status_code == 200
    assert [line for line in single.server.lines()[logged:] if line["level"] == "error"] == []


def refused(reply, status, naming):
    return reply.status_code == status and naming in reply.json()["detail"]


def upload(server, data):
    return server.post("/api/images", files={"file": ("picture", data)})


def encoded(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_a_message(server):
    assert server.chat("🌊" * limits.MESSAGE_CHARACTERS, "long").status_code == 200
    assert refused(server.chat("x" * (limits.MESSAGE_CHARACTERS + 1)), 422, "20,000")


@pytest.mark.parametrize("unit", ["The tide came in.\n\n", "[", "*a ", "|a", "潮"])
def test_a_post_is_stored_searched_shown_and_edited_at_its_limit(server, unit):
    content = (unit * (limits.POST_BYTES // len(unit.encode()))).strip()
    post = server.post("/api/posts", json={"title": "Long", "content": content, "status": "published"}).json()
    assert server.get(post["url"]).status_code == 200
    assert server.patch(f"/api/posts/{post['id']}", json={"content": content[::-1][:-9]}).status_code == 200
    change = server.get("/api/changes?limit=1").json()["items"][0]
    assert server.get(f"/api/changes/{change['id']}").status_code == 200
    assert refused(
        server.patch(f"/api/posts/{post['id']}", json={"content": content + "x" * 99}), 422, "1 MB"
    )
    server.delete(f"/api/posts/{post['id']}")


def test_a_json_body_whether_or_not_it_states_its_length(server):
    def post(content):
        return server.post("/api/posts", content=content, headers={"Content-Type": "application/json"})

    body = b'{"title": "Padded"}'.ljust(limits.JSON_BODY_BYTES)
    assert post(body).status_code == 201
    assert refused(post(body + b" "), 413, "4 MB") and refused(post(iter([body, b" "])), 413, "4 MB")
    assert post(b"[" * limits.JSON_BODY_BYTES).status_code in (400, 422)


def test_an_image_in_bytes(server):
    small = encoded(Image.new("RGB", (10, 10)), "JPEG")
    assert upload(server, small.ljust(limits.IMAGE_BYTES, b"\0")).status_code == 201
    assert refused(upload(server, small.ljust(limits.IMAGE_BYTES + 1, b"\0")), 413, "20 MB")


def test_an_image_in_pixels_even_several_at_once(server):
    side = int(limits.IMAGE_PIXELS**0.5)
    largest = encoded(Image.new("RGB", (side, side), "teal"), "PNG", compress_level=1)
    with ThreadPoolExecutor() as pool:
        assert all(reply.is_success for reply in pool.map(upload, [server] * 3, [largest] * 3))
    assert refused(upload(server, encoded(Image.new("1", (side + 1, side)), "PNG")), 413, "64 megapixels")


def test_an_animation(server):
    def animation(frames):
        pictures = [Image.new("L", (1000, 1000), number) for number in range(frames)]
        return encoded(pictures[0], "GIF", save_all=True, append_images=pictures[1:], comment=b"redraw me")

    most = limits.ANIMATION_PIXELS // 10**6
    assert upload(server, animation(most)).status_code == 201
    assert refused(upload(server, animation(most + 1)), 413, "250 megapixels")


def test_new_rows_in_a_turn(server, single):
    most = limits.NEW_ROWS_PER_TURN
    single.model.script.extend([call("create_mock_posts", count=most), call("create_mock_users", count=1)])
    first, second = server.chat("Fill the blog", "rows").json()["steps"]
    assert first["ok"] and not second["ok"] and "1,000" in second["result"]
    assert len(server.get(f"/api/posts?limit={limits.PAGE_SIZE}").json()["items"]) == limits.PAGE_SIZE
    assert refused(server.get(f"/api/posts?limit={limits.PAGE_SIZE + 1}"), 422, "200")


def test_model_calls_in_a_turn(server, single):
    single.model.script.extend([call("count_users")] * limits.MODEL_CALLS_PER_TURN)
    assert "after 7 steps" in server.chat("Go round in circles", "calls").json()["error"]


def test_notes(server):
    def note(text):
        return server.post("/api/notes", json={"text": text})

    assert refused(note("x" * (limits.NOTE_CHARACTERS + 1)), 422, "300")
    assert all(note(str(n).ljust(limits.NOTE_CHARACTERS, "x")).is_success for n in range(limits.NOTES))
    assert refused(note("One more"), 422, "20 notes")


def test_a_research_plan(server):
    def planned(question, queries):
        return server.chat(order("research", question=question, queries=queries), "plan").json()["steps"][0]

    longest, most = "q" * limits.RESEARCH_CHARACTERS, list("abcde"[: limits.RESEARCH_QUERIES])
    assert planned(longest, most)["waiting"]
    assert "300" in planned(longest + "q", most)["result"] and "4" in planned("q", [*most, "z"])["result"]


def test_an_import_is_refused_unread(server, single, tmp_path):
    with (tmp_path / "huge.xml").open("wb") as sparse:
        sparse.truncate(limits.IMPORT_BYTES + 1)
    with command(tmp_path, server.database, "import", "huge.xml", stderr=subprocess.PIPE) as importer:
        resource.prlimit(importer.pid, resource.RLIMIT_DATA, (CAP, CAP))
        assert "2,048 MB" in importer.stderr.read()
    with send_length(server, "/admin/import?name=huge.xml", limits.IMPORT_BYTES + limits.MB) as connection:
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")


def send_length(server, path, length):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=120)
    connection.sendall(
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()
    )
    return connection


def test_the_wait_for_the_write_lock(blog, settings, monkeypatch):
    monkeypatch.setattr(db, "LOCK_WAIT_SECONDS", 1)
    with closing(db.Database(settings.database_url)) as replica:
        with blog.db.write(), pytest.raises(Unavailable, match="more than 30 s"), replica.write():
            pass
        assert Blog(replica).post().id == 1


def test_a_write_past_the_number_that_may_wait_is_refused_at_once(settings, monkeypatch):
    monkeypatch.setattr(db, "WAITING_WRITES", 0)
    refused = pytest.raises(Unavailable, match="writes are waiting already")
    with closing(db.Database(settings.database_url)) as busy, busy.write(), refused, busy.write():
        pass


def test_pages_are_served_while_more_writes_wait_than_there_are_threads(client):
    database, waiting = client.app.state.db, []
    with_a_spare = database.while_waiting
    database.while_waiting = lambda: waiting.append(1) or with_a_spare()
    with ThreadPoolExecutor(50) as pool:
        with database.write():
            writes = [pool.submit(client.post, "/api/posts", json={"title": f"T{n}"}) for n in range(50)]
            until(lambda: len(waiting) >= 50, 25)
            assert [client.get(path).status_code for path in ("/readyz", "/", "/api/posts")] == [200] * 3
            assert not any(write.done() for write in writes)
        assert {write.result().status_code for write in writes} == {201}
