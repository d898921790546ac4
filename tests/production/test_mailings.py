"""A mailing outlives its process, and nobody is sent it twice. The mail server holds the twelfth mail."""

import signal
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import update

from blogagent import clock
from blogagent.db import Database
from blogagent.jobs.mailings import MOST_IN_FLIGHT
from blogagent.models import Job
from blogagent.providers.base import Provider
from blogagent.services.mail import outbox
from blogagent.services.upkeep.backup import back_up
from blogagent.services.upkeep.copying import copy_database
from blogagent.web.app import create_app
from tests.support import postgres
from tests.support.jobs import finished
from tests.support.mail import ended, make_ready, send
from tests.support.scripted import Scripted
from tests.support.server import until

pytestmark = pytest.mark.kill
READERS, HELD, MAILING = 40, 12, "/api/mailings/1"


@pytest.fixture
def held(serve, smtp, blog):
    """A server in the middle of a mailing, and the event that lets it go on."""
    make_ready(blog, READERS)
    server, released = serve(**smtp.environment), smtp.hold_at(HELD)
    send(server, blog.post(status="published"))
    smtp.wait_for(HELD)
    yield server, released
    released.set()


def expire_lease(db):
    with db.write() as session:
        session.execute(update(Job).values(lease_until=clock.now() - timedelta(seconds=1)))


def assert_nobody_had_it_twice(smtp, found):
    assert len(set(smtp.recipients)) == len(smtp.recipients) > found["sent"]
    assert 1 <= found["unknown"] <= MOST_IN_FLIGHT and found["sent"] + found["unknown"] == READERS


@pytest.mark.parametrize("backend", ["sqlite"])
def test_after_a_kill_the_rest_go_and_those_in_flight_are_unknown(held, smtp, blog):
    server, released = held
    server.kill()
    released.set()
    expire_lease(blog.db)
    assert_nobody_had_it_twice(smtp, ended(server.start().ready(), MAILING))
    unknown = [one["email"] for one in server.get(f"{MAILING}/failures").json()["items"]]
    assert smtp.recipients[HELD - 1] in unknown and server.post("/api/posts/1/send").status_code == 409


@pytest.mark.parametrize("backend", ["postgres"])
def test_a_replica_takes_over_and_the_one_that_stalled_repeats_nothing(held, serve, smtp, blog):
    (first, released), second = held, serve(**smtp.environment)
    with blog.db.write("job 1"):  # so that it is not stopped while it holds the job's row
        first.process.send_signal(signal.SIGSTOP)
    released.set()
    expire_lease(blog.db)
    assert_nobody_had_it_twice(smtp, ended(second, MAILING))
    first.process.send_signal(signal.SIGCONT)
    found = until(lambda: (found := second.get(MAILING).json())["unknown"] == 0 and found)  # it knows better
    assert len(set(smtp.recipients)) == len(smtp.recipients) == found["sent"]


@pytest.mark.parametrize(
    ("backend", "how"), [("sqlite", "backup"), ("sqlite", "copy"), ("postgres", "pg_dump")]
)
def test_a_restored_or_copied_blog_sends_nothing_unasked(
    held, smtp, blog, settings, new_database, tmp_path, how
):
    server, released = held
    server.kill()
    released.set()
    blog.commit(outbox.queue, "ann@example.com", "Your link", "Hello")
    expire_lease(blog.db)
    url = new_database(empty=True)
    if how == "backup":  # into the very file that it came from
        back_up(blog.db, tmp_path / "backup.db")
        blog.db.close()
        Path(str(blog.db)).write_bytes((tmp_path / "backup.db").read_bytes())
        url = settings.database_url
    elif how == "copy":
        with closing(Database(url)) as copy:
            copy_database(blog.db, copy)
    else:
        tools = postgres.find_binaries()
        dump = subprocess.check_output([tools / "pg_dump", settings.database_url])
        subprocess.run([tools / "psql", "-q", url], input=dump, check=True, stdout=subprocess.DEVNULL)
    app = create_app(settings.model_copy(update={"database_url": url}), Provider("test:scripted", Scripted()))
    with TestClient(app, headers=dict(server.headers)) as restored:
        finished(restored)
        assert "restored or copied" in restored.get(MAILING).json()["note"] and len(smtp.received) == HELD
        assert "Some may get it twice" in restored.post("/api/posts/1/send").json()["remark"]
