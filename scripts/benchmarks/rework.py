"""Excerpts for many posts, asked for in chat, from a stand-in for Gemini that takes a second over each."""

import json
import math
import time
from contextlib import closing

from blogagent.schemas.pace import HOSTED
from scripts.benchmarks.bench import opened
from tests.support import gemini
from tests.support.server import Server, until

FEW = 5


def run(bench):
    size, delay, database = bench.size(500, 16), bench.size(1, 0.05), bench.database()
    bench.timed(database, "seed", "--users", 5, "--posts", FEW + size, "--seed", 1)
    with opened(database) as blog:
        headers = blog.headers()

    def answer(body):
        return gemini.say("Done.") if "tools" in body else gemini.say("A fitting excerpt.", delay=delay)

    with (
        gemini.GeminiServer(then=answer) as model,
        closing(Server(bench.folder, database, model.environment(), headers=headers)) as server,
    ):
        server.ready()

        def excerpts(number):
            """Seconds from the yes to the preview, and the characters that the chat model read."""
            model.requests.clear()
            model.script.append(gemini.call("rework_posts", task="excerpt", limit=number))
            server.chat("Write the missing excerpts", str(number))
            began = time.perf_counter()
            server.chat("yes", str(number))
            until(lambda: len(model.requests) >= number, 600)  # looking here costs the server nothing
            job = until(lambda: next(j for j in newest() if j["kind"] == "rework_posts")["change_id"])
            seconds = time.perf_counter() - began
            [change] = server.chat("yes", str(number)).json()["changes"]
            assert (change["id"], change["status"], change["row_count"]) == (job, "applied", number), change
            asked = [request.body for request in model.requests if "tools" in request.body]
            return seconds, sum(len(json.dumps(body["contents"])) for body in asked)

        def newest():
            return server.get("/api/jobs").json()["items"]

        (_, less), (seconds, read) = excerpts(FEW), excerpts(size)
    ideal = math.ceil(size / HOSTED.at_once) * delay
    figures = f"{seconds:.1f} s, {seconds / ideal:.2f} times the ideal for {HOSTED.at_once} at once"
    bench.row(f"{size} excerpts", figures, "within 1.3 times", seconds <= 1.3 * ideal)
    bench.row(
        "the chat model read", f"{read / less:.2f} times that for {FEW}", "does not grow", read < 1.1 * less
    )
