from datetime import UTC, date, datetime

import pytest
from sqlalchemy import update

from blogagent.models import CountingSpan
from blogagent.services.readers.views import counts
from tests.web.console.conftest import enter, link_for, owner, stranger  # noqa: F401
from tests.web.test_mcp import connect, token, use  # noqa: F401


@pytest.fixture
def read(blog, travel):
    """Three posts and a page on 10 March 2026, with views since 30 January."""
    travel(datetime(2026, 3, 10, 12, tzinfo=UTC))
    blog.commit(lambda session: session.execute(update(CountingSpan).values(first=date(2026, 1, 30))))
    ada, old = blog.person("Ada"), {"status": "published", "published_at": datetime(2025, 6, 1, tzinfo=UTC)}
    blog.post("The ferry", tags=["sea"], **old)
    blog.post("Harvest", by=ada, **old)
    blog.post("Unread", **old)
    blog.post("About", kind="page", **old)
    views = {
        (1, date(2026, 1, 31), "(direct)"): 100,
        (1, date(2026, 2, 1), "news.example"): 3,
        (1, date(2026, 3, 1), "(direct)"): 1,
        (2, date(2026, 2, 28), "news.example"): 20,
        (2, date(2026, 2, 28), "(this site)"): 5,
        (4, date(2026, 2, 2), "(direct)"): 2,
    }
    blog.commit(counts.add, views)
    return ada
