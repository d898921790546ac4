import subprocess
import sys
import threading
from contextlib import closing, suppress
from datetime import timedelta
from uuid import uuid4

import psycopg
import pytest
from alembic import command
from alembic.config import Config
from fastapi.testclient import TestClient
from sqlalchemy import select, text

from blogagent import clock, limits
from blogagent.db import Database
from blogagent.errors import Conflict, Invalid, RateLimited, Unavailable
from blogagent.jobs import leases, runner
from blogagent.jobs.kinds import KINDS
from blogagent.jobs.run import Stopped
from blogagent.models import Change, Job
from blogagent.providers.base import Provider
from blogagent.services.changes import generation
from blogagent.services.rows import total
from blogagent.services.upkeep import jobs
from blogagent.web.app import create_app
from tests.conftest import settings_for
from tests.support import postgres
from tests.support.blog import Blog
from tests.support.jobs import finished
from tests.support.parts import missing
from tests.support.scripted import Scripted
from tests.support.server import ROOT, until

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


def recorded_steps(db):
    with db.read() as session:
        return session.scalar(text("SELECT count(*) FROM operation_outputs"))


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


def test_a_bug_fails_the_job_and_its_text_is_stored_nowhere(client, db, kind, caplog):
    def slip():
        raise ValueError("a private draft")

    kind(lambda run: run.step(slip))
    start(db)
    [job] = finished(client)
    assert job["status"] == "failed" and "private" not in job["report"]
    assert "A job failed" in caplog.text and recorded_steps(db) == 0


def test_one_job_of_a_single_kind_is_queued_while_another_runs(client, db, kind):
    single, go = jobs.JobKind("trial", "Try it", single=True), threading.Event()
    kind(lambda run: run.step(go.wait, 30))
    first = start(db, single)
    until(lambda: client.get(f"/api/jobs/{first}").json()["status"] == "running")
    second = start(db, single)
    assert second != first and start(db, single) == second
    with db.read() as session:
        assert leases.due(session, KINDS, ()) == []
    go.set()
    assert [job["status"] for job in finished(client)] == ["done", "done"]


def test_one_persons_job_does_not_wait_for_anothers(client, blog, db, kind):
    go = threading.Event()
    kind(lambda run: run.arguments["slow"] and run.step(go.wait, 30))
    slow, next_ = start(db, owner=blog.owner, slow=True), start(db, owner=blog.owner, slow=False)
    others = start(db, owner=blog.person("Ada"), slow=False)
    until(lambda: client.get(f"/api/jobs/{others}").json()["status"] == "done")
    assert [client.get(f"/api/jobs/{n}").json()["status"] for n in (slow, next_)] == ["running", "queued"]
    go.set()


def test_a_job_for_later_waits_for_its_time_and_can_be_withdrawn(client, blog, kind, travel):
    kind(lambda run: None)
    later = clock.now() + timedelta(hours=1)
    for slot in ("kept", "dropped"):
        blog.commit(jobs.start, TRIAL, blog.owner, at=later, slot=slot)
    blog.commit(jobs.withdraw, "dropped")
    assert blog.read(leases.due, KINDS, ()) == blog.read(jobs.under_way, blog.owner) == []
    travel(later)
    assert [job["status"] for job in finished(client)] == ["done"]


def test_progress_and_time_left_are_shown_and_are_no_change(client, blog, db, kind):
    go, before = threading.Event(), blog.read(generation)
    kind(lambda run: run.each([1, 2, 3], lambda batch: batch == [3] and go.wait(30)))
    path = f"/api/jobs/{start(db)}"
    job = until(lambda: (job := client.get(path).json())["done"] == 2 and job)
    assert (job["status"], job["total"]) == ("running", 3) and job["seconds_left"] > 0
    go.set()
    assert finished(client)[0]["seconds_left"] is None
    assert blog.read(generation) == before
    assert client.post(f"{path}/cancel").status_code == 409


def test_a_cancelled_job_cannot_write_even_in_the_middle_of_a_step(client, db, kind):
    reached, go, left, wrote = threading.Event(), threading.Event(), threading.Event(), []

    @kind
    def write_late(run):
        def work():
            reached.set()
            go.wait(30)
            with run.write():
                wrote.append(True)

        try:
            run.step(work)
        finally:
            left.set()

    path = f"/api/jobs/{start(db)}"
    until(reached.is_set)
    client.post(f"{path}/cancel").raise_for_status()
    go.set()
    until(left.is_set)
    assert not wrote and client.post(f"{path}/cancel").json()["status"] == "cancelled"


def test_a_job_fails_once_its_owner_is_suspended(client, blog, db, kind):
    ada, worked = blog.person("Ada"), []

    def suspend(batch):
        worked.extend(batch)
        client.patch(f"/api/users/{ada.id}", json={"suspended": True}).raise_for_status()

    kind(lambda run: run.each([1, 2], suspend))
    start(db, owner=ada)
    [job] = finished(client)
    assert (job["status"], worked) == ("failed", [1]) and "suspended" in job["report"]


def test_who_sees_and_cancels_a_job_depends_on_their_role(client, blog, db):
    author, editor = blog.person("Al"), blog.person("Ed", "editor")
    authors, editors, blogs = start(db, owner=author), start(db, owner=editor), start(db)

    def seen(by):
        return {job["id"] for job in client.get("/api/jobs", headers=blog.headers(by)).json()["items"]}

    def cancel(job_id, by):
        return client.post(f"/api/jobs/{job_id}/cancel", headers=blog.headers(by)).status_code

    assert (seen(author), seen(editor), len(seen(blog.owner))) == ({authors}, {editors, blogs}, 3)
    assert (cancel(editors, author), cancel(authors, editor), cancel(blogs, editor)) == (404, 404, 403)
    assert (cancel(authors, author), cancel(editors, blog.owner), cancel(blogs, blog.owner)) == (200,) * 3


def test_a_job_that_keeps_killing_its_server_is_given_up(blog, db, travel):
    job_id, claims = start(db), []
    for _ in range(limits.JOB_CRASHES + 1):
        claims.append(blog.commit(leases.claim, job_id))
        assert not blog.commit(leases.claim, job_id)
        travel(clock.now() + leases.LEASE * 2)
    assert claims == [True] * limits.JOB_CRASHES + [False]
    assert blog.read(jobs.get_job, blog.owner, job_id).status == "failed"


def test_a_job_that_died_after_its_change_does_not_make_another(app, blog, db, kind, travel):
    kind(lambda run: pytest.fail("it ran again"))
    job_id = start(db, owner=blog.owner)
    blog.commit(leases.claim, job_id)
    blog.post()
    with db.write() as session:
        session.get(Change, blog.last_change.id).turn_id = session.get(Job, job_id).turn_id
    with pytest.raises(Conflict, match="Undo that instead"):
        blog.commit(jobs.cancel, blog.owner, job_id)
    travel(clock.now() + leases.LEASE * 2)
    with TestClient(app, headers=blog.headers()) as client:
        [job] = finished(client)
    assert (job["status"], job["change_id"]) == ("done", blog.last_change.id)


def test_finished_jobs_are_pruned(blog, db, travel):
    for owner in [blog.owner, *[None] * 10]:
        blog.commit(jobs.cancel, blog.owner, start(db, owner=owner))
    assert blog.read(total, Job) == 1 + limits.SYSTEM_JOBS_KEPT
    waiting = start(db)
    travel(clock.now() + timedelta(days=limits.JOB_DAYS + 1))
    blog.commit(jobs.cancel, blog.owner, last := start(db))
    with db.read() as session:
        assert set(session.scalars(select(Job.id))) == {waiting, last}


def test_an_idle_server_drops_recorded_steps_and_shuts_dbos_down(client, db, kind, monkeypatch, travel):
    kind(lambda run: run.each([1, 2], sum))
    start(db)
    finished(client)
    assert recorded_steps(db) == 2 and runner._dbos.locked()
    travel(clock.now() + leases.LEASE * 2)
    monkeypatch.setattr(runner, "REST_SECONDS", 0)
    until(lambda: not runner._dbos.locked())
    assert recorded_steps(db) == 0
    start(db)
    assert [job["status"] for job in finished(client)] == ["done", "done"]


@pytest.fixture
def slow_start(monkeypatch):
    """Holds a job between its claim and its first step. Gives the events for its arrival and its release."""
    reached, go, change_of = threading.Event(), threading.Event(), jobs.change_of

    def wait(session, job):
        if not reached.is_set():
            reached.set()
            go.wait(30)
        return change_of(session, job)

    monkeypatch.setattr(jobs, "change_of", wait)
    return reached, go


def test_a_server_is_not_idle_while_a_job_is_slow_to_start(client, db, kind, monkeypatch, slow_start):
    (reached, go), looks = slow_start, []
    kind(lambda run: run.each([1, 2], sum))
    start(db)
    until(reached.is_set)
    monkeypatch.setattr(runner.Runner, "_drop_uploads", lambda _: looks.append(True))
    monkeypatch.setattr("blogagent.jobs.workflows.Workflows.prune", lambda *_: None)
    monkeypatch.setattr(runner, "REST_SECONDS", 0)
    until(lambda: client.app.state.jobs.wake() or len(looks) > 1)
    go.set()
    assert [job["status"] for job in finished(client)] == ["done"]


def test_a_job_that_starts_as_the_server_stops_goes_on_at_the_next_start(
    app, blog, db, kind, travel, slow_start
):
    (reached, go), tries = slow_start, []

    @kind
    def note_how_it_ends(run):
        try:
            run.each([1, 2], sum)
        finally:
            tries.append(sys.exc_info()[0])

    start(db)
    with TestClient(app):
        until(reached.is_set)
    go.set()
    assert until(lambda: tries) == [Stopped]
    travel(clock.now() + leases.LEASE * 2)
    with TestClient(app, headers=blog.headers()) as client:
        assert [job["status"] for job in finished(client)] == ["done"]


def test_a_connection_that_a_job_holds_at_shutdown_is_closed_after_it(app, blog, db, kind, monkeypatch):
    engine = db.separate_engine()
    monkeypatch.setattr(Database, "separate_engine", lambda _: engine)
    kind(lambda run: None)
    with TestClient(app, headers=blog.headers()) as client:
        start(db)
        finished(client)
        held = [engine.connect(), app.state.db.engine.connect()]
    for connection in held:
        drivers_own = connection.connection.dbapi_connection
        connection.close()
        with pytest.raises(engine.dialect.loaded_dbapi.Error, match="closed"):
            drivers_own.cursor()


def test_a_write_that_can_be_made_later_gives_up_on_a_held_lock(db, settings):
    with closing(Database(settings.database_url)) as other, db.write():
        for writer in (db, other):
            with pytest.raises(Unavailable), writer.write(wait=0.01):
                pass


@pytest.mark.parametrize("backend", ["postgres"])
def test_a_role_that_owns_only_its_schema_can_run_jobs(new_database, kind):
    url, role = new_database(empty=True), f"role_{uuid4().hex}"
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE ROLE {role} LOGIN; CREATE SCHEMA AUTHORIZATION {role}")
    kind(lambda run: run.each([1], sum))
    app = create_app(settings_for(url.replace("blog@", f"{role}@")), Provider("test:scripted", Scripted()))
    with TestClient(app) as client:
        client.headers.update(Blog(app.state.db).headers())
        start(app.state.db)
        assert [job["status"] for job in finished(client)] == ["done"]


def test_recorded_steps_are_not_taken_for_a_missing_migration(client, db, kind):
    kind(lambda run: run.each([1], sum))
    start(db)
    finished(client)
    with db.read() as session:
        config = Config(attributes={"connection": session.connection()})
        config.set_main_option("script_location", str(ROOT / "alembic"))
        command.check(config)


def test_the_server_starts_without_loading_what_only_some_requests_need():
    heavy = {"dbos", "PIL", "lxml", "latex2mathml", "mcp", "pint"}
    check = f"import sys, blogagent.web.app; sys.exit(' '.join({heavy} & sys.modules.keys()) or 0)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


@pytest.mark.kill
def test_a_job_waits_for_postgres_to_restart(kind):
    worked, go = [], threading.Event()

    @kind
    def count(run):
        def note(batch):
            worked.append(batch[0])
            go.wait(60)
            with run.write():
                pass

        run.each([1, 2], note)

    with closing(postgres.Cluster(postgres.find_binaries() or missing("PostgreSQL"))) as cluster:
        app = create_app(settings_for(cluster.url("postgres")), Provider("test:scripted", Scripted()))
        with TestClient(app) as client:
            client.headers.update(Blog(app.state.db).headers())
            start(app.state.db)
            until(lambda: worked)
            cluster.stop()
            go.set()
            assert client.get("/readyz").status_code == 503
            cluster.start()
            assert [(job["status"], job["done"]) for job in finished(client)] == [("done", 2)]
