"""The routines that need no model. One that asks the agent is in `agent/routines.py`."""

from sqlalchemy.orm import Session

from blogagent.jobs.run import Run
from blogagent.models import Routine
from blogagent.services.chat import reports
from blogagent.services.posts import timed_moves
from blogagent.text import plain


def still_wanted(session: Session, run: Run) -> Routine | None:
    """It may have been paused or removed since its job began."""
    routine = session.get(Routine, run.arguments["routine"])
    return routine if routine and not routine.paused else None


def remind(run: Run) -> None:
    def show() -> None:
        with run.write() as session:
            if routine := still_wanted(session, run):
                reports.tell(session, run.id, f"Reminder: {plain(routine.message, len(routine.message))}")

    run.step(show)


def move_posts(run: Run) -> None:
    def move() -> None:
        with run.change() as write:
            if routine := still_wanted(write.session, run):
                run.report = timed_moves.carry_out(write.session, write.actor, routine)

    run.step(move)
