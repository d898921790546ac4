import pytest
from fastapi.testclient import TestClient


@pytest.fixture
def reader(app, blog):
    """Carries no credential, and follows no redirect."""
    with TestClient(app, follow_redirects=False) as client:
        yield client


@pytest.fixture
def publish(blog):
    return lambda title="Hello", **fields: blog.post(title, **{"status": "published", **fields})
