import asyncio
from contextlib import closing

import pytest

from blogagent.evals import blog, episode
from blogagent.evals.tasks import load_tasks
from blogagent.providers.base import Provider
from tests.support.scripted import Scripted


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    with closing(blog.build(tmp_path_factory.mktemp("eval") / "blog.db")) as db:
        yield db


@pytest.fixture(scope="session")
def tasks():
    return {task.id: task for task in load_tasks()}


@pytest.fixture
def play(original, tasks):
    """Runs a task's first wording against a model that gives these replies."""

    def play(task_id, *replies):
        provider = Provider("test:scripted", Scripted(replies=list(replies)))
        return asyncio.run(episode.play(original, provider, tasks[task_id], 1))

    return play
