"""How fast public pages are served, as a share of the rate of a bare FastAPI route with the same bytes."""

import itertools
import socket
import statistics
import time
from contextlib import ExitStack, closing

import httptools
from fastapi import FastAPI, Response
from sqlalchemy import text

from blogagent.schemas.selection import Selection
from blogagent.schemas.site import SiteUpdate
from blogagent.services.changes import work_off
from blogagent.services.posts import renderings
from blogagent.services.readers.views.figures import count_views
from blogagent.services.site import public
from blogagent.services.site.settings import update_site
from blogagent.services.upkeep import mock
from blogagent.transfer.importer import import_path
from blogagent.web.app import create_app
from blogagent.web.site.counting import BATCH_SECONDS
from scripts.benchmarks.bench import opened, serving, settings_for

CONNECTIONS = 8
ROUNDS = 5
READER = (
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0\r\n"
    "Host: localhost\r\nAccept-Encoding: gzip, br\r\nSec-Fetch-Dest: document\r\nReferer: https://news.example/item?id={}\r\n"
)
_numbers = itertools.count()  # so that no referrer repeats, and none is remembered


class Connection:
    """A client that costs far less than the servers do, so that it is they that are measured."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.parser = httptools.HttpResponseParser(self)

    def ask(self, path):
        self.parts, self.done = [], False
        self.socket.sendall(f"GET {path} HTTP/1.1\r\n{READER.format(next(_numbers))}\r\n".encode())

    def answer(self):
        while not self.done:
            if not (data := self.socket.recv(1 << 20)):
                raise SystemExit("The server closed the connection.")
            self.parser.feed_data(data)
        if self.parser.get_status_code() != 200:
            raise SystemExit(f"The server answered {self.parser.get_status_code()}.")
        return b"".join(self.parts)

    def on_body(self, part):
        self.parts.append(part)

    def on_message_complete(self):
        self.done = True

    def close(self):
        self.socket.close()


def fetch(port, path):
    with closing(Connection(port)) as connection:
        began = time.perf_counter()
        connection.ask(path)
        return connection.answer(), (time.perf_counter() - began) * 1000


def rate(port, path, seconds):
    with ExitStack() as stack:
        connections = [stack.enter_context(closing(Connection(port))) for _ in range(CONNECTIONS)]
        began, count = time.perf_counter(), 0
        while time.perf_counter() - began < seconds:
            for connection in connections:
                connection.ask(path)
            count += len([connection.answer() for connection in connections])
        return count / (time.perf_counter() - began)


def bare_app(bodies):
    def route(body):
        async def endpoint():
            return Response(body, media_type="text/html")

        return endpoint

    app = FastAPI(openapi_url=None)
    for path, body in bodies.items():
        app.get(path)(route(body))
    return app


def fill(bench, database):
    """The paths whose rate is measured, by name, and those of all posts."""
    with opened(database) as blog:
        if bench.export:
            import_path(blog.db, blog.owner, bench.export)
        else:
            blog.write(mock.create_mock_users, blog.owner, 20, seed=1)
            blog.write(mock.create_mock_posts, blog.owner, bench.size(750, 50), backlog=True, seed=1)
        work_off(blog.db, renderings.next_slice)  # as `blogagent import` does
        if bench.cluster:
            blog.commit(
                lambda session: session.execute(text("ANALYZE"))
            )  # as PostgreSQL does within a minute
        posts = blog.read(public.latest, 1, size=1000).posts
    typical = sorted(posts, key=lambda post: len(post.content))[len(posts) // 2]
    return {"post": typical.url, "home": "/", "feed": "/feed.xml"}, [post.url for post in posts]


def latency(port, paths):
    """The mean, in milliseconds, of one request at a time."""
    with closing(Connection(port)) as connection:
        began = time.perf_counter()
        for path in paths:
            connection.ask(path)
            connection.answer()
        return (time.perf_counter() - began) * 1000 / len(paths)


def first_visits(bench, database, port, posts):
    """The server has just started. The changes come from this process, as from another replica."""
    first, cached = latency(port, posts), statistics.median(latency(port, posts) for _ in range(ROUNDS))
    figures = f"{first / cached:.1f} times a cached one ({first:.2f} against {cached:.2f} ms)"
    bench.row("first visit to a post", figures, "at most 8", first <= 8 * cached)
    with opened(database) as blog:
        other, rounds = blog.post("Another", status="published"), []
        for number in range(ROUNDS):
            latency(port, posts)
            before = latency(port, posts)
            blog.edit(other, content=f"Edit {number}"), blog.post("Draft")
            rounds.append(latency(port, posts) / before)
    ratio = statistics.median(rounds)
    bench.row(
        "posts after an edit to another", f"{ratio:.2f} times as long as cached", "about 1", ratio < 1.1
    )


def counting(bench, database, port, path, seconds):
    """One server, with the setting on and off by turns. Each turn is long enough to hold a batch's write."""
    seconds, rounds = bench.size(BATCH_SECONDS, seconds), []
    with opened(database) as blog:
        for _ in range(bench.size(ROUNDS * 2, 1)):
            rates = []
            for is_on in (False, True):
                blog.write(update_site, blog.owner, SiteUpdate(count_views=is_on))
                fetch(port, path)
                rates.append(rate(port, path, seconds))
            rounds.append(rates)
        views = blog.read(count_views, blog.owner, Selection()).total
    off, on = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(b / a for a, b in rounds)
    figures = f"{ratio:.2f} of uncounted ({on:,.0f} against {off:,.0f} a second), {views:,} views stored"
    bench.row("post, counting views", figures, "at least 0.90", ratio >= 0.9)


def run(bench):
    database, seconds = bench.database(), bench.size(0.5, 0.02)
    paths, posts = fill(bench, database)
    with serving(create_app, settings_for(database)) as ours:
        fetch(ours, "/search")  # waits for the start, and compiles the templates that pages share
        first_visits(bench, database, ours, posts)
        bodies = {path: fetch(ours, path)[0] for path in paths.values()}
        with serving(bare_app, bodies) as bare:
            fetch(bare, "/")
            for name, path in paths.items():
                # The two take turns, so that other work on the machine slows both alike.
                rounds = [(rate(ours, path, seconds), rate(bare, path, seconds)) for _ in range(ROUNDS)]
                served, plain = map(statistics.median, zip(*rounds, strict=True))
                ratio, least = statistics.median(a / b for a, b in rounds), 0.6 if bench.cluster else 0.7
                figures = f"{ratio:.2f} of bare ({served:,.0f} against {plain:,.0f} a second), "
                figures += f"{len(bodies[path]) / 1024:,.0f} KB compressed"
                bench.row(name, figures, f"at least {least}", ratio >= least)
        counting(bench, database, ours, paths["post"], seconds)
