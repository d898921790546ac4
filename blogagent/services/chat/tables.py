"""The declarations of the agent's notes and of research plans."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from blogagent import limits
from blogagent.errors import Forbidden
from blogagent.models import Audience, Note, ResearchPlan
from blogagent.services.changes import Delta, Names, Table
from blogagent.services.people.access import Actor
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
