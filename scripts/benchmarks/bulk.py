"""Seeding many posts, and one change to all of them: previewed in chat, applied and undone."""

import time
from contextlib import closing

from scripts.benchmarks.bench import opened
from tests.support import gemini
from tests.support.server import Server

CHANGES = {
    "retag": gemini.call("tag_posts", add=["archive"]),
    "reword": gemini.call("replace_text", find="the", replace="thy"),
}


def run(bench):
    size, database = bench.size(10_000, 100), bench.database()
    seconds, _, megabytes = bench.timed(database, "seed", "--users", 50, "--posts", size, "--seed", 1)
    bench.row(f"seed {size:,} posts", f"{seconds:.1f} s, {megabytes:.0f} MB", "about 10 s", seconds < 12)
    with opened(database) as blog:
        headers = blog.headers()
    with (
        gemini.GeminiServer(then=gemini.say("Here is the preview.")) as model,
        closing(Server(bench.folder, database, model.environment(), headers=headers)) as server,
    ):
        server.ready().chat("Hello")
        for name, call in CHANGES.items():
            model.script.append(call)
            marks = [time.perf_counter()]
            [change] = server.chat(name).json()["changes"]
            for verb in ("approve", "undo"):
                marks.append(time.perf_counter())
                server.post(f"/api/changes/{change['id']}/{verb}").raise_for_status()
            took = [b - a for a, b in zip(marks, [*marks[1:], time.perf_counter()], strict=True)]
            figures = "previewed in {:.1f} s, applied in {:.1f} s, undone in {:.1f} s".format(*took)
            bench.row(f"{name}, {change['row_count']:,} rows", figures, "under 10 s each", max(took) < 10)
        bench.row("peak memory", f"{server.megabytes():.0f} MB", "under 500", server.megabytes() < 500)
