"""How fast public pages are served, as a share of the rate of a bare FastAPI route with the same bytes.

Run from the project's folder: python -m scripts.benchmarks.pages [EXPORT] [--posts N] [--database URL]
"""

import argparse
import multiprocessing
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import httptools
import uvicorn
from fastapi import FastAPI, Response

from blogagent.models import OWNER_ID
from blogagent.services import mock, public
from blogagent.services.access import actor_for
from blogagent.services.changes import change
from blogagent.services.startup import open_blog
from blogagent.settings import Settings
from blogagent.transfer.importer import import_path
from blogagent.web.app import create_app

CONNECTIONS = 8
ROUNDS = 5


@dataclass
class Result:
    size: int
    first_ms: float  # when the page is not in the cache
    rate: float
    bare_rate: float
    ratio: float  # the median of the rounds' ratios


class Connection:
    """A client that costs far less than the servers do, so that it is they that are measured."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.parser = httptools.HttpResponseParser(self)

    def ask(self, path):
        self.parts, self.done = [], False
        self.socket.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())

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


def run_server(listener, make_app, argument):
    uvicorn.Server(uvicorn.Config(make_app(argument), log_level="error")).run([listener])


@contextmanager
def serving(make_app, argument):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, spawn = listener.getsockname()[1], multiprocessing.get_context("spawn")
        server = spawn.Process(target=run_server, args=(listener, make_app, argument))
        server.start()
    try:
        yield port
    finally:
        server.terminate()
        server.join()


def fill(settings, export, posts):
    """The paths to measure, by name."""
    with closing(open_blog(settings)) as db:
        with db.read() as session:
            owner = actor_for(session, OWNER_ID, "command")
        if export:
            import_path(db, owner, export)
        else:
            with change(db, owner) as write:
                mock.create_mock_users(write.session, owner, 20, seed=1)
                mock.create_mock_posts(write.session, owner, posts, backlog=True, seed=1)
        with db.read() as session:
            listing = public.latest(session, 1)
    typical = sorted(listing.posts, key=lambda post: len(post.content))[len(listing.posts) // 2]
    return {"post": typical.url, "home": "/", "feed": "/feed.xml", "last page": f"/page/{listing.last}"}


def measure(export=None, *, posts=750, database=None, seconds=0.5):
    """A `Result` for each page. `database` must be an empty one, and is left filled."""
    with tempfile.TemporaryDirectory() as folder:
        url = database or f"sqlite:///{folder}/blog.db"
        # The model is never asked. Naming a remote one keeps the server from loading the embedded one.
        settings = Settings(_env_file=None, database_url=url, model="gemini:unused", google_api_key="unused")
        paths = fill(settings, export, posts)
        with serving(create_app, settings) as ours:
            fetch(ours, "/search")  # waits for the start, and compiles the templates that pages share
            first = {path: fetch(ours, path) for path in paths.values()}
            with serving(bare_app, {path: body for path, (body, _) in first.items()}) as bare:
                fetch(bare, "/")
                return {
                    name: compare(ours, bare, path, *first[path], seconds) for name, path in paths.items()
                }


def compare(ours, bare, path, body, first_ms, seconds):
    """The two take turns, so that other work on the machine slows both alike."""
    rounds = [(rate(ours, path, seconds), rate(bare, path, seconds)) for _ in range(ROUNDS)]
    rates = map(statistics.median, zip(*rounds, strict=True))
    return Result(len(body), first_ms, *rates, statistics.median(a / b for a, b in rounds))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", nargs="?", help="a folder or file to import, instead of seeding")
    parser.add_argument("--posts", type=int, default=750, help="how many posts to seed")
    parser.add_argument("--database", help="an empty database to fill, instead of a temporary SQLite file")
    for name, result in measure(**vars(parser.parse_args())).items():
        print(
            f"{name}: {result.ratio:.2f} of bare ({result.rate:,.0f}/s against {result.bare_rate:,.0f}/s), "
            f"{result.size / 1024:,.0f} KB, {result.first_ms:,.0f} ms uncached"
        )


if __name__ == "__main__":
    main()
