"""A job that a model asked for. The request waits as a change, so it is approved as any change is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from sqlalchemy.orm import Session

from blogagent.models import JobRequest
from blogagent.services.changes import Delta, Names, Table
from blogagent.services.people.access import Actor, actor_for
from blogagent.services.upkeep import jobs


def propose(
    session: Session, actor: Actor, kind: jobs.JobKind, arguments: Mapping[str, Any], does: str
) -> None:
    """`does` ends the sentence "Start a job that…", and is all that the person is shown."""
    asker = {"user_id": actor.id, "channel": actor.channel, "asked_in": actor.turn_id}
    session.add(JobRequest(kind=kind.name, title=kind.title, arguments=dict(arguments), does=does, **asker))


class JobRequests(Table):
    model = JobRequest
    noun = "job request"
    links: ClassVar = {"user_id": "users"}
    hidden = ("user_id", "channel", "asked_in", "kind", "title", "arguments", "does")  # its phrase tells it
    final = True  # it is the job that is cancelled, or the job's change that is undone

    def authorize(self, actor: Actor, delta: Delta) -> None:
        """Anyone may ask for a job of their own. Its kind checks their rights, and again as it runs."""
        if delta.last("user_id") != actor.id:
            super().authorize(actor, delta)

    def is_public(self, session: Session, delta: Delta) -> bool:
        return False

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield "the job would then go ahead without asking again"

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        yield f"Start a job that {delta.last('does')}"

    def page(self, row_id: int) -> str:
        return "/admin/jobs"

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        for request in (session.get_one(JobRequest, d.id) for d in deltas if d.action == "create"):
            owner = replace(actor_for(session, request.user_id, request.channel), turn_id=request.asked_in)
            jobs.start(session, jobs.JobKind(request.kind, request.title), owner, request.arguments)
