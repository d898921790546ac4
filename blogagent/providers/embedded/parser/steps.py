"""Carrying out a parsed request, one step of the agent's loop at a time.

The model never words a result: when the calls are done it says nothing, and the results are the reply.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import takewhile
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from blogagent.providers.embedded.parser import wording
from blogagent.providers.embedded.parser.blog import Blog
from blogagent.providers.embedded.parser.calls import MODELS, POINTER, SIGNATURES, Call
from blogagent.providers.embedded.parser.focus import Focus, Unclear
from blogagent.providers.embedded.parser.reader import Complete, parse
from blogagent.providers.embedded.writer import Writer
from blogagent.services.chat.notes import HEADING
from blogagent.text import fold
from blogagent.tools import TOOLS
from blogagent.tools.search import CLEAR

MOST_WRITTEN = 5  # each takes a quarter of a minute
_YES = re.compile(r"(y|yes|yeah|yep|correct|right|exactly|si|oui|ja|sim)( please| thanks)?")
_NO = re.compile(r"(n|no|nope|non|nein|nao|cancel)( thanks)?")

ToolUse = tuple[str, dict[str, Any]]


@dataclass
class Plan:
    """How a request was read. It is kept on the model's messages, and so is replayed with them."""

    request: str
    line: str
    calls: list[Call]
    done: int = 0
    is_asked: bool = False  # the person was asked whether it is right

    @staticmethod
    def last_in(messages: Sequence[BaseMessage]) -> "Plan | None":
        stored = [plan for message in messages if (plan := message.response_metadata.get("plan"))]
        return (
            Plan(**stored[-1] | {"calls": [Call(**call) for call in stored[-1]["calls"]]}) if stored else None
        )

    def message(self, text: str = "", uses: Sequence[ToolUse] = (), **more: Any) -> AIMessage:
        calls = [{"name": name, "args": arguments, "id": uuid4().hex} for name, arguments in uses]
        return AIMessage(text, tool_calls=calls, response_metadata={"plan": asdict(self), **more})


class Steps:
    def __init__(
        self, messages: Sequence[BaseMessage], blog: Blog, complete: Complete, writer: Writer
    ) -> None:
        starts = [at for at, message in enumerate(messages) if isinstance(message, HumanMessage)]
        ends = [*starts[1:], len(messages)]
        *self._earlier, self._turn = (messages[start:end] for start, end in zip(starts, ends, strict=True))
        self._notes = "".join(m.text for m in messages if isinstance(m, SystemMessage)).partition(HEADING)[2]
        self._blog, self._complete, self._writer = blog, complete, writer
        self._focus = Focus(blog)
        self._focus.follow(messages)

    def next(self) -> AIMessage:
        if not (plan := Plan.last_in(self._turn)):
            return self._begin(self._turn[0].text)
        if any(isinstance(message, ToolMessage) and message.status == "error" for message in self._turn):
            return AIMessage("")
        return self._go_on(plan) if plan.done < len(plan.calls) else AIMessage(self._answer(plan))

    def _begin(self, request: str) -> AIMessage:
        bare = " ".join(re.findall(r"\w+", fold(request)))
        last = Plan.last_in(self._earlier[-1]) if self._earlier else None
        if _YES.fullmatch(bare) or _NO.fullmatch(bare):
            if not (last and last.is_asked):
                return AIMessage(wording.NOTHING_WAITS)
            return (
                self._go_on(replace(last, is_asked=False))
                if _YES.fullmatch(bare)
                else AIMessage(wording.DECLINED)
            )
        plans = [(turn[0].text, Plan.last_in(turn)) for turn in self._earlier]
        earlier = [(said, plan.line) for said, plan in plans if plan and plan.request == said]
        read = parse(request, earlier, self._blog.names(), self._complete)
        plan = Plan(request, read.line, read.calls)
        # Half of a request is not carried out: the other half may be its condition.
        if refusals := [call.name for call in read.calls if call.name in ("cannot", "foreign")]:
            return plan.message(wording.REPLIES[refusals[0]])
        plan.calls = [call for call in read.calls if call.name not in (*wording.REPLIES, "chat")]
        if read.is_sure and not plan.calls:
            return plan.message(wording.REPLIES.get(read.calls[0].name) or self._writer.small_talk(request))
        if read.is_sure:
            return self._go_on(plan)
        plan.is_asked = bool(plan.calls)
        return plan.message(wording.checking(plan.calls) if plan.calls else wording.UNSURE)

    def _go_on(self, plan: Plan) -> AIMessage:
        """Calls of one tool share a step, since a turn has few. A pointer waits for the results before it."""
        first, *rest = plan.calls[plan.done :]
        step = [first, *takewhile(lambda call: call.name == first.name and not _points(call), rest)]
        plan = replace(plan, done=plan.done + len(step))
        try:
            if first.name in ("show_notes", "show_sources"):
                return plan.message(self._after_results(self._recalled(first.name)))
            uses = [use for call in step for use in self._uses(call, plan.request)]
            return plan.message(uses=uses) if uses or plan.done == len(plan.calls) else self._go_on(plan)
        except Unclear as question:
            if _points(first) and _found_nothing(self._turn[-1]):
                return plan.message(self._after_results("So there is nothing to do that to."))
            return plan.message(self._after_results(str(question)), choices=question.choices)

    def _uses(self, call: Call, request: str) -> list[ToolUse]:
        for name, field in MODELS[call.name].model_fields.items():
            if field.is_required() and name in SIGNATURES[call.name] and name not in call.arguments:
                raise Unclear(wording.asking_for(name, call))
        return [
            use for given in self._focus.arguments(call, request) for use in self._as_tools(call.name, given)
        ]

    def _as_tools(self, name: str, given: dict[str, Any]) -> list[ToolUse]:
        match name:
            case "write_post":
                return self._written(**given)
            case "extend_post":
                paragraph = self._writer.paragraph(given["topic"], self._notes)
                return [("update_post", {"post": given["post"], "append": paragraph})]
            case "read_post":
                return [("get_post", given)]
            case "research":
                return [("research", given | {"queries": [given["question"]]})]
            case "more":
                return [self._next_page()]
            case "instead":
                return [("undo", {"change": change}) for change in reversed(self._last_changes())]
        return [(name, given)]

    def _last_changes(self) -> list[int]:
        """Those of the last request that stand. A preview that still waits does no harm."""
        turn = next((turn for turn in reversed(self._earlier) if Plan.last_in(turn)), ())
        results = (message for message in turn if isinstance(message, ToolMessage) and message.name != "undo")
        made = dict.fromkeys(result.artifact["change_id"] for result in results if result.status != "error")
        return [change for change in made if change and self._blog.can_undo(change)]

    def _written(self, topic: str = "", title: str = "", count: int = 1, **rest: Any) -> list[ToolUse]:
        if not 0 < count <= MOST_WRITTEN:
            raise Unclear(f"I write 1 to {MOST_WRITTEN} posts at a time. Would you like that, or mock posts?")
        posts = [self._writer.post(topic, "" if n else title, n, self._notes) for n in range(count)]
        return [("create_post", {"title": heading, "content": body, **rest}) for heading, body in posts]

    def _next_page(self) -> ToolUse:
        for call, _ in reversed(self._focus.made):
            fields = TOOLS[call["name"]].arguments.model_fields if call["name"] in TOOLS else {}
            if key := next((key for key in ("page", "part") if key in fields), None):
                return call["name"], call["args"] | {key: call["args"].get(key, 1) + 1}
        raise Unclear("More of what? I have listed nothing lately.")

    def _recalled(self, name: str) -> str:
        if name == "show_notes":
            return f"I keep these notes:\n{self._notes}" if self._notes else "I have no notes yet."
        read = [
            result.text for _, result in self._focus.made if (result.artifact["data"] or {}).get("sources")
        ]
        return read[-1].partition("\n\nFindings:")[0] if read else "I have looked nothing up lately."

    def _after_results(self, words: str) -> str:
        """Once the model speaks, the reply holds the lists that it looked at only if it repeats them."""
        results = [m for m in self._turn if isinstance(m, ToolMessage) and (m.name or "").startswith("list_")]
        return "\n\n".join([*(result.text for result in results), words])

    def _answer(self, plan: Plan) -> str:
        """Words of the writer's, where the request was about what posts say."""
        result = self._turn[-1].text
        if plan.calls[-1].name == "read_post":
            heading, _, body = result.partition("\n\n")
            said = self._writer.answer(plan.request, body)
            return f"{heading}\n\n{said}" if said else ""
        if plan.calls[-1].name == "search_posts" and result.startswith(CLEAR) and self._writer.is_at_hand():
            passages = [
                line[2:].rpartition(" — ")[0] for line in result.splitlines() if line.startswith("> ")
            ]
            return self._writer.answer(plan.request, "\n\n".join(passages[:2]), is_shown=True)
        return ""


def _points(call: Call) -> bool:
    return any(POINTER.fullmatch(str(value)) for values in call.arguments.values() for value in values)


def _found_nothing(message: BaseMessage) -> bool:
    return isinstance(message, ToolMessage) and (message.artifact["data"] or {}).get("total") == 0
