from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class TaskSet(StrEnum):
    TUNING = "tuning"
    HELD_OUT = "held-out"
    ALL = "all"


def eval_(
    task_set: Annotated[
        TaskSet, typer.Option("--set", help="Prompts are tuned on one set and scored on the other")
    ] = TaskSet.ALL,
    kind: Annotated[list[str] | None, typer.Option(help="Only tasks of this kind; may be repeated")] = None,
    task: Annotated[
        list[str] | None, typer.Option(help="Only the task with this id; may be repeated")
    ] = None,
    wordings: Annotated[int, typer.Option(min=1, max=3, help="How many wordings of each task")] = 3,
    out: Annotated[Path, typer.Option(help="The JSON file to write and resume from")] = Path(
        "blogagent-eval.json"
    ),
    fresh: Annotated[bool, typer.Option("--fresh", help="Repeat runs that the file already holds")] = False,
    per_minute: Annotated[
        int | None, typer.Option(min=1, help="Average at most this many model calls")
    ] = None,
    baseline: Annotated[
        bool, typer.Option("--baseline", help="Use the embedded writer plainly, as its model card does")
    ] = False,
    at_least: Annotated[int, typer.Option(min=0, max=100, help="Exit with 1 below this percentage")] = 0,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show each failure")] = False,
) -> None:
    """Score the configured model on everyday requests, against a throwaway blog."""
    import asyncio
    from contextlib import closing

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from blogagent import providers
    from blogagent.evals import report
    from blogagent.evals.baseline import Baseline
    from blogagent.evals.results import Run
    from blogagent.evals.runner import Evaluation
    from blogagent.evals.tasks import load_tasks
    from blogagent.settings import load_settings

    tasks = load_tasks(task_set, kind or (), task or ())
    console = Console(markup=False, highlight=False, emoji=False)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True)
    total = len(tasks) * wordings
    job = bar.add_task("Evaluating", total=total)

    def note(words: str) -> None:
        console.print(words, soft_wrap=True)

    def show(run: Run) -> None:
        bar.advance(job)
        if not console.is_terminal:  # a log has no bar
            verdict = "passed" if run.passed else "asked" if run.asked else "failed"
            note(f"{bar.tasks[0].completed:.0f}/{total} {run.task} {run.wording} {verdict}")
        if verbose and not run.passed:
            note(report.explain(run))

    with closing(providers.choose(load_settings())) as chosen, bar:
        provider, mode = (Baseline(chosen), "baseline") if baseline else (chosen, "agent")
        note(f"{chosen.describe()} Your own blog is not used.")
        evaluation = Evaluation(provider, mode, out, per_minute, show, note)
        summary = report.summarise(asyncio.run(evaluation.run(tasks, wordings, fresh=fresh)))
    console.print(report.table(summary))
    note(report.LEGEND)
    if (seconds := summary["all"]["median_single_step_seconds"]) is not None:
        note(f"A single-step request took a median of {seconds:.1f} s.")
    note(f"Every run is in {out}.")
    if summary["all"]["passed"] * 100 < at_least * total:
        raise typer.Exit(1)
