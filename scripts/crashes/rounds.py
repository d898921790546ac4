"""One life of the server: start it, keep it busy, kill it, and look at what it left."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial

from sqlalchemy import select, text, update

from blogagent import clock, limits
from blogagent.jobs.mailings import MOST_IN_FLIGHT
from blogagent.models import Delivery, Job, Turn
from blogagent.services.posts import backlog
from scripts.crashes import checks, stories
from scripts.crashes.client import Client
from scripts.crashes.forked import Forked
from scripts.crashes.report import Report
from scripts.crashes.views import Views
from tests.support.server import Server, until

_ANY_TIME_SECONDS = 5  # longer than views wait to be saved
_JOBS = {"rework_posts": "a rework job", "send_post": "a mailing"}
_MISBEHAVED = "server: errors, wrong answers and stalls"


class Rounds:
    def __init__(self, folder, database, blog, model, inboxes):
        archive, essays = stories.found_blog(blog)
        self._setup, self._headers = (
            (folder, database, model.environment() | inboxes.environment),
            blog.headers(),
        )
        self._blog, self._model, self._inboxes = blog, model, inboxes
        self.report, self.in_flight = Report(), set()  # the deliveries that kills have cut off
        self._expected, self._versions, self._views = checks.stored(blog), {}, Views(self.report, blog)
        self._spared = []
        client = partial(Client, expected=self._expected)
        self._large = client(partial(stories.replacing, self._expected))
        self._clients = [
            self._large,
            *map(client, (stories.editing, stories.chatting, stories.mailing)),
            client(partial(stories.commenting, list(archive))),
            client(partial(stories.reading, list(archive.values())[:5], self._views.served)),
            client(partial(stories.reworking, essays)),
        ]

    def crash(self, chance):
        """Gives what the kill landed in."""
        aim = chance.choice([self._any_time, self._into_large_change, self._into_rework, self._into_mailing])
        share, late, began = chance.random(), chance.uniform(0, 0.1), clock.now()
        with self._running(Forked) as server, self._traffic(server):
            self._wait(lambda: all(server.get(f"/api/jobs/{i}").json()["finished_at"] for i in self._spared))
            aim(share)
            time.sleep(late)
            self.report.check(_MISBEHAVED, [] if server.process.poll() is None else ["it ended by itself"])
            killed_at = time.monotonic()
            server.kill()
        self._wait_for_backends()
        landed = self._landed(began)
        self.report.figures.update(["kills", *(f"kills in {place}" for place in landed)])
        self._check(server)
        self._views.after_kill(killed_at)
        self._expire_leases()
        return landed

    def finish(self):
        """After an ordinary start, what was cut off is asked again, every job ends, and the server stops."""
        answers = {client: client.answers for client in self._clients}
        with self._running(Server) as server:
            with self._traffic(server):
                self._wait(lambda: all(client.answers > before for client, before in answers.items()))
            self._wait(lambda: all(job["finished_at"] for job in server.get("/api/jobs").json()["items"]))
            server.process.terminate()
            server.process.wait(60)
        self._check(server)
        self._views.after_clean_stop()
        self.report.figures["writes acknowledged"] = sum(client.writes for client in self._clients)

    @contextmanager
    def _running(self, kind):
        self._blog.db.close()  # an open connection would spare SQLite its recovery
        with closing(kind(*self._setup, headers=self._headers)) as server:
            yield server.ready()

    @contextmanager
    def _traffic(self, server):
        stopping = threading.Event()
        with ThreadPoolExecutor(len(self._clients)) as pool:
            running = [pool.submit(client.run, server, stopping) for client in self._clients]
            try:
                yield
            finally:
                stopping.set()
        for each in running:
            each.result()

    def _any_time(self, share):
        time.sleep(share * _ANY_TIME_SECONDS)

    # These wait for a share of some work to be done, so that kills land in it on a machine of any speed.

    def _into_large_change(self, share):
        self._wait(lambda: self._large.unanswered)
        time.sleep(share * self._large.seconds)

    def _into_rework(self, share):
        calls = self._model.excerpts + share * len(stories.ESSAYS)
        self._wait(lambda: self._model.excerpts > calls)

    def _into_mailing(self, share):
        mails = self._inboxes.taken + share * stories.READERS
        self._wait(lambda: self._inboxes.taken > mails)

    def _wait(self, condition):
        try:
            until(condition, 600)
        except AssertionError:
            self.report.check(_MISBEHAVED, ["the work stood still for ten minutes"])

    def _wait_for_backends(self):
        """PostgreSQL may still be carrying out a COMMIT that the dead process sent."""
        others = text(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid != pg_backend_pid()"
        )
        until(lambda: self._blog.db.is_sqlite or not self._blog.read(lambda session: session.scalar(others)))

    def _landed(self, began):
        """A lease that the script expired is older than the round, so only this process's work counts."""
        with self._blog.db.read() as session:
            held = set(session.scalars(select(Job.kind).where(Job.lease_until > began)))
            sending = set(session.scalars(select(Delivery.id).filter_by(status="sending"))) - self.in_flight
            places = {name: kind in held for kind, name in _JOBS.items()} | {
                "a mailing with mails in flight": sending,
                "a chat turn": session.scalar(select(Turn.id).where(Turn.lease_until > began).limit(1)),
                "a large change": self._large.unanswered,
                "a large change that was saved but not indexed": backlog.size(session),
            }
        self.in_flight |= sending
        self.report.check(f"mails in flight beyond {MOST_IN_FLIGHT}", sorted(sending)[MOST_IN_FLIGHT:])
        return [place for place, is_so in places.items() if is_so]

    def _check(self, server):
        report, stored = self.report, checks.stored(self._blog)
        halves = [fault for client in self._clients for fault in client.settle(stored)]
        report.check("writes unanswered, and applied in part or twice", halves)
        checks.acknowledged(report, self._expected, stored)
        checks.derived(report, self._blog, self._versions)
        report.check(_MISBEHAVED, [line for line in server.lines() if line["level"] == "error"])
        for client in self._clients:
            report.check(_MISBEHAVED, client.surprises)
            client.surprises = []

    def _expire_leases(self):
        """As waiting would. A job that another kill would end for good may finish before the next."""
        with self._blog.db.write() as session:
            for model in (Job, Turn):
                held = update(model).where(model.lease_until.is_not(None))
                session.execute(held.values(lease_until=clock.now() - timedelta(seconds=1)))
            at_risk = select(Job.id).where(Job.status == "running", Job.crashes >= limits.JOB_CRASHES - 2)
            self._spared = session.scalars(at_risk).all()
        self.report.figures[f"jobs left to finish after {limits.JOB_CRASHES - 1} kills"] += len(self._spared)
