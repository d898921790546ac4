"""`kill -9`, on both databases. Nothing acknowledged is lost, and nothing is doubled or half applied."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import httpx
import pytest
from sqlalchemy import text

from blogagent.services import changes
from blogagent.services.upkeep import mock
from scripts.benchmarks.importing import write_wxr
from tests.production.harness import assert_log_matches_data, expire_leases, order, send, titles
from tests.support.server import command, until

pytestmark = pytest.mark.kill


def half_written(blog):
    """A test for whether a large write has put rows on their way to disk, but not yet committed them."""
    if blog.db.is_sqlite:
        with blog.db.engine.connect() as connection:
            assert not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        return lambda: Path(f"{blog.db}-wal").stat().st_size > 0
    writers = text(
        "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database "
        "WHERE datname = current_database() AND relation = 'posts'::regclass AND mode = 'RowExclusiveLock'"
    )
    return lambda: blog.read(lambda session: session.scalar(writers))


def test_a_kill_in_the_middle_of_turns_loses_and_doubles_nothing(serve, blog, gemini):
    server, acknowledged, unanswered = serve(), [], {}

    def write_until_killed(worker):
        with suppress(httpx.TransportError):
            for number in count():
                unanswered[worker] = title = f"{worker}-{number}"
                assert server.chat(order("create_post", title=title, content="x"), worker, title).json()[
                    "changes"
                ]
                acknowledged.append(title)

    written = order("create_post", title="Written", content="x", gate="after its write")
    with ThreadPoolExecutor() as pool, ExitStack() as stack:
        stack.callback(server.kill)
        for name, message in {"written": written, "idle": order(gate="before any")}.items():
            stack.enter_context(
                send(server, "/api/chat", {"message": message, "conversation": name}, Idempotency_Key=name)
            )
        gemini.reached("after its write"), gemini.reached("before any")
        writers = [pool.submit(write_until_killed, worker) for worker in "abcd"]
        until(lambda: len(acknowledged) >= 12)
        server.kill()
    assert [writer.result() for writer in writers] and set(acknowledged) <= set(titles(blog))

    server.start().ready(), gemini.open("before any")
    if blog.db.is_sqlite:
        expire_leases(blog)  # on PostgreSQL the test waits for them, to show that nobody has to step in
    again = server.chat(written, "written", "written").json()
    assert "The server stopped" in again["error"] and "Written" in again["changes"][0]["summary"]
    assert server.chat(order(gate="before any"), "idle", "idle").json()["reply"] == "Done."
    for worker, title in unanswered.items():
        assert server.chat(order("create_post", title=title, content="x"), worker, title).json()["changes"]
    assert sorted(titles(blog)) == sorted({*acknowledged, *unanswered.values(), "Written"})
    assert server.chat("Still there?", "written").json()["reply"] == "Done."
    assert_log_matches_data(blog)


def test_a_kill_in_the_middle_of_an_approval_applies_none_or_all(serve, blog):
    blog.write(mock.create_mock_posts, blog.owner, 1500, seed=1)
    change, before = blog.tool("replace_text", find="the", replace="thy").change, blog.data()
    server, under_way = serve(), half_written(blog)
    with send(server, f"/api/changes/{change.id}/approve", {}):
        until(under_way)
        server.kill()
    server.start().ready()
    # On a starved machine the commit can beat the kill, and then all of it must be there.
    waiting = blog.read(changes.get_change, blog.owner, change.id).status == "pending"
    assert (blog.data() == before) == waiting
    assert server.post(f"/api/changes/{change.id}/approve").status_code == (200 if waiting else 409)
    assert sum(row != before[key] for key, row in blog.data().items()) == change.row_count
    assert_log_matches_data(blog)


def test_a_kill_in_the_middle_of_an_import_leaves_nothing_and_it_can_be_run_again(blog, settings, tmp_path):
    export, before, under_way = write_wxr(tmp_path / "blog.xml", 1500), blog.data(), half_written(blog)

    def start():
        return command(tmp_path, settings.database_url, "import", export, stdout=subprocess.DEVNULL)

    with start() as importer:
        until(under_way)
        importer.kill()
    assert blog.data() == before or len(titles(blog)) == 1500
    assert start().wait() == 0
    assert sorted(titles(blog)) == sorted(f"Post {number}" for number in range(1500))
    assert_log_matches_data(blog)
