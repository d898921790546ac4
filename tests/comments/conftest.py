import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from tests.support.comments import turn_on


@pytest.fixture
def post(blog):
    turn_on(blog)
    return blog.post("Tides", content="The tide came in.", status="published")


@pytest.fixture
def reader(app, client):
    """Carries no credential, and follows no redirect."""
    reader = TestClient(app, follow_redirects=False)
    reader.portal = client.portal  # the application's event loop, to which the page cache belongs
    return reader


@pytest.fixture
def look(client):
    return lambda path="/posts/tides": BeautifulSoup(client.get(path).text, "lxml")


@pytest.fixture
def thread(look):
    """Each comment that a page shows, as its depth and its text."""

    def thread(path="/posts/tides"):
        shown = look(path).select("li.comment")
        return [(int(li["class"][1][-1]), li.select_one(".said").get_text().strip()) for li in shown]

    return thread
