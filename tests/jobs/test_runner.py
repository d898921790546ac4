import sys
import threading
from contextlib import suppress

import pytest
from fastapi.testclient import TestClient

from blogagent.errors import Invalid, RateLimited
from blogagent.jobs.kinds import KINDS
from blogagent.services.upkeep import jobs
from tests.support.jobs import finished
from tests.support.server import until

TRIAL = jobs.JobKind("trial", "Try it")


@pytest.fixture
def kind(monkeypatch):
    """Makes a function the one behind `TRIAL`."""

    def register(work):
        monkeypatch.setattr(sys.modules["tests.support.jobs"], "trial", work, raising=False)
        monkeypatch.setitem(KINDS, "trial", "tests.support.jobs:trial")

    return register


def start(db, kind=TRIAL, owner=None, **arguments):
    with db.write() as session:
        return jobs.start(session, kind, owner, arguments)


def test_a_job_runs_its_steps_and_reports(client, db, kind):
    @kind
    def add_up(run):
        run.report = f"It is {sum(run.each(run.arguments['numbers'], sum, size=2))}."

    start(db, numbers=[1, 2, 3, 4, 5])
    [job] = finished(client)
    assert (job["status"], job["done"], job["total"], job["report"]) == ("done", 5, 5, "It is 15.")


def test_a_job_is_not_queued_if_its_transaction_fails(client, db):
    with suppress(Invalid), db.write() as session:
        jobs.start(session, TRIAL)
        raise Invalid("no")
    assert client.get("/api/jobs").json()["total"] == 0


def test_a_stopped_server_goes_on_without_redoing_steps(app, blog, db, kind):
    worked, hold = [], threading.Event()

    @kind
    def count(run):
        def note(batch):
            while batch == [3] and not hold.wait(0.01):
                run.check()
            worked.extend(batch)

        run.each([1, 2, 3, 4], note)

    start(db)
    with TestClient(app):
        until(lambda: worked == [1, 2])
    hold.set()
    with TestClient(app, headers=blog.headers()) as client:
        assert [job["status"] for job in finished(client)] == ["done"]
    assert worked == [1, 2, 3, 4]


def test_a_step_waits_out_a_rate_limit_and_a_refusal_fails_the_job(client, db, kind):
    errors = [Invalid("It cannot be done."), RateLimited("Not yet.", 0)]

    def refuse():
        raise errors.pop()

    kind(lambda run: run.step(refuse))
    start(db)
    [job] = finished(client)
    assert (job["status"], job["report"]) == ("failed", "It cannot be done.")
