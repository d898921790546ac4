"""Every test that takes a database runs on SQLite and on PostgreSQL, each built by the real migrations."""

import os
import shutil
from contextlib import closing
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient

from blogagent import clock
from blogagent.providers.base import Provider
from blogagent.services.startup import open_blog
from blogagent.settings import Settings
from blogagent.web.app import create_app
from tests.support import postgres
from tests.support.blog import Blog
from tests.support.mail import Smtp
from tests.support.parts import missing
from tests.support.scripted import Scripted

pytest_plugins = ["tests.support.speed", "tests.support.stages"]


def settings_for(url, **more):
    return Settings(
        _env_file=None,
        **{"database_url": url, "timezone": "Europe/London", "search_by_meaning": False, **more},
    )


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch):
    """A developer's own key or database must never be reached from a test."""
    for name in list(os.environ):
        if name.endswith("_API_KEY") or (name.startswith("BLOGAGENT_") and name != "BLOGAGENT_MODEL_CACHE"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BLOGAGENT_SEARCH_BY_MEANING", "false")  # or any write would download the encoder


@pytest.fixture(scope="session")
def cluster():
    with closing(postgres.Cluster(postgres.find_binaries() or missing("PostgreSQL"))) as cluster:
        cluster.sql("CREATE DATABASE founded")
        open_blog(settings_for(cluster.url("founded"))).close()
        yield cluster


@pytest.fixture(scope="session")
def founded_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("founded") / "blog.db"
    open_blog(settings_for(f"sqlite:///{path}")).close()
    return path


@pytest.fixture(params=["sqlite", "postgres"])
def backend(request):
    """Override this in a module whose subject does not depend on the database."""
    return request.param


@pytest.fixture
def new_database(backend, request, tmp_path):
    """Makes a database and gives its address: a newly founded blog, or with `empty` nothing at all."""
    made = []

    def make(empty=False):
        name = f"blog_{uuid4().hex}"
        if backend == "sqlite":
            if not empty:
                shutil.copy(request.getfixturevalue("founded_sqlite"), tmp_path / f"{name}.db")
            return f"sqlite:///{tmp_path / name}.db"
        cluster = request.getfixturevalue("cluster")
        cluster.sql(f"CREATE DATABASE {name}" + ("" if empty else " TEMPLATE founded"))
        made.append((cluster, name))
        return cluster.url(name)

    yield make
    for cluster, name in made:
        cluster.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def settings(new_database, request):
    mail = request.getfixturevalue("smtp").settings if "smtp" in request.fixturenames else {}
    return settings_for(new_database(), turns_per_minute=1000, **mail)


@pytest.fixture
def smtp():
    """A mail server on loopback. A test that takes it gets a blog that sends through it."""
    with Smtp() as server:
        yield server


@pytest.fixture
def db(settings):
    with closing(open_blog(settings)) as db:
        yield db


@pytest.fixture
def blog(db):
    return Blog(db)


@pytest.fixture
def model():
    return Scripted()


@pytest.fixture
def app(settings, model):
    return create_app(settings, Provider("test:scripted", model))


@pytest.fixture
def client(app, blog):
    """Carries the owner's token."""
    with TestClient(app, headers=blog.headers()) as client:
        yield client


@pytest.fixture
def say(client, model):
    def say(message, *replies, conversation="default", headers=None):
        model.will(*replies)
        response = client.post(
            "/api/chat", json={"message": message, "conversation": conversation}, headers=headers
        )
        assert response.status_code == 200, response.text
        return response.json()

    return say


@pytest.fixture
def travel(monkeypatch):
    """Stops the clock at an instant."""
    return lambda instant: monkeypatch.setattr(clock, "now", lambda: instant)


@pytest.fixture
def pauses(monkeypatch):
    """The whole seconds that model calls would have waited before trying again."""
    asked = []

    async def skip(seconds):
        asked.append(int(seconds))

    monkeypatch.setattr("blogagent.providers.calls.sleep", skip)
    return asked
