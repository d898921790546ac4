"""Telling a conversation how a job that it asked for has ended."""

from sqlalchemy.orm import Session

from blogagent.models import Job, Message, Turn
from blogagent.schemas.chat import Step

_ENDINGS = {"done": "is done", "failed": "failed", "cancelled": "was cancelled"}


def report_job(session: Session, job: Job, change_id: int | None) -> None:
    """As a turn of its own, so that a bare "undo" takes back the job's change. No model is shown it."""
    asked = session.get(Turn, job.asked_in or "")
    if not (asked and asked.conversation):  # nobody asked in chat, or they have forgotten the conversation
        return
    text = f"Job {job.id}, “{job.title}”, {_ENDINGS[job.status]}. {job.report}".strip()
    step = Step(tool=job.kind, arguments={}, result=text, ok=job.status != "failed", change_id=change_id)
    step.receipt = step.remark = text
    step.seconds = ((job.finished_at or job.created_at) - job.created_at).total_seconds()
    step.data = {"job": job.id, "posts": job.arguments.get("posts", [])}  # by which erasure finds it
    where = {"user_id": asked.user_id, "conversation": asked.conversation}
    session.add(Turn(id=job.turn_id, fingerprint="", **where))
    session.add(
        Message(turn_id=job.turn_id, role="assistant", content=text, steps=[step.model_dump()], **where)
    )
