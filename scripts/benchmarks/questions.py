"""Questions about a real blog: how often the right post is in the first five, and how long it all takes."""

import math
import os
import statistics
import time
from collections import Counter, defaultdict
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import yaml
from fastapi.testclient import TestClient
from sqlalchemy import func, select

from blogagent.encoders.search import DIMENSIONS
from blogagent.models import PassageVectors, Post
from blogagent.services.posts.passages import nearest
from blogagent.services.posts.passages.attached import attached
from blogagent.services.posts.passages.splitting import split
from blogagent.services.posts.search import stems
from blogagent.web.app import create_app
from scripts.benchmarks.bench import settings_for
from tests.support.blog import Blog

HERE = Path(__file__).parent
SAMPLE = HERE.parents[2] / "shared/samples/markdown/rust-toml"


class Bm25:
    """The baseline: a post is as good as its best passage, with the title, and with stems."""

    def __init__(self, posts):
        passages = [
            (p.id, stems(f"{p.title}\n{each.text}", "en")) for p in posts for each in split(p.content)
        ]
        self.posts = [post_id for post_id, _ in passages]
        usual = statistics.mean(len(words) for _, words in passages)
        self.weights = defaultdict(dict)
        for number, (_, words) in enumerate(passages):
            for word, times in Counter(words).items():
                self.weights[word][number] = 2.2 * times / (times + 1.2 * (0.25 + 0.75 * len(words) / usual))

    def first_five(self, question):
        scores = Counter()
        for word in set(stems(question, "en")):
            holding = self.weights[word]
            rarity = math.log(1 + (len(self.posts) - len(holding) + 0.5) / (len(holding) + 0.5))
            scores.update({number: rarity * weight for number, weight in holding.items()})
        return list(dict.fromkeys(self.posts[number] for number, _ in scores.most_common()))[:5]


def run(bench):
    if find_spec("faiss"):
        scan_or_index(bench)
    export = bench.export or SAMPLE
    if bench.quick or not (bench.indexed or export.exists()):
        print("  The questions are skipped: they need the encoder and the Rust blog, as `--export`.")
        return
    database = f"sqlite:///{bench.indexed}" if bench.indexed else bench.database()
    if is_first := not (bench.indexed and bench.indexed.exists()):
        bench.timed(database, "import", export)
    with TestClient(create_app(settings_for(database, by_meaning=True))) as client:
        blog = Blog(client.app.state.db)
        client.headers.update(blog.headers())
        index(bench, blog, client, is_first)
        with blog.db.read() as session:
            posts = session.execute(select(Post.id, Post.title, Post.content)).all()
        baseline, titles = Bm25(posts), {post.id: post.title for post in posts}
        for path in bench.questions or sorted(HERE.glob("questions-*.yaml")):
            print(f"  {path.name}")
            ask(bench, client, yaml.safe_load(path.read_text()), baseline, titles)


def index(bench, blog, client, is_first):
    blog.read(attached).encoder.load()  # a download is not part of it
    began, used, pages = time.perf_counter(), time.process_time(), []
    while not all(job["finished_at"] for job in client.get("/api/jobs").json()["items"]):
        pages.append(client.get(f"/search?q=rust{len(pages)}").elapsed.total_seconds() * 1000)
        time.sleep(1)
    seconds, used = time.perf_counter() - began, time.process_time() - used
    if note := client.get("/api/search?q=rust").json()["note"]:
        raise SystemExit(note)
    if pages:
        size = blog.read(
            lambda session: session.scalar(select(func.sum(func.length(PassageVectors.vectors))))
        )
        figures = f"{seconds:.0f} s ({used:.0f} s of processor), {size // DIMENSIONS // 2:,} passages"
        bench.row(
            "indexing" if is_first else "catching up", figures, is_first and "under 300 s", seconds < 300
        )
        bench.row("an uncached page meanwhile", f"median {statistics.median(pages):.0f} ms")


def ask(bench, client, questions, baseline, titles):
    """A question with no titles is one that the blog does not answer."""
    results, seconds, used = defaultdict(list), [], time.process_time()
    for question in questions:
        response = client.get(
            "/api/search", params={"q": question["question"], "limit": 5}
        ).raise_for_status()
        seconds.append(response.elapsed.total_seconds())
        results[question["kind"]].append((question, response.json()))
    used = (time.process_time() - used) / len(questions)
    answerable = [pair for pairs in results.values() for pair in pairs if pair[0].get("titles")]
    for kind, pairs in {**results, **({"all": answerable} if answerable else {})}.items():
        fits = Counter(found["fit"] for _, found in pairs)
        said = ", ".join(f"{fits[fit]} {fit}" for fit in ("clear", "loose", "none"))
        if not pairs[0][0].get("titles"):
            bench.row(f"  {kind}", f"of {len(pairs)}: {said}")
            continue
        ours = sum(any(item["title"] in q["titles"] for item in found["items"]) for q, found in pairs)
        plain = sum(
            any(titles[i] in q["titles"] for i in baseline.first_five(q["question"])) for q, _ in pairs
        )
        figures = f"{ours} of {len(pairs)} ({ours / len(pairs):.0%}), BM25 {plain}; {said}"
        bench.row(f"  {kind}", figures, "85%" if kind == "all" else None, ours >= 0.85 * len(pairs))
    median, slowest = statistics.median(seconds) * 1000, max(seconds) * 1000
    figures = f"median {median:.0f} ms, slowest {slowest:.0f} ms ({used * 1000:.0f} ms of processor each)"
    bench.row(f"  a question, at load {os.getloadavg()[0]:.1f}", figures, "under 300 ms", slowest < 300)


def scan_or_index(bench):
    """On random vectors, which cost what real ones do."""
    random = np.random.default_rng(1)
    some = random.standard_normal((1_000, DIMENSIONS), np.float32)
    for passages in bench.size((10_000, 50_000, 200_000, 1_000_000), (2_000,)):
        figures = []
        for store, size in ((nearest.Scan(), DIMENSIONS * 4), (nearest.Quantized(some), DIMENSIONS // 2)):
            store.add((some, np.arange(start, start + len(some))) for start in range(0, passages, len(some)))
            began = time.process_time()
            for vector in some[:5]:
                store.search(vector, 400, np.arange(100))
            each = (time.process_time() - began) / 5 * 1000
            figures.append(f"{each:.0f} ms and {passages * (size + 8) / 2**20:,.0f} MB")
        bench.row(f"{passages:,} passages", "scan {}, index {}".format(*figures))
