"""What a job says in the conversation that asked for it. It is one answer, filed as a turn of its own."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from blogagent.models import Change, Job, JobStatus, Message, Turn
from blogagent.schemas.chat import ChatResponse, Step
from blogagent.services.changes.log import changes_of
from blogagent.services.chat import metering
from blogagent.services.people.access import Actor

_ENDINGS = {"done": "is done", "failed": "failed", "cancelled": "was cancelled"}
_HOW_TO_DECIDE = (
    "**Waiting for approval:** [change {0}](/admin/changes/{0}). Say **yes** to apply it, "
    "**yes, except** and the numbers of any posts to leave out, or **no** to drop it."
)


def tell(
    session: Session, job_id: int, text: str, steps: Sequence[Step] = (), *, for_model: bool = False
) -> None:
    """For the owner alone, whereas admins see every job's report. It replaces what was told before."""
    job = session.get_one(Job, job_id)
    if conversation := _conversation_of(session, job):
        session.execute(delete(Message).filter_by(turn_id=job.turn_id))
        where = {"user_id": job.owner_id, "conversation": conversation, "turn_id": job.turn_id}
        said = {"steps": [step.model_dump() for step in steps], "transcript": [] if for_model else None}
        session.add(Message(role="assistant", content=text, unread=True, **where, **said))


def tell_preview(session: Session, job_id: int, change_id: int, differences: str) -> None:
    """For a job that ends in a preview, so that a terminal or a program shows what a yes would apply."""
    _ask_to_decide(ending := _ending(session.get_one(Job, job_id), "done", change_id), differences)
    tell(session, job_id, ending.receipt, [ending])


def _ask_to_decide(ending: Step, differences: str) -> None:
    paragraphs = ending.receipt, differences, _HOW_TO_DECIDE.format(ending.change_id)
    ending.waiting, ending.receipt = True, "\n\n".join(filter(None, paragraphs))


def _told_by(session: Session, job: Job) -> Message | None:
    return session.scalar(select(Message).filter_by(turn_id=job.turn_id, role="assistant"))


def report_job(session: Session, job: Job, change_id: int | None) -> None:
    """How it ended, after whatever it has told. A bare "undo" then takes back the job's change."""
    if not (conversation := _conversation_of(session, job)):
        return
    told = _told_by(session, job)
    steps = [Step(**step) for step in told.steps] if told else []
    has_answered = told or (job.conversation and not job.report)  # a routine answers in an ordinary turn
    if not (job.status == "done" and has_answered and change_id in (None, *(s.change_id for s in steps))):
        ending = _ending(job, job.status, change_id)
        if change_id and session.get_one(Change, change_id).status == "pending":
            _ask_to_decide(ending, "")
        text = f"{told.content}\n\n{ending.receipt}" if told else ending.receipt
        tell(session, job.id, text, [*steps, ending], for_model=bool(told and told.transcript is not None))
    if _told_by(session, job):
        session.add(Turn(id=job.turn_id, fingerprint="", user_id=job.owner_id, conversation=conversation))


def take_answer(session: Session, actor: Actor, job_id: int) -> ChatResponse:
    """What a job that has ended said, which then counts as read."""
    job = session.get_one(Job, job_id)
    reply, steps = _ending(job, job.status, None).receipt, []
    if told := _told_by(session, job):
        reply, steps, told.unread = told.content, [Step(**step) for step in told.steps], False
    return ChatResponse(
        reply=reply,
        conversation=told.conversation if told else "",
        steps=steps,
        changes=changes_of(session, actor, [job.turn_id], []),
        usage=metering.used_by(session, actor, job.turn_id),
        error=None if job.status == "done" else job.report or "It was cancelled.",
    )


def _ending(job: Job, status: JobStatus, change_id: int | None) -> Step:
    text = f"Job {job.id}, “{job.title}”, {_ENDINGS[status]}. {job.report}".strip()
    if job.conversation and status == "done":  # nobody started it just now, so its number says nothing
        text = job.report or text
    step = Step(tool=job.kind, arguments={}, result=text, ok=status != "failed", change_id=change_id)
    step.receipt = step.remark = text
    step.seconds = max(
        0, ((job.finished_at or job.created_at) - (job.run_at or job.created_at)).total_seconds()
    )
    step.data = {"job": job.id, "posts": job.arguments.get("posts", [])}  # by which erasure finds it
    return step


def _conversation_of(session: Session, job: Job) -> str | None:
    """None if nobody asked in chat, or they have forgotten the conversation."""
    return job.conversation or session.scalar(select(Turn.conversation).filter_by(id=job.asked_in or ""))
