import asyncio

import pytest

from blogagent.evals import episode
from blogagent.evals.baseline import PlainModel
from blogagent.providers.base import Provider
from blogagent.providers.embedded.engine import Completion

COUNT = '<tool_call>[{"name": "count_posts", "arguments": {"author": "Priya"}}]</tool_call>'


class Engine:
    def __init__(self, text):
        self.text, self.asked = text, []

    async def run(self, work):
        return work(None)

    def complete(self, prompt, **options):
        self.asked.append({"prompt": prompt, **options})
        return Completion(self.text, 100, 10, False)


def play(original, task, engine):
    return asyncio.run(episode.play(original, Provider("embedded", PlainModel(engine=engine)), task, 1))


def test_the_tools_are_a_fixed_prefix_and_earlier_turns_follow_it(original, tasks):
    engine = Engine(COUNT)
    assert play(original, tasks["follow-up-count"], engine).passed
    first, second = engine.asked
    assert '"name": "count_posts"' in first["prompt"]
    assert second["prompt"].startswith(first["prompt"])
    assert COUNT in second["prompt"]
    assert "grammar" not in first


@pytest.mark.parametrize(
    "inside", ["[{", "[1]", '[{"name": "count_users"}]', '[{"name": 1, "arguments": 2}]']
)
def test_a_malformed_call_is_not_mended(inside, original, tasks):
    run = play(original, tasks["count-people"], Engine(text := f"<tool_call>{inside}</tool_call>"))
    assert (run.passed, run.exchanges[0].reply) == (False, text)
