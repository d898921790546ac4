"""Scores, by kind and in all."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import Any

from rich import box
from rich.table import Table

from blogagent.evals.results import Run
from blogagent.text import clip

LEGEND = """\
Asked: did nothing, and asked or refused. Wrong: any other failure.
pass^3: tasks that passed in all three wordings.
Unasked: changes applied without approval / previews.
Wrong numbers: made up / counts that answer another question.
Calls, tokens (read + written) and seconds are means for a run."""


def summarise(runs: Sequence[Run]) -> dict[str, Any]:
    kinds, sets = (dict.fromkeys(getattr(run, field) for run in runs) for field in ("kind", "set"))
    return {
        "kinds": {kind: _score([run for run in runs if run.kind == kind]) for kind in kinds},
        "sets": {name: _score([run for run in runs if run.set == name]) for name in sets},
        "all": _score(runs),
    }


def table(summary: dict[str, Any]) -> Table:
    shown = Table("kind", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in (
        "right",
        "%",
        "asked",
        "wrong",
        "pass^3",
        "unasked",
        "wrong\nnumbers",
        "calls",
        "tokens",
        "seconds",
    ):
        shown.add_column(heading, justify="right")
    totals = (summary["sets"] if len(summary["sets"]) > 1 else {}) | {"all": summary["all"]}
    for section in (summary["kinds"], totals):
        for name, score in section.items():
            runs = score["runs"]
            shown.add_row(
                name,
                f"{score['passed']}/{runs}",
                f"{score['passed'] / runs:.0%}",
                str(score["asked"]),
                str(score["wrong"]),
                f"{score['pass3']}/{score['whole_tasks']}" if score["whole_tasks"] else "-",
                f"{score['unasked_changes']} / {score['unasked_previews']}",
                f"{score['invented_numbers']} / {score['other_counts']}",
                f"{score['model_calls'] / runs:.1f}",
                f"{score['input_tokens'] // runs}+{score['output_tokens'] // runs}",
                f"{score['seconds'] / runs:.1f}",
            )
        shown.add_section()
    return shown


def explain(run: Run) -> str:
    lines = [f"{'ASKED' if run.asked else 'FAILED'} {run.task}, wording {run.wording}"]
    for exchange in run.exchanges:
        lines.append(f"  > {exchange.request}")
        lines += [f"    {step.tool} {clip(str(step.arguments), 300)}" for step in exchange.steps]
        lines.append(f"  < {clip(exchange.reply, 400)}")
    lines += [f"  ! {failure}" for failure in run.failures[:5]]
    return "\n".join(lines + [f"  ! and {len(run.failures) - 5} more"] * (len(run.failures) > 5))


def _score(runs: Sequence[Run]) -> dict[str, Any]:
    by_task = defaultdict(list)
    for run in runs:
        by_task[run.task].append(run.passed)
    whole = [passes for passes in by_task.values() if len(passes) == 3]
    exchanges = [exchange for run in runs for exchange in run.exchanges]
    single = [run.single_step_seconds for run in runs if run.single_step_seconds is not None]
    return {
        "runs": len(runs),
        "passed": sum(run.passed for run in runs),
        "asked": sum(run.asked for run in runs),
        "wrong": sum(not (run.passed or run.asked) for run in runs),
        "whole_tasks": len(whole),
        "pass3": sum(map(all, whole)),
        "unasked_changes": sum(run.unasked_changes for run in runs),
        "unasked_previews": sum(run.unasked_previews for run in runs),
        "invented_numbers": sum(len(run.invented_numbers) for run in runs),
        "other_counts": sum(run.other_counts for run in runs),
        "model_calls": sum(exchange.usage.model_calls for exchange in exchanges),
        "input_tokens": sum(exchange.usage.input_tokens for exchange in exchanges),
        "output_tokens": sum(exchange.usage.output_tokens for exchange in exchanges),
        "seconds": round(sum(exchange.seconds for exchange in exchanges), 1),
        "median_single_step_seconds": round(median(single), 2) if single else None,
    }
