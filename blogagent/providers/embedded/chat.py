"""The embedded model as a LangChain chat model.

A model this small invents arguments when left to write tool calls freely, so `reading` has it choose
from what the request holds. It never words a result either: when the calls are done it says nothing,
and the results themselves are the reply.
"""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from pydantic import ValidationError

from blogagent.providers.embedded.engine import Completion, Engine
from blogagent.providers.embedded.reading.focus import Reading, focus_of
from blogagent.providers.embedded.reading.intents import INTENTS
from blogagent.providers.embedded.reading.intents.base import Given, Question
from blogagent.providers.embedded.reading.reader import Reader
from blogagent.providers.embedded.reading.routing import Router
from blogagent.providers.embedded.writer import Writer
from blogagent.services.chat.notes import HEADING
from blogagent.services.references import Vocabulary

_EXAMPLES = (
    "“how many drafts do we have?”, “write a post about sourdough”, “publish it on Friday at noon” or “undo”"
)
# The model is not trusted to describe the product, or to say what it did not do.
_ASIDES = {
    "help": "I add and change people; write, find, count, edit, tag, publish, schedule and trash posts; make "
    f"mock data; and undo any of it. Try {_EXAMPLES}.",
    "hold": "I have changed nothing. When you want something done, tell me to do it. Whatever deletes or "
    "reaches readers comes as a preview for you to approve first, and can be undone afterwards.",
    "unsupported": "I can't do that as it stands. To edit a post, give me the exact words: replace “old” "
    "with “new” in the post. Passwords, tokens, images, imports and emptying the trash are in the console, "
    "at /admin. What would you like to do?",
    "exception": "I can't leave some out of a selection, so I have done nothing. Which posts do you mean? "
    "Name them, or give their author, tag, status or dates.",
    "unsure": f"I'm not sure what you would like. Could you put it another way? For example, {_EXAMPLES}.",
}


@dataclass
class _Meter:
    """Completions for one model call, and the tokens that they took."""

    engine: Engine
    cancel: threading.Event | None
    read: int = 0
    written: int = 0

    def __call__(self, prompt: str, **options: Any) -> Completion:
        done = self.engine.complete(prompt, cancel=self.cancel, **options)
        self.read, self.written = self.read + done.prompt_tokens, self.written + done.output_tokens
        return done

    def result(self, message: AIMessage) -> ChatResult:
        total = self.read + self.written
        message.usage_metadata = {
            "input_tokens": self.read,
            "output_tokens": self.written,
            "total_tokens": total,
        }
        return ChatResult(generations=[ChatGeneration(message=message)])


class EmbeddedChatModel(BaseChatModel):
    engine: Engine
    router: Router

    @property
    def _llm_type(self) -> str:
        return "embedded"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[Any, AIMessage]:
        """It knows the blog's own tools, and its grammar admits only the names in `vocabulary`."""
        return self.bind(vocabulary=options["vocabulary"])

    def with_structured_output(
        self, schema: Any, *, include_raw: bool = False, **_: Any
    ) -> Runnable[Any, Any]:
        def parse(reply: AIMessage) -> Any:
            try:
                parsed, error = schema.model_validate_json(reply.text), None
            except ValidationError as invalid:  # under a grammar, only a reply that was cut off
                if not include_raw:
                    raise
                parsed, error = None, invalid
            return {"raw": reply, "parsed": parsed, "parsing_error": error} if include_raw else parsed

        return self.bind(schema=schema.model_json_schema()) | parse

    def _generate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        return asyncio.run(self._agenerate(messages, **options))

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        if (blog := options.get("vocabulary")) is None:
            return await self.engine.run(
                lambda cancel: self._plain(messages, options, _Meter(self.engine, cancel))
            )
        return await self.engine.run(
            lambda cancel: self._next_step(messages, blog, _Meter(self.engine, cancel))
        )

    def _plain(self, messages: list[BaseMessage], options: Mapping[str, Any], meter: _Meter) -> ChatResult:
        roles = {"system": "system", "ai": "assistant"}
        prompt = self.engine.render(
            [{"role": roles.get(m.type, "user"), "content": m.text} for m in messages]
        )
        done = meter(prompt, grammar=options.get("schema"), max_tokens=options.get("max_tokens", 600))
        return meter.result(
            AIMessage(done.text, response_metadata={"finish_reason": "length" if done.cut_off else "stop"})
        )

    def _next_step(self, messages: list[BaseMessage], blog: Vocabulary, meter: _Meter) -> ChatResult:
        """Go on with the request in hand, then with the next one in the message, and stop at an error."""
        start = max(at for at, message in enumerate(messages) if isinstance(message, HumanMessage))
        if any(isinstance(m, ToolMessage) and m.status == "error" for m in messages[start:]):
            return meter.result(AIMessage(""))
        reader = Reader(self.router, blog, meter)
        requests = reader.requests(messages[start].text)
        _, _, style = "".join(m.text for m in messages if isinstance(m, SystemMessage)).partition(HEADING)
        reading, results = _progress(messages[start:])
        for clause in range(reading.clause if reading else 0, len(requests)):
            if not reading or reading.clause != clause:
                reading, results = reader.read(requests[clause], focus_of(messages)), []
                reading.clause = clause
            writer = Writer(
                self.engine, meter, requests[clause], style and f"\nFollow these rules:{style[:1200]}"
            )
            if message := _recall(reading, messages, style) or _act(reading, results, writer):
                message.response_metadata["reading"] = asdict(reading)
                return meter.result(message)
        return meter.result(AIMessage(""))


def _progress(turn: Sequence[BaseMessage]) -> tuple[Reading | None, list[list[ToolMessage]]]:
    """The reading in hand, and the results of each step taken for it."""
    current, results = None, list[list[ToolMessage]]()
    for at, message in enumerate(turn):
        if reading := Reading.of(message):
            following = takewhile(lambda later: not isinstance(later, AIMessage), turn[at + 1 :])
            step = [later for later in following if isinstance(later, ToolMessage)]
            current, results = reading, [*(results if reading == current else []), step]
    return current, results


def _recall(reading: Reading, messages: Sequence[BaseMessage], notes: str) -> AIMessage | None:
    """Answers that stand in the prompt already."""
    if reading.intent == "notes":
        return AIMessage(f"I keep these notes:\n{notes}" if notes else "I have no notes yet.")
    if reading.intent != "sources":
        return None
    read = [
        m.text for m in messages if isinstance(m, ToolMessage) and (m.artifact["data"] or {}).get("sources")
    ]
    return AIMessage(read[-1].partition("\n\nFindings:")[0] if read else "I have looked nothing up lately.")


def _act(reading: Reading, results: list[list[ToolMessage]], writer: Writer) -> AIMessage | None:
    if reading.intent == "chat":
        return AIMessage(writer.small_talk())
    if reading.intent in _ASIDES:
        return AIMessage(_ASIDES[reading.intent])
    plan = INTENTS[reading.intent].plan(Given(reading.slots, writer))
    try:
        step = next(plan)
        for result in results:
            step = plan.send(result)
    except StopIteration:
        return None
    except Question as question:
        return AIMessage(
            "\n\n".join(filter(None, [*(r.text for step in results for r in step), str(question)]))
        )
    made = [
        {"name": name, "args": {k: v for k, v in arguments.items() if v is not None}, "id": uuid4().hex}
        for name, arguments in (step() if callable(step) else step)
    ]
    return AIMessage("", tool_calls=made)
