"""How long an import takes, how it grows with the file, and how pages are served meanwhile."""

import statistics
import time
from contextlib import closing
from random import Random

from scripts.benchmarks.bench import NO_MODEL, opened
from tests.support.server import Server

WORDS = ["tide", "harbour", "ferry", "net", "market", "wall", "light", "catch", "rope", "gull", "mooring"]
ITEM = """<item><title>Post {n}</title><link>https://old.example/post-{n}/</link><guid>g{n}</guid>
<dc:creator>author{author}</dc:creator><category domain="post_tag">tag{tag}</category>
<content:encoded><![CDATA[{body}]]></content:encoded><wp:post_id>{n}</wp:post_id>
<wp:post_name>post-{n}</wp:post_name><wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
<wp:post_date_gmt>2020-03-01 12:00:00</wp:post_date_gmt></item>
"""


def paragraphs(random, count):
    return "\n\n".join(" ".join(random.choices(WORDS, k=80)) for _ in range(count))


def write_markdown(folder, posts):
    random = Random(1)
    folder.mkdir()
    for n in range(posts):
        text = f"---\ntitle: Post {n}\nauthor: Author {n % 100}\n---\n{paragraphs(random, 20)}"
        (folder / f"2020-03-01-post-{n}.md").write_text(text)
    return folder


def write_wxr(path, posts):
    random = Random(1)
    with path.open("w") as file:
        file.write("<rss><channel><wp:wxr_version>1.2</wp:wxr_version>")
        for n in range(posts):
            link = f'<a href="https://old.example/post-{n // 2}/">Earlier</a>'
            body = f"<h2>Notes</h2>{paragraphs(random, 6)}\n\n<em>See</em> {link}"
            file.write(ITEM.format(n=n, author=n % 50, tag=n % 200, body=body))
        file.write("</channel></rss>")
    return path


def run(bench):
    export = bench.export or write_markdown(bench.folder / "posts", bench.size(750, 20))
    database = bench.database()
    with closing(Server(bench.folder, database, NO_MODEL)) as server:

        def page():
            return server.get("/").raise_for_status().elapsed.total_seconds() * 1000

        server.ready()
        idle, busy = [time.sleep(0.05) or page() for _ in range(bench.size(40, 3))], []
        seconds, _, megabytes = bench.timed(database, "import", export, meanwhile=lambda: busy.append(page()))
    bench.row(f"import {export.name}", f"{seconds:.1f} s, {megabytes:.0f} MB")
    before, during = statistics.median(idle), statistics.median(busy)
    figures = (
        f"{during / before:.1f} times ({during:.1f} against {before:.1f} ms), slowest {max(busy):.0f} ms"
    )
    bench.row("home page meanwhile", figures)

    costs, few = {}, bench.size(5_000, 50)
    for posts in (0, few, 4 * few):
        path = write_wxr(bench.folder / f"{posts}.xml", posts)
        with opened(database := bench.database()):
            seconds, costs[posts], megabytes = bench.timed(database, "import", path)
        name = f"WXR of {posts:,} posts, {path.stat().st_size / 2**20:.0f} MB"
        bench.row(name, f"{seconds:.1f} s, {megabytes:.0f} MB")
    growth = (costs[4 * few] - costs[0]) / (costs[few] - costs[0])
    bench.row("4 times the posts", f"{growth:.1f} times the processor time, start-up aside")
