"""Set how sure the parser must be to act: `python -m scripts.training.calibrate`.

It plays the evaluation's tuning tasks, which it was not trained on, acting on every reading however unsure.
Each miss is printed with its confidence, to show which kinds of example are lacking.
"""

import argparse
import asyncio
import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from blogagent import providers
from blogagent.evals import blog
from blogagent.evals.episode import play
from blogagent.evals.tasks import load_tasks
from blogagent.providers.embedded.parser import reader, steps
from blogagent.settings import load_settings

# How many needless questions are worth asking to prevent one wrong answer or change.
COST_OF_WRONG = 3

Trial = tuple[float, bool]  # its confidence, and whether it was right


async def trials_of(wordings: list[int]) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = {"read": [], "write": []}
    parses: list[reader.Parse] = []

    def noted(*given):
        parses.append(reader.parse(*given))
        return parses[-1]

    with (
        patch.object(steps, "parse", noted),
        patch.object(reader.Parse, "is_sure", True),
        closing(providers.choose(load_settings().model_copy(update={"model": "embedded"}))) as provider,
        TemporaryDirectory() as folder,
        closing(blog.build(Path(folder, "blog.db"))) as original,
    ):
        # Tasks that need the writer would take most of the time.
        for task, wording in ((t, n) for t in load_tasks("tuning") if not t.about for n in wordings):
            parses.clear()
            run = await play(original, provider, task, wording)
            if parses and not run.passed:
                print(f"{parses[-1].confidence:.2f} {task.id}: {task.wordings[wording - 1]}")
                print(f"    {parses[-1].line.strip()}{' (it asked)' * run.asked}", flush=True)
            if parses and not run.asked:  # no threshold changes those
                trials["write" if parses[-1].writes else "read"].append((parses[-1].confidence, run.passed))
    return trials


def outcomes(trials: list[Trial], threshold: float) -> tuple[int, int, int]:
    """Right, asked and wrong."""
    acted = [is_right for confidence, is_right in trials if confidence >= threshold]
    return sum(acted), len(trials) - len(acted), len(acted) - sum(acted)


def best_threshold(trials: list[Trial]) -> float:
    def worth(threshold: float) -> int:
        right, _, wrong = outcomes(trials, threshold)
        return right - COST_OF_WRONG * wrong

    return max((step / 20 for step in range(1, 20)), key=worth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordings", type=int, nargs="+", choices=(1, 2, 3), default=[1, 2, 3])
    trials, facts = asyncio.run(trials_of(parser.parse_args().wordings)), reader.training()
    read, write = (best_threshold(trials[kind]) for kind in ("read", "write"))
    facts["sure_from"] = {"read": read, "write": max(read, write)}  # a wrong change costs at least as much
    reader.ADAPTER.with_suffix(".json").write_text(json.dumps(facts, indent=2) + "\n")
    for kind, chosen in facts["sure_from"].items():
        for threshold in sorted({*(step / 10 for step in range(10)), chosen}):
            right, asked, wrong = outcomes(trials[kind], threshold)
            mark = " (chosen)" * (threshold == chosen)
            print(f"{kind}s from {threshold:.2f}: {right} right, {asked} asked, {wrong} wrong{mark}")


if __name__ == "__main__":
    main()
