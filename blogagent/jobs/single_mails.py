"""Sending the single mails that are due. One that was in flight at a crash is sent again."""

import logging
from collections.abc import Sequence
from contextlib import closing

from blogagent.errors import Conflict
from blogagent.jobs.run import Run
from blogagent.models import QueuedMail
from blogagent.services.mail import messages, outbox, setup, smtp
from blogagent.text import counted, listed, plain

_log = logging.getLogger(__name__)


def send_mail(run: Run) -> None:
    def find() -> list[int]:
        with run.write() as session:
            outbox.drop_outdated(session)
            return outbox.due(session)

    def plan_retry() -> None:
        with run.write() as session:
            outbox.plan_retry(session)

    due = run.step(find)
    with run.read() as session:
        mailer = setup.current(session)
    down: list[smtp.Answer] = []  # once the server has failed, the other mails do not wait for it too

    def hand_over(to: str, message: bytes) -> smtp.Answer:
        try:
            return down[0] if down else connection.send(to, message)
        except smtp.ServerFailure as failure:
            down.append(smtp.Answer("deferred", str(failure)))
            return down[0]

    def send(ids: Sequence[int]) -> str:
        """Gives the problem, if there was one."""
        with run.read() as session:
            if (mail := session.get(QueuedMail, ids[0])) is None:
                return ""
            to = messages.routable(mail.recipient)
            message = messages.compose(mailer.sender, mail.subject, mail.text, mail.html).as_bytes()
        answer = hand_over(
            to, messages.addressed(message, mailer.sender, to, "Auto-Submitted: auto-generated")
        )
        with run.write() as session:
            outbox.settle(session, ids[0], again=answer.outcome == "deferred")
        return answer.reply

    with closing(smtp.Connection(mailer)) as connection:
        problems = [problem for problem in run.each(due, send) if problem]
    run.step(plan_retry)
    run.report = f"Sent {counted(len(due) - len(problems), 'mail')}."
    if problems:
        _log.warning("mail was not sent: %s", problems[0])
        causes = listed([plain(problem, 400) for problem in dict.fromkeys(problems)], most=3)
        raise Conflict(f"{run.report} {len(problems):,} did not go: {causes}")
