"""The job that indexes what a large change left undone when its process died."""

from blogagent.jobs.run import Run
from blogagent.services import changes


def catch_up(run: Run) -> None:
    run.step(changes.catch_up, run.db)
