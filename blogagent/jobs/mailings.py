"""Sending a post to subscribers. The deliveries say what has been done, so any step can be repeated."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from blogagent import clock
from blogagent.errors import BlogError, Conflict, TryLater, Unavailable
from blogagent.jobs.run import Run, Stopped
from blogagent.models import Mailing, MailingProgress
from blogagent.schemas.mailings import Letter
from blogagent.services.mail import messages, outbox, setup, smtp
from blogagent.services.readers.mailings import deliveries, letter, progress
from blogagent.services.readers.mailings.deliveries import Due
from blogagent.text import plain

MOST_IN_FLIGHT = 10
FAILURES_IN_A_ROW = 10  # after which the fault is taken to be the server's
_CLAIM_SECONDS = 0.2  # mails are claimed together only if they take less than this together
_STEP_SECONDS = 5
_LOOKED_UP = 250  # recipients at a time
_SHORT_WAIT = timedelta(minutes=1)  # a longer one is left to a later job, so that other mailings can go


def send_post(run: Run) -> None:
    def begin() -> None:
        with run.write() as session:
            row = session.get_one(MailingProgress, run.arguments["mailing"])
            progress.check_may_go(session, row)
            if not row.began_at:
                row.began_at = clock.now()
                deliveries.enrol(session, session.get_one(Mailing, row.id))

    def end(problem: str) -> str:
        with run.write() as session:
            row = session.get_one(MailingProgress, run.arguments["mailing"])
            row.note = problem or row.note
            deliveries.mark_bounces(session, row.id)
            counts = deliveries.tally(session, row.id, is_under_way=False)
            return f"{counts.in_words()} {plain(row.note, 500)}".strip()

    try:
        run.step(begin)
        with closing(_Sender(run)) as sender:
            while run.step(sender.send_some):
                pass
    except BlogError as error:
        raise Conflict(run.step(end, str(error))) from None
    run.report = run.step(end, "")


class _Sender:
    def __init__(self, run: Run) -> None:
        self._run, self._id = run, run.arguments["mailing"]
        try:
            with run.read() as session:
                self._setup = setup.current(session)
                mail = Letter.model_validate(session.get_one(Mailing, self._id), from_attributes=True)
        except Unavailable:
            raise Stopped from None  # the lease runs out, and it is taken up again
        self._copies, self._connection = letter.Copies(self._setup.sender, mail), smtp.Connection(self._setup)
        self._answers: dict[Due, smtp.Answer | str] = {}  # that are not yet recorded
        self._trouble: smtp.ServerFailure | None = None
        self._at_once, self._failures, self._took_one = 1, 0, False

    def send_some(self) -> bool:
        """Whether there is more for this job to do."""
        run, until = self._run, time.monotonic() + _STEP_SECONDS
        self._count()
        while time.monotonic() < until:
            run.check()
            with self._settling() as session:
                deliveries.give_up_in_flight(session, self._id)
                step = self._next(session)
            self._trouble = None
            if isinstance(step, Exception):
                raise step
            if step is None:
                self._count()
                return False
            if not isinstance(step, list):
                time.sleep(step)
                continue
            while step and not self._trouble and time.monotonic() < until:
                with self._settling() as session:
                    claimed, step = deliveries.claim(session, step[: self._at_once]), step[self._at_once :]
                self._send(claimed)
        return True

    def close(self) -> None:
        """Not by `run.write`: what is known of the last mails is kept after a cancel too."""
        if self._answers:
            with suppress(Unavailable), self._run.db.write(wait=1) as session:
                deliveries.settle(session, self._answers)
        self._connection.close()

    @contextmanager
    def _settling(self) -> Iterator[Session]:
        """A write that also records the last answers, so that a few mails cost one commit."""
        with self._run.write() as session:
            deliveries.settle(session, self._answers)
            yield session
        self._answers = {}

    def _count(self) -> None:
        with self._run.read() as session:
            counts = deliveries.tally(session, self._id)
        self._run.total = sum(dict(counts).values())
        self._run.done = self._run.total - counts.waiting

    def _next(self, session: Session) -> list[Due] | float | BlogError | None:
        """Mails to send, seconds to sleep, what to raise once the transaction is committed, or nothing."""
        row, now = session.get_one(MailingProgress, self._id), clock.now()
        self._run.owner(session).require("editor", "send a post to subscribers")
        progress.check_may_go(session, row)
        if self._took_one:
            row.pauses, row.note, self._took_one = 0, "", False
        if self._trouble:
            if not self._trouble.may_pass or row.pauses >= len(outbox.RETRY_SECONDS):
                return self._trouble
            row.due_at, row.pauses, row.note = outbox.retry_at(row.pauses), row.pauses + 1, str(self._trouble)
        if row.due_at > now or row.job_id != self._run.id:
            return self._wait(session, row, row.due_at)
        if per_hour := self._setup.per_hour:
            pause = progress.seconds_until_next(session, per_hour)
            if pause > 0:
                return (
                    pause if pause < 2 else TryLater(f"At most {per_hour:,} mails go in an hour.", int(pause))
                )
        if (due := deliveries.due(session, self._id, 1 if per_hour else _LOOKED_UP)) is not None:
            row.last_mail_at = now
            return due
        if retry_at := deliveries.next_retry(session, self._id):
            row.note = "The mail server put some off, and they will be tried again."
            return self._wait(session, row, retry_at)
        row.ended_at, row.note = now, ""
        return None

    def _wait(self, session: Session, row: MailingProgress, until: datetime) -> TryLater | None:
        if row.job_id != self._run.id:  # it was handed on just before a crash
            return None
        if until - clock.now() > _SHORT_WAIT:
            progress.queue(session, row, self._run.owner(session), until)
            return None
        return TryLater(row.note, 1)

    def _send(self, claimed: list[Due]) -> None:
        run, began = self._run, time.monotonic()
        self._answers = dict.fromkeys(claimed, "waiting")
        with run.db.glance() as connection:
            for one in claimed:
                run.check()
                goes_on, is_subscribed = deliveries.still_wanted(connection, run.id, one)
                if not goes_on:
                    raise Stopped
                self._answers[one] = "unknown"  # should anything unforeseen be raised
                self._answers[one] = self._hand_over(one) if is_subscribed else "skipped"
                if self._trouble:
                    return
                run.done += 1
                run.note_progress()
        each = (time.monotonic() - began + 1e-6) / max(1, len(claimed))
        self._at_once = max(1, min(MOST_IN_FLIGHT, 2 * len(claimed), int(_CLAIM_SECONDS / each)))

    def _hand_over(self, one: Due) -> smtp.Answer | str:
        to = messages.routable(one.recipient.email)
        message = self._copies.addressed(to, one.recipient.leaving_url)
        try:
            answer = self._connection.send(to, message)
        except smtp.ServerFailure as failure:
            self._trouble = failure
            return "waiting"
        if answer.outcome == "sent":
            self._failures, self._took_one = 0, True
        elif answer.outcome != "bounced" and not one.tries:
            self._failures += 1
        if self._failures == FAILURES_IN_A_ROW:
            why = f"The mail server took none of {FAILURES_IN_A_ROW} mails in a row: {answer.reply}"
            self._failures, self._trouble = 0, smtp.ServerFailure(why, may_pass=answer.outcome == "deferred")
        return answer
