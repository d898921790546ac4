"""A job outlives its process. The one here copies ten images, four to a step, and is held in the second."""

import signal
import subprocess
from collections import Counter
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import update

from blogagent import clock
from blogagent.db import Database
from blogagent.models import Change, Job
from blogagent.services.rows import total
from blogagent.services.upkeep.backup import back_up
from blogagent.services.upkeep.copying import copy_database
from tests.production.harness import assert_log_matches_data
from tests.support.jobs import OldHost
from tests.support.loopback import Response
from tests.support.server import Server, command, until

COLOURS = ["gone", "red", "blue", "green", "pink", "grey", "navy", "teal", "gold", "plum"]
HELD = "/pink.png"
COPIED = "Copied 9 images into 1 post."


@pytest.fixture
def old(blog):
    with OldHost() as old:
        old.files["/gone.png"] = Response(status=404)  # which only the recorded step remembers
        blog.post(content=old.gallery(*COLOURS))
        yield old


@pytest.fixture
def serve(serve, old):
    return lambda *arguments: serve(*arguments, BLOGAGENT_FETCH_ALLOW=old.host)


def job_of(server):
    return next(job for job in server.get("/api/jobs").json()["items"] if job["kind"] == "copy_images")


def start_until_held(server, old):
    server.post("/api/jobs/copy-images").raise_for_status()
    until(lambda: HELD in old.asked and job_of(server)["done"] == 4)


def ended(server):
    return until(lambda: (job := job_of(server))["finished_at"] and job)


def expire_lease(db):
    """As waiting for a quarter of a minute would."""
    with db.write() as session:
        session.execute(update(Job).values(lease_until=clock.now() - timedelta(seconds=1)))


def assert_went_on(server, old):
    job, asked = ended(server), Counter(old.asked)
    assert (job["status"], job["done"], job["total"]) == ("done", 10, 10) and job["change_id"]
    assert job["report"].startswith(COPIED) and "it answered 404" in job["report"]
    assert [asked[f"/{colour}.png"] for colour in COLOURS[:4] + COLOURS[8:]] == [1] * 6
    assert [line for line in server.lines() if line["level"] != "info"] == []


@pytest.mark.kill
def test_after_a_kill_it_goes_on_without_redoing_finished_steps(serve, blog, old):
    server = serve()
    with old.holding(HELD):
        start_until_held(server, old)
        server.kill()
    expire_lease(blog.db)
    assert_went_on(server.start().ready(), old)
    assert_log_matches_data(blog)


@pytest.mark.parametrize("backend", ["postgres"])
@pytest.mark.kill
def test_another_replica_takes_over_and_one_that_only_stalled_writes_no_more(serve, blog, old):
    first, changes = serve(), blog.read(total, Change)
    with old.holding(HELD):
        start_until_held(first, old)
        second = serve()
        with blog.db.write("job 1"):  # so that it is not stopped while it holds the job's row
            first.process.send_signal(signal.SIGSTOP)
    assert_went_on(second, old)  # once the lease has really run out
    first.process.send_signal(signal.SIGCONT)
    first.process.terminate()
    first.process.wait(60)
    assert blog.read(total, Change) == changes + 1


@pytest.mark.parametrize("backend", ["sqlite"])
def test_workers_run_a_job_once(serve, old):
    server = serve("--workers", 2)
    until(lambda: sum("startup complete" in line["message"] for line in server.lines()) == 2)
    server.post("/api/jobs/copy-images").raise_for_status()
    assert_went_on(server, old)
    assert len(old.asked) == len(COLOURS)


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.kill
def test_ctrl_c_does_not_wait_for_a_download_and_hands_the_job_back(serve, blog, old):
    server = serve()
    with old.holding(HELD):
        start_until_held(server, old)
        server.process.send_signal(signal.SIGINT)
        server.process.wait(30)
    assert blog.read(total, Job, Job.kind == "copy_images", Job.lease_until.is_(None)) == 1
    assert_went_on(server.start().ready(), old)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_terminal_shows_progress_and_cancels(serve, blog, old, settings, tmp_path):
    def run(*arguments):
        process = command(tmp_path, settings.database_url, "jobs", *arguments, stdout=subprocess.PIPE)
        return process.communicate(timeout=60)[0]

    server, before = serve(), blog.data()
    with old.holding(HELD):
        start_until_held(server, old)
        assert "Copy remote images  running    4 of 10, about" in run()
        assert "cancelled" in run(job_of(server)["id"], "--cancel")
    server.process.terminate()
    server.process.wait(60)
    assert blog.data() == before and "/plum.png" not in old.asked


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.kill
def test_a_backup_and_a_copy_hold_an_unfinished_job(serve, blog, old, tmp_path, cluster):
    server = serve()
    cluster.sql("CREATE DATABASE with_job")
    with old.holding(HELD), closing(Database(cluster.url("with_job"))) as copy:
        start_until_held(server, old)
        back_up(blog.db, tmp_path / "backup.db")
        server.kill()
        copy_database(blog.db, copy)

    def restored(url):
        with closing(Database(url)) as db:
            expire_lease(db)
        return closing(Server(tmp_path, url, server.environment, headers=server.headers).ready())

    with restored(f"sqlite:///{tmp_path}/backup.db") as from_backup:
        assert_went_on(from_backup, old)
    with restored(cluster.url("with_job")) as from_copy:
        assert ended(from_copy)["report"].startswith(COPIED)
    assert old.asked.count("/red.png") == 1
    cluster.sql("DROP DATABASE with_job WITH (FORCE)")
