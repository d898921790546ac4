from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.production.harness import answers, order, send, titles
from tests.support.server import until

pytestmark = pytest.mark.kill


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.parametrize("workers", [1, 2])
def test_running_turns_finish_before_the_server_stops(serve, blog, gemini, workers):
    server = serve("--workers", workers, "--grace", 120)
    until(lambda: server.log.read_text().count("startup complete") == workers)
    left = {"message": order(gate="left"), "conversation": "left"}
    with send(server, "/api/chat", left, Accept="text/event-stream", Idempotency_Key="left"):
        gemini.reached("left")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(server.chat, order("create_post", title="Late", content="x", gate="waiting"))
        gemini.reached("waiting")
        server.process.terminate()
        until(lambda: server.log.read_text().count("Shutting down") == workers)
        gemini.open("waiting")
    assert waiting.result().json()["reply"].endswith("Done.")
    until(lambda: "Waiting for background tasks" in server.log.read_text())
    gemini.open("left")
    server.process.wait(90)
    assert answers(blog, "left") == ["Done."]
    assert {line["level"] for line in server.lines()} == {"info"}


def test_a_turn_that_outlasts_the_grace_is_stopped_with_its_answer_stored(serve, blog, gemini):
    server = serve("--grace", 1)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(server.chat, order("create_post", title="Kept", content="x", gate="never"))
        gemini.reached("never")
        server.process.terminate()
    assert slow.result().status_code == 503 and "stopping" in slow.result().json()["detail"]
    server.process.wait(90)
    [answer] = answers(blog, "default")
    assert "Kept" in answer and "Stopped before the end" in answer and titles(blog) == ["Kept"]
