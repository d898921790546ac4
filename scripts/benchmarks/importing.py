"""How long an import takes, how it grows with the file, and how pages are served meanwhile.

Run from the project's folder: python -m scripts.benchmarks.importing [EXPORT]
Without an export of your own, the first part imports 750 made-up Markdown posts.
"""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random

import httpx

WORDS = ["tide", "harbour", "ferry", "net", "market", "wall", "light", "catch", "rope", "gull", "mooring"]
ITEM = """<item><title>Post {n}</title><link>https://old.example/post-{n}/</link><guid>g{n}</guid>
<dc:creator>author{author}</dc:creator><category domain="post_tag">tag{tag}</category>
<content:encoded><![CDATA[{body}]]></content:encoded><wp:post_id>{n}</wp:post_id>
<wp:post_name>post-{n}</wp:post_name><wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
<wp:post_date_gmt>2020-03-01 12:00:00</wp:post_date_gmt></item>
"""


def paragraphs(random, count):
    return "\n\n".join(" ".join(random.choices(WORDS, k=80)) for _ in range(count))


def write_markdown(folder):
    random = Random(1)
    folder.mkdir()
    for n in range(750):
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


def start(database, *arguments):
    # The model is never asked. Naming a remote one keeps the server from loading the embedded one.
    settings = {"BLOGAGENT_DATABASE_URL": f"sqlite:///{database}", "BLOGAGENT_MODEL": "gemini:unused"}
    settings |= {"GOOGLE_API_KEY": "unused"}
    command = [sys.executable, "-m", "blogagent", *map(str, arguments)]
    env = os.environ | settings
    return subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def timed_import(database, export, meanwhile=lambda: None):
    """Seconds, seconds of processor time and peak megabytes of the whole command, start-up included."""
    began, process = time.perf_counter(), start(database, "import", export)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        meanwhile()
        time.sleep(0.05)
    _, process.returncode, usage = ended
    if process.returncode:
        sys.exit(f"Importing {export} failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


@contextmanager
def serving(database):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = start(database, "serve", "--port", port)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:

            def page():
                return client.get("/").raise_for_status().elapsed.total_seconds() * 1000

            while server.poll() is None:
                try:
                    page()
                    break
                except httpx.ConnectError:
                    time.sleep(0.2)
            yield page
    finally:
        server.terminate()
        server.wait()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = Path(sys.argv[1]) if sys.argv[1:] else write_markdown(folder / "posts")
        with serving(folder / "served.db") as page:
            idle, busy = [time.sleep(0.05) or page() for _ in range(40)], []
            seconds, cpu, megabytes = timed_import(folder / "served.db", export, lambda: busy.append(page()))
        print(f"{export.name}: {seconds:.1f} s ({cpu:.1f} s of processor), {megabytes:.0f} MB")
        before, during = statistics.median(idle), statistics.median(busy)
        print(f"home page: {before:.1f} ms before, {during:.1f} ms meanwhile", end=" ")
        print(f"({during / before:.1f} times), slowest of {len(busy)} {max(busy):.0f} ms")

        costs = {}
        for posts in (0, 5_000, 20_000):
            path = write_wxr(folder / f"{posts}.xml", posts)
            seconds, costs[posts], megabytes = timed_import(folder / f"{posts}.db", path)
            print(f"WXR of {posts:,} posts, {path.stat().st_size / 2**20:.0f} MB:", end=" ")
            print(f"{seconds:.1f} s ({costs[posts]:.1f} s of processor), {megabytes:.0f} MB")
        growth = (costs[20_000] - costs[0]) / (costs[5_000] - costs[0])
        print(f"4 times the posts take {growth:.1f} times the processor time, start-up aside")


if __name__ == "__main__":
    main()
