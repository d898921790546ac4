"""A model that a test steers through its messages, and checks that hold after any fault."""

import json
import socket
import threading
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select, text, update

from blogagent import clock
from blogagent.models import Change, Message, Post, Turn
from blogagent.services.changes import catch_up
from blogagent.services.changes.delta import same, stored_deltas
from blogagent.services.startup import open_blog
from blogagent.settings import Settings
from tests.support.blog import Blog
from tests.support.gemini import GeminiServer, call, say
from tests.support.server import Server, until


def order(tool=None, /, gate=None, **arguments):
    """A message on which the model calls the tool, waits at the gate until it is opened, and says "Done."."""
    return json.dumps({"tool": tool, "arguments": arguments, "gate": gate})


class Model(GeminiServer):
    def __init__(self):
        super().__init__(then=self._obey)
        self._lock = threading.Lock()
        self._gates, self._reached = defaultdict(threading.Event), set()

    def reached(self, gate):
        until(lambda: gate in self._reached)

    def open(self, gate):
        self._gate(gate).set()

    def __exit__(self, *details):
        for gate in list(self._gates):
            self.open(gate)
        super().__exit__(*details)

    def _gate(self, name):
        with self._lock:
            return self._gates[name]

    def _obey(self, body):
        said = [p["text"] for c in body["contents"] if c["role"] == "user" for p in c["parts"] if "text" in p]
        wanted = json.loads(said[-1] if said[-1].startswith("{") else order())
        if wanted["tool"] and "text" in body["contents"][-1]["parts"][-1]:
            return call(wanted["tool"], **wanted["arguments"])
        if wanted["gate"]:
            self._reached.add(wanted["gate"])
            self._gate(wanted["gate"]).wait(300)
        return say("Done.")


@dataclass
class Deployment:
    blog: Blog
    model: Model
    servers: list

    @property
    def server(self):
        return self.servers[0]


@contextmanager
def deployment(folder, database, replicas=1, **environment):
    """The replicas start together on an empty database, so they race to migrate it."""
    with Model() as model, ExitStack() as stack:
        environment = model.environment() | environment
        servers = [
            stack.enter_context(closing(Server(folder, database, environment))) for _ in range(replicas)
        ]
        for server in servers:
            server.ready()
        blog = Blog(stack.enter_context(closing(open_blog(Settings(_env_file=None, database_url=database)))))
        for server in servers:
            server.headers.update(blog.headers())
        yield Deployment(blog, model, servers)


def send(server, path, body, **headers):
    """Send a request without reading its answer. Closing the socket that this gives is hanging up."""
    payload = json.dumps(body)
    sent = {name.replace("_", "-"): value for name, value in headers.items() if value}
    sent |= {"Host": "localhost", "Authorization": server.headers["Authorization"]}
    sent |= {"Content-Type": "application/json", "Content-Length": len(payload)}
    head = "".join(f"{name}: {value}\r\n" for name, value in sent.items())
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=120)
    connection.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n{payload}".encode())
    return connection


def answers(blog, conversation):
    with blog.db.read() as session:
        query = select(Message.content).filter_by(conversation=conversation, role="assistant")
        return session.scalars(query.order_by(Message.id)).all()


def titles(blog):
    with blog.db.read() as session:
        return session.scalars(select(Post.title).order_by(Post.id)).all()


def expire_leases(blog):
    """As waiting for a quarter of a minute would."""
    with blog.db.write() as session:
        running = update(Turn).where(Turn.lease_until.is_not(None))
        session.execute(running.values(lease_until=clock.now() - timedelta(seconds=1)))


def assert_log_matches_data(blog):
    """Replaying every applied change from nothing gives today's rows, and each post is indexed once."""
    catch_up(blog.db)
    replayed = {}
    with blog.db.read() as session:
        applied = select(Change.id).where(Change.sequence.is_not(None)).order_by(Change.sequence)
        for change_id in session.scalars(applied).all():
            for delta in stored_deltas(session, change_id):
                row = replayed.pop((delta.table, delta.id), {})
                if delta.after is not None:
                    replayed[delta.table, delta.id] = row | delta.after
        indexed = sorted(session.scalars(text("SELECT rowid FROM post_search")))
    data = blog.data()
    assert data.keys() == replayed.keys()
    assert [
        (key, name) for key, row in data.items() for name in row if not same(row[name], replayed[key][name])
    ] == []
    assert indexed == sorted(row_id for table, row_id in data if table == "posts")
