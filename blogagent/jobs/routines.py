"""The routines that need no model. One that asks the agent is in `agent/routines.py`."""

from sqlalchemy.orm import Session

from blogagent.errors import Conflict
from blogagent.jobs.run import Run
from blogagent.markup import render_reply
from blogagent.models import Routine, User
from blogagent.services.changes import Write
from blogagent.services.chat import reports
from blogagent.services.mail import outbox, setup
from blogagent.services.posts import timed_moves
from blogagent.text import clip, plain


def remind(run: Run) -> None:
    def show() -> None:
        with run.write() as session:
            if routine := still_wanted(session, run):
                text = f"Reminder: {plain(routine.message, len(routine.message))}"
                reports.tell(session, run.id, text)
                mail_answer(session, run, text)

    run.step(show)


def move_posts(run: Run) -> None:
    def carry_out(write: Write) -> str:
        routine = still_wanted(write.session, run)
        return timed_moves.carry_out(write.session, write.actor, routine) if routine else ""

    def move() -> str:
        run.change(carry_out)
        return run.report

    def mail(text: str) -> None:
        with run.write() as session:
            mail_answer(session, run, text)

    try:
        run.report = run.step(move)
    except Conflict as refusal:
        run.step(mail, str(refusal))
        raise
    run.step(mail, run.report)


def still_wanted(session: Session, run: Run) -> Routine | None:
    """It may have been paused or removed since its job began."""
    routine = session.get(Routine, run.arguments["routine"])
    return routine if routine and not routine.paused else None


def mail_answer(session: Session, run: Run, text: str) -> None:
    """To its owner, if they have an address and the blog has a mail server."""
    routine, address = still_wanted(session, run), session.get_one(User, run.owner(session).id).email
    if not (routine and address):
        return
    text += f"\n\nThis is from routine {routine.id}. Answer it, or pause it, in the console"
    text += "." if setup.why_off(session) else f": <{setup.link(session, f'/admin?c={run.conversation}')}>"
    subject = (
        f"{'Reminder' if routine.action == 'remind' else 'Routine'}: {routine.message or 'moving posts'}"
    )
    outbox.queue(session, address, clip(subject), text, html=render_reply(text))
