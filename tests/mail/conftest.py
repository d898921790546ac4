import pytest

from blogagent.services.mail import outbox
from tests.support.mail import make_ready


@pytest.fixture
def backend():
    """Tests of what differs between the databases ask for both."""
    return "sqlite"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("blogagent.jobs.runner.POLL_SECONDS", 0.05)
    monkeypatch.setattr(outbox, "RETRY_SECONDS", (0, 0))


@pytest.fixture
def post(smtp, blog):
    """A published post on a blog with three subscribers."""
    make_ready(blog)
    return blog.post("Harvest", content="The plums are in.", status="published")
