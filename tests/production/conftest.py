"""Real server processes, with the real Gemini client talking to a stand-in on loopback.

Nothing here waits for a length of time and then hopes: a test waits until it sees the state that it needs.
"""

from contextlib import ExitStack, closing

import pytest

from tests.production.harness import Model, deployment
from tests.support.server import Server


@pytest.fixture
def gemini():
    with Model() as gemini:
        yield gemini


@pytest.fixture
def serve(tmp_path, settings, blog, gemini):
    """Starts a server of the test's own, on the test's database, with the owner's token."""
    with ExitStack() as stack:

        def serve(*arguments, **environment):
            environment = gemini.environment() | environment
            server = Server(tmp_path, settings.database_url, environment, *arguments, headers=blog.headers())
            return stack.enter_context(closing(server)).ready()

        yield serve


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    """One server on SQLite, which a module's tests share."""
    folder = tmp_path_factory.mktemp("single")
    # OpenBLAS reserves room for each core, which a memory cap would count.
    with deployment(folder, f"sqlite:///{folder}/blog.db", OPENBLAS_NUM_THREADS="1") as running:
        yield running


@pytest.fixture(scope="module")
def pair(tmp_path_factory, cluster):
    """Two replicas on one PostgreSQL, which a module's tests share."""
    folder = tmp_path_factory.mktemp("pair")
    cluster.sql(f"CREATE DATABASE {folder.name}")
    with deployment(folder, cluster.url(folder.name), 2, BLOGAGENT_TURNS_PER_MINUTE="30") as running:
        yield running
    cluster.sql(f"DROP DATABASE {folder.name} WITH (FORCE)")
