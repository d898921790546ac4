"""An answer as the console shows it: the model's words, with a card or a chart where code wrote lines."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from blogagent.errors import NotFound
from blogagent.schemas.changes import ChangeDetail
from blogagent.schemas.chat import Step
from blogagent.services import changes
from blogagent.services.people.access import Actor
from blogagent.web.console.charts import Chart, of_step


@dataclass(frozen=True)
class Block:
    text: str = ""  # Markdown
    by_code: bool = False
    failed: bool = False
    change: ChangeDetail | None = None
    chart: Chart | None = None


@dataclass
class Layout:
    """Keeps the changes that it has read, since a streamed answer is laid out many times."""

    actor: Actor
    _changes: dict[int, ChangeDetail] = field(default_factory=dict)

    def blocks(
        self, session: Session, reply: str, steps: Sequence[Step], error: str | None
    ) -> Iterator[Block]:
        """Cards come from the steps, so nothing that a model writes can pass for one."""
        reply = reply.removesuffix(error or "")
        for step in steps:
            if step.receipt:
                before, found, after = reply.partition(step.receipt.strip())
                if found:
                    yield Block(before.strip())
                    reply = after
                yield self._receipt(session, step)
        yield Block(reply.strip())
        yield Block(error or "", failed=True)

    def _receipt(self, session: Session, step: Step) -> Block:
        if step.change_id:
            with suppress(NotFound):  # they have since lost the right to see it
                if step.change_id not in self._changes:
                    detail = changes.get_card(session, self.actor, step.change_id)
                    self._changes[detail.id] = detail
                return Block(step.remark, change=self._changes[step.change_id])
        return Block(step.receipt, by_code=True, failed=not step.ok, chart=of_step(step))
