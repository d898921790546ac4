"""Set how sure the parser must be to act, from the held-out examples: `python -m scripts.training.calibrate`.

It runs the adapter as users do, in llama.cpp. Earlier turns are given with their right calls.
"""

import argparse
import json
from contextlib import closing
from random import Random

from blogagent.encoders.hub import Repository
from blogagent.providers.embedded import weights
from blogagent.providers.embedded.engine import Engine
from blogagent.providers.embedded.parser import notation, reader
from blogagent.providers.embedded.parser.known import Names
from blogagent.settings import load_settings
from scripts.training import rows
from scripts.training.examples import Example
from scripts.training.filling import fill

# How many needless questions are worth asking to prevent one wrong reading.
COST_OF_WRONG = {"read": 2, "write": 3}
_IDLE = (" chat\n", " help\n", " hold\n", " cannot\n", " foreign\n")  # one for another does no harm

Trial = tuple[float, bool]  # its confidence, and whether it was right


def attempt(example: Example, engine: Engine, random: Random) -> tuple[str, Trial]:
    filled = fill(example, random)
    *before, last = filled.turns
    earlier = [(turn.request, notation.write(turn.calls)) for turn in before]
    read = reader.parse(last.request, earlier, Names(rows.imagined(filled, random)), engine.complete)
    wanted = notation.write(last.calls)
    if not (is_right := read.line == wanted or (read.line in _IDLE and wanted in _IDLE)):
        said = " ;; ".join(turn.request for turn in filled.turns)
        print(f"{read.confidence:.2f} {said!r}\n    wrote{read.line}    not  {wanted}", end="", flush=True)
    return "write" if read.writes else "read", (read.confidence, is_right)


def outcomes(trials: list[Trial], threshold: float) -> tuple[int, int, int]:
    """Right, asked and wrong."""
    acted = [is_right for confidence, is_right in trials if confidence >= threshold]
    return sum(acted), len(trials) - len(acted), len(acted) - sum(acted)


def best_threshold(trials: list[Trial], cost: int) -> float:
    def worth(threshold: float) -> int:
        right, _, wrong = outcomes(trials, threshold)
        return right - cost * wrong

    return max((step / 20 for step in range(1, 20)), key=worth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, help="try only so many examples")
    random, cache, facts = Random(0), load_settings().model_folder, reader.training()
    held_out = rows.split()[1]
    random.shuffle(held_out)
    trials: dict[str, list[Trial]] = {kind: [] for kind in COST_OF_WRONG}
    base = weights.fetch(Repository(facts["base"]), cache, lambda *_: None)
    with closing(Engine(base, cache, reader.ADAPTER, reader.CONTEXT_TOKENS)) as engine:
        for example in held_out[: parser.parse_args().most]:
            kind, trial = attempt(example, engine, random)
            trials[kind].append(trial)
    facts["sure_from"] = {kind: best_threshold(trials[kind], cost) for kind, cost in COST_OF_WRONG.items()}
    reader.ADAPTER.with_suffix(".json").write_text(json.dumps(facts, indent=2) + "\n")
    for kind, chosen in facts["sure_from"].items():
        for threshold in sorted({0, 0.3, 0.5, 0.7, 0.9, chosen}):
            right, asked, wrong = outcomes(trials[kind], threshold)
            mark = " (chosen)" * (threshold == chosen)
            print(f"{kind}s from {threshold:.2f}: {right} right, {asked} asked, {wrong} wrong{mark}")


if __name__ == "__main__":
    main()
