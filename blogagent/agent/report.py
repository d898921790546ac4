"""What the person is told during a turn: a stream of AG-UI events, whose text adds up to the reply."""

import asyncio
import json
from typing import Any
from uuid import uuid4

from ag_ui import core as ag

from blogagent.schemas.chat import ChatResponse, Step
from blogagent.tools import Result


class Report:
    def __init__(self, conversation: str, turn_id: str) -> None:
        self.turn_id, self.reply = turn_id, ""
        self.steps: list[Step] = []
        self._ids = {"thread_id": conversation, "run_id": turn_id}
        self._message_id = f"answer-{turn_id}"
        self._call_id = ""
        self._new_paragraph = False
        self._events: asyncio.Queue[ag.BaseEvent | None] = asyncio.Queue()
        self._emit(ag.RunStartedEvent(thread_id=conversation, run_id=turn_id))

    async def next_event(self) -> ag.BaseEvent | None:
        """None once the turn is over."""
        return await self._events.get()

    def words(self, text: str) -> None:
        """The next piece of the model's prose."""
        if self._new_paragraph or not self.reply:
            text = text.lstrip()
        if not text:
            return
        if not self.reply:
            self._emit(ag.TextMessageStartEvent(message_id=self._message_id, role="assistant"))
        elif self._new_paragraph:
            text = f"\n\n{text}"
        self._new_paragraph = False
        self.reply += text
        self._emit(ag.TextMessageContentEvent(message_id=self._message_id, delta=text))

    def paragraph(self, text: str) -> None:
        """Lines that code rendered."""
        self._new_paragraph = True
        self.words(text)
        self._new_paragraph = True

    def status(self, words: str, progress: float | None) -> None:
        self._emit(ag.CustomEvent(name="model_status", value={"words": words, "progress": progress}))

    def step_started(self, tool: str, arguments: dict[str, Any]) -> None:
        self._call_id = uuid4().hex  # not the provider's, which may repeat
        self._emit(ag.ToolCallStartEvent(tool_call_id=self._call_id, tool_call_name=tool))
        self._emit(ag.ToolCallArgsEvent(tool_call_id=self._call_id, delta=json.dumps(arguments)))
        self._emit(ag.ToolCallEndEvent(tool_call_id=self._call_id))

    def step_ended(self, tool: str, arguments: dict[str, Any], result: Result, seconds: float) -> None:
        step = Step(tool=tool, arguments=arguments, result=result.text, ok=result.ok, data=result.data)
        step.seconds, step.receipt, step.remark = round(seconds, 3), result.receipt, result.remark
        if result.change:
            step.change_id, step.waiting = result.change.id, result.change.status == "pending"
        self.steps.append(step)
        self._emit_result(step)
        self.paragraph(result.receipt)

    def relay(self, answer: ChatResponse) -> None:
        """What a job has said."""
        for step in answer.steps:
            self.step_started(step.tool, step.arguments)
            self._emit_result(step)
        self.paragraph(answer.reply)

    def finish(self, response: ChatResponse | None, error: str | None) -> None:
        if self.reply:
            self._emit(ag.TextMessageEndEvent(message_id=self._message_id))
        result = response and response.model_dump(mode="json")
        if error:
            self._emit(ag.CustomEvent(name="result", value=result))
            self._emit(ag.RunErrorEvent(message=error))
        else:
            self._emit(ag.RunFinishedEvent(result=result, **self._ids))
        self._events.put_nowait(None)

    def _emit_result(self, step: Step) -> None:
        self._emit(
            ag.ToolCallResultEvent(message_id=uuid4().hex, tool_call_id=self._call_id, content=step.result)
        )
        self._emit(ag.CustomEvent(name="step", value=step.model_dump()))

    def _emit(self, event: ag.BaseEvent) -> None:
        self._events.put_nowait(event)
