"""A model's answers outlive the process that asked for them."""

import threading
from collections import Counter
from contextlib import closing

import pytest

from blogagent.models import ReworkAnswer
from blogagent.services.rows import total
from blogagent.services.startup import open_blog
from blogagent.services.upkeep.backup import back_up
from tests.conftest import settings_for
from tests.production.test_jobs import expire_lease
from tests.support.gemini import say
from tests.support.rework import job_of
from tests.support.server import until


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.kill
def test_answers_are_in_a_backup_and_are_not_asked_for_again_after_a_kill(serve, blog, gemini, tmp_path):
    asked, released = Counter(), threading.Event()

    def answer(body):
        asked[title := body["contents"][0]["parts"][0]["text"].splitlines()[0]] += 1
        if title == "Held":
            released.wait(300)
        return say(f"All about {title}.")

    gemini.then = answer
    for title in ("One", "Held", "Two"):
        blog.post(title, content="Words.")
    server = serve()
    server.post("/api/jobs/rework", json={"task": "excerpt", "posts": {}}).raise_for_status()
    until(lambda: asked["Held"] and blog.read(total, ReworkAnswer) == 2)
    back_up(blog.db, tmp_path / "backup.db")
    server.kill()
    released.set()
    with closing(open_blog(settings_for(f"sqlite:///{tmp_path}/backup.db"))) as db, db.read() as session:
        assert total(session, ReworkAnswer) == 2

    expire_lease(blog.db)
    server = serve()
    job = until(lambda: (job := job_of(server))["finished_at"] and job)
    assert "results for 3 posts" in job["report"] and asked == {"One": 1, "Two": 1, "Held": 2}
