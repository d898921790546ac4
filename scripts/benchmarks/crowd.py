"""100 chats at once against one, a reader's wait meanwhile, and the server's memory.

The server is `blogagent serve` with the real Gemini client, which talks to a stand-in on loopback.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from blogagent import heap
from scripts.benchmarks.pages import fetch
from scripts.benchmarks.scale import fill, milliseconds, model
from tests.support import gemini
from tests.support.server import Server


def run(bench):
    size, database = bench.size(100, 5), bench.database()
    key, _ = fill(database, bench.size(1000, 50))
    with (
        gemini.GeminiServer(then=model) as stand_in,
        closing(Server(bench.folder, database, stand_in.environment(), headers=key)) as server,
        ThreadPoolExecutor(size) as pool,
        heap.uncollected(),  # a collection in this process would be timed as the server's wait
    ):
        server.ready().get("/")
        alone = min(milliseconds(server.chat, "count", "alone") for _ in range(bench.size(2, 1))) / 1000
        pages, began = [], time.perf_counter()
        chats = [pool.submit(milliseconds, server.chat, "count", f"crowd-{n}") for n in range(size)]
        while not all(chat.done() for chat in chats):
            pages.append(fetch(server.port, "/")[1])
            time.sleep(0.02)
        together, megabytes = time.perf_counter() - began, server.megabytes()
        for chat in chats:
            chat.result()
    figures = f"{together / alone:.2f} times one chat ({together:.1f} against {alone:.1f} s)"
    bench.row(f"{size} chats at once", figures, "at most 2", together <= 2 * alone)
    figures = f"{len(pages)} served, median {statistics.median(pages):.0f} ms, slowest {max(pages):.0f} ms"
    bench.row("home page meanwhile", figures, "under 250 ms", max(pages) < 250)
    bench.row("peak memory", f"{megabytes:.0f} MB", "under 250", megabytes < 250)
