"""How long a save waits behind a large change, and a page behind many saves."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from sqlalchemy import select

from blogagent.models import Change
from scripts.benchmarks.bench import NO_MODEL, opened
from scripts.benchmarks.importing import write_wxr
from tests.support import gemini
from tests.support.server import Server

CHANGES = {
    "retag": gemini.call("tag_posts", add=["archive"]),
    "reword": gemini.call("replace_text", find="Notes", replace="Jottings"),
}


@contextmanager
def saving(bench, server, name, post_id):
    """Retitles a post, which each bulk change touches too, five times a second."""
    waits, done = [0], threading.Event()

    def save():
        while not done.wait(0.2):
            answer = server.patch(f"/api/posts/{post_id}", json={"title": f"Mine {time.time()}"})
            waits.append(answer.elapsed.total_seconds() if answer.is_success else float("inf"))

    (thread := threading.Thread(target=save)).start()
    began = time.perf_counter()
    try:
        yield
    finally:
        done.set()
        thread.join()
    took = time.perf_counter() - began
    figures = f"took {took:.0f} s; the slowest of {len(waits) - 1} saves {max(waits):.2f} s"
    bench.row(name, figures, "under 2 s", max(waits) < 2)


def run(bench):
    size, database = bench.size(20_000, 320), bench.database()
    export = write_wxr(bench.folder / "blog.xml", size)
    with (
        opened(database) as blog,
        gemini.GeminiServer(then=gemini.say("Here is the preview.")) as model,
        closing(Server(bench.folder, database, model.environment(), headers=blog.headers())) as server,
    ):
        mine = blog.post("Mine", content="Notes").id
        server.timeout = 600
        server.ready().chat("Hello")
        with saving(bench, server, f"import {size:,} posts, {export.stat().st_size / 2**20:.0f} MB", mine):
            bench.timed(database, "import", export)
        imported = blog.read(lambda s: s.scalar(select(Change.id).where(Change.row_count >= size)))
        for name, call in CHANGES.items():
            model.script.append(call)
            with saving(bench, server, f"preview a {name}", mine):
                [change] = server.chat(name).json()["changes"]
            for verb in ("approve", "undo"):
                with saving(bench, server, f"{verb} it", mine):
                    server.post(f"/api/changes/{change['id']}/{verb}").raise_for_status()
        with saving(bench, server, "undo the import", mine):
            server.post(f"/api/changes/{imported}/undo").raise_for_status()
    _behind_writers(bench)


def _behind_writers(bench):
    with (
        opened(database := bench.database()) as blog,
        closing(Server(bench.folder, database, NO_MODEL, headers=blog.headers())) as server,
        ThreadPoolExecutor(50) as pool,
    ):

        def slowest():
            paths = ["/readyz", "/api/posts", *(f"/search?q={time.time()}{n}" for n in range(5))]
            return max(server.get(path).raise_for_status().elapsed.total_seconds() for path in paths)

        server.ready(), slowest()
        idle = slowest()
        with blog.db.write():
            writes = [pool.submit(server.post, "/api/posts", json={"title": f"T{n}"}) for n in range(50)]
            time.sleep(bench.size(3, 1))
            busy = slowest()
        assert all(write.result().is_success for write in writes)
    bench.row("pages behind 50 waiting writers", f"{busy / idle:.1f} times ({busy * 1000:.0f} ms at most)")
