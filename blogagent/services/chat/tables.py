"""The declarations of the agent's notes, of research plans and of routines."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy.orm import Session

from blogagent import clock, limits
from blogagent.errors import Conflict, Forbidden
from blogagent.models import Audience, Change, Note, ResearchPlan, Routine
from blogagent.services.changes import ROWS, Delta, Names, Table
from blogagent.services.chat import research_plans, routines
from blogagent.services.people.access import Actor
from blogagent.services.schedules import next_time
from blogagent.text import listed, quoted


class _Personal(Table):
    """Rows of one person's, or with no `user_id` everyone's. No reader sees them."""

    links = {"user_id": "users"}
    counted_in_turn = False

    def authorize(self, actor: Actor, delta: Delta) -> None:
        if delta.last("user_id") is None:
            actor.require("editor", f"keep or forget a {self.noun} for everyone")
        elif delta.last("user_id") != actor.id:
            raise Forbidden("That is someone else's, and only they can change it.")

    def is_public(self, session: Session, delta: Delta) -> bool:
        return False


class Notes(_Personal):
    model = Note
    noun = "note"
    hidden = ("text", "user_id")  # its label tells it in full

    def audience(self, delta: Delta) -> Audience:
        return "nobody" if delta.last("user_id") else "admins"

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        if delta.action == "delete" and delta.was("user_id") is None:
            yield "it removes a note that everyone relies on"

    def label(self, delta: Delta) -> str:
        return f"note {delta.id} {quoted(delta.first('text'), limits.NOTE_CHARACTERS)}"

    def kind(self, delta: Delta, names: Names) -> str:
        return "personal note" if delta.last("user_id") else "blog-wide note"

    def page(self, row_id: int) -> str:
        return "/admin/notes"


class ResearchPlans(_Personal):
    model = ResearchPlan
    noun = "research plan"
    hidden = ("user_id", "question", "queries", "draft")  # its phrase tells it in full
    final = True  # nothing can be unsent

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        yield "the question and the searches would leave this machine"

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        """Nothing is clipped, since this is what the person lets out."""
        texts = delta.last("question"), *delta.last("queries")
        question, *queries = (quoted(text, limits.RESEARCH_CHARACTERS) for text in texts)
        draft = " for a draft" if delta.last("draft") else ""
        yield f"Allow web research{draft} on {question}, searching for {listed(queries)}"

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        for delta in deltas:
            if delta.action == "create":
                research_plans.start(session, delta.id)


class Routines(_Personal):
    model = Routine
    noun = "routine"
    links = {"user_id": "users", "post_ids": "posts"}
    outlives = ("post_ids",)
    context = ("action", "message", "schedule", "cron", "paused")
    hidden = (*context, "user_id", "post_ids", "seen")  # its phrases tell it in full

    def audience(self, delta: Delta) -> Audience:
        return "editors" if delta.last("post_ids") else "nobody"

    def authorize(self, actor: Actor, delta: Delta) -> None:
        if not (delta.last("post_ids") and actor.is_at_least("editor")):
            super().authorize(actor, delta)

    def reasons_to_wait(self, session: Session, actor: Actor, delta: Delta) -> Iterator[str]:
        if delta.last("post_ids"):
            yield "it settles what happens to posts later, without asking again"
        elif delta.action == "delete":
            yield "it removes a routine"
        elif not (delta.fields == ["paused"] and delta.now("paused")):
            yield "it would run while you are away"

    def relies_on(self, delta: Delta) -> Iterable[str]:
        return ("message", "schedule")

    def label(self, delta: Delta) -> str:
        return (
            f"routine {delta.id} {quoted(delta.first('message')) if delta.first('message') else ''}".strip()
        )

    def phrases(self, delta: Delta, names: Names) -> Iterator[str]:
        if delta.action == "delete" or (delta.changed("paused") and delta.now("paused")):
            yield f"{'Remove' if delta.action == 'delete' else 'Pause'} {ROWS}"
        if delta.action == "create":
            yield f"Arrange for routine {delta.id} to {self._plan(delta, names)}"
        elif delta.changed("message", "schedule"):
            yield f"Change routine {delta.id} to {self._plan(delta, names)}"
        elif delta.changed("paused") and not delta.now("paused"):
            yield f"Resume routine {delta.id}, to {self._plan(delta, names)}"

    def _plan(self, delta: Delta, names: Names) -> str:
        """Nothing of the message is clipped, since it is what the person lets run."""
        action, cron = delta.now("action"), delta.now("cron")
        if post_ids := delta.now("post_ids"):
            what = routines.move_in_words(action, post_ids, lambda i: quoted(names.name("posts", i)))
        else:
            message = quoted(delta.now("message"), limits.ROUTINE_CHARACTERS)
            what = f"ask the agent {message}" if action == "ask" else f"show the reminder {message}"
        if not cron:
            return f"{what} on {names.time(delta.now('schedule'))}"
        next_run = None if delta.now("paused") else next_time(cron, names.zone, names.now)
        return f"{what} {routines.when_in_words(cron, next_run, names.zone)}"

    def page(self, row_id: int) -> str:
        return "/admin/routines"

    def on_approval(self, session: Session, preview: Change, deltas: Sequence[Delta]) -> None:
        for routine in (session.get_one(Routine, d.id) for d in deltas if d.after and not preview.undoes):
            if routine.once_at and routine.once_at <= clock.now():
                raise Conflict(f"The time in change {preview.id} passed while it waited. Ask for it again.")

    def after_apply(self, session: Session, deltas: Sequence[Delta]) -> None:
        moved = [d.id for d in deltas if d.action != "update" or d.changed("schedule", "paused")]
        routines.requeue(session, moved)
