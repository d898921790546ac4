"""What the conversation so far makes of "she", "it" and "the second one"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from blogagent import limits
from blogagent.errors import Ambiguous, BlogError, NotFound
from blogagent.providers.embedded.parser.blog import Blog
from blogagent.providers.embedded.parser.calls import MODELS, POINTER, SIGNATURES, Call, Value
from blogagent.schemas.base import as_list
from blogagent.tools.arithmetic import evaluate
from blogagent.tools.selection import ARGUMENTS as CONDITIONS
from blogagent.tools.selection import Targets

# What an argument names, as the key under which results give ids. Any other is a kind of its own.
_ARGUMENTS = {
    "posts": ("post", "posts"),
    "users": ("user", "author", "new_author", "add_coauthor", "remove_coauthor", "give_posts_to"),
    "comments": ("comment", "approve", "spam", "delete", "hold"),
    "changes": ("change",),
    "routines": ("routine",),
    "tag": ("add", "remove", "tags"),
}
_KINDS = {argument: kind for kind, arguments in _ARGUMENTS.items() for argument in arguments}
_WITH_IDS = ("posts", "users", "comments", "changes", "routines", "findings")
_NOUNS = {"posts": "post ", "users": "user "}
_MOST_CALLS = 10
_QUOTES = ('""', "“”", "''", "«»")
_QUANTITY = re.compile(r"\d+(?:\.\d+)? ?(?:°|degrees )? ?[A-Za-z]+")


class Unclear(Exception):
    """A question for the person. `choices` are the ids that "the second one" will then count in."""

    def __init__(self, question: str, choices: dict[str, list[Value]] | None = None) -> None:
        super().__init__(question)
        self.choices = choices or {}


@dataclass
class Focus:
    blog: Blog
    latest: dict[str, list[Value]] = field(default_factory=dict)  # by kind, what was last handled
    listed: dict[str, list[Value]] = field(default_factory=dict)  # a list outlasts a look at one of it
    mentioned: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    selection: dict[str, Any] | None = None  # while it stands for more posts than a result named
    changes: dict[str, int] = field(default_factory=dict)  # the last that each tool made
    made: list[tuple[ToolCall, ToolMessage]] = field(default_factory=list)

    def follow(self, messages: Sequence[BaseMessage]) -> None:
        calls: dict[str | None, ToolCall] = {}
        for message in messages:
            if isinstance(message, AIMessage):
                calls = {call["id"]: call for call in message.tool_calls}
                if not calls:  # what was named in a request that led to a question is still "it"
                    for asked in message.response_metadata.get("plan", {}).get("calls", ()):
                        self._name(asked["arguments"])
                self.listed |= (choices := message.response_metadata.get("choices", {}))
                self.latest |= choices
            elif isinstance(message, ToolMessage) and (call := calls.get(message.tool_call_id)):
                self._note(call, message, joins=message.tool_call_id != next(iter(calls)))

    def _name(self, arguments: dict[str, Any]) -> None:
        for name, value in arguments.items():
            named = [each for each in as_list(value) if each != "me" and not POINTER.fullmatch(str(each))]
            if named and not name.startswith(("exclude", "not_", "except_")):
                self.latest[_kind(name)] = named

    def _note(self, call: ToolCall, result: ToolMessage, *, joins: bool) -> None:
        """`joins` if it is not the first call of its step."""
        self._name(call["args"])
        if result.status == "error":
            return
        data = result.artifact["data"] or {}
        before = self.made[-1][1].artifact["data"] if joins and self.made else {}
        self.made.append((call, result))
        if change := result.artifact["change_id"]:
            self.changes[call["name"]], self.latest["changes"] = change, [change]
        if call["name"] == "undo":  # it names only its first rows, and what it took back is still "it"
            return
        for kind in (kind for kind in _WITH_IDS if isinstance(data.get(kind), list)):
            ids = [*(before or {}).get(kind, ()), *data[kind]]
            self.latest[kind] = [_reference(kind, each) for each in ids]
            self.mentioned[kind].update(ids if len(ids) == 1 else ())
            is_new = call["name"].startswith("create_")
            if call["name"].startswith(("list_", "search_")) or (len(ids) > 1 and (is_new or not change)):
                self.listed[kind] = self.latest[kind]
            if call["name"] == "search_posts":
                self.latest[kind] = self.latest[kind][:1]
            elif _is_cut_short(call, data, len(ids)):
                self.latest[kind] = []  # "them" is more than were listed
        if (
            call["name"] in ("get_post", "list_posts") and len(data["posts"]) == 1
        ):  # the reply named its author
            with suppress(NotFound):
                self.mentioned["users"].add(author := self.blog.author_of(data["posts"][0]))
                self.latest["users"] = [_reference("users", author)]
        if _selects_unnamed(call, data):
            self.selection = {name: v for name, v in call["args"].items() if name in (*CONDITIONS, "exclude")}
        elif "posts" in data or call["args"].keys() & {"post", "posts"}:
            self.selection = None

    def arguments(self, call: Call, request: str) -> list[dict[str, Any]]:
        """For the tool, with pointers resolved and ambiguous names settled. "Them" may take a call each."""
        given, selection = dict(call.arguments), {}
        if given.get("posts") == ["$them"] and self.selection is not None:
            del given["posts"]
            selection = self.selection
        resolved = {
            name: [each for value in values for each in self._resolved(call, name, value, request)]
            for name, values in given.items()
        }
        several = [name for name in resolved if resolved[name][1:] and not SIGNATURES[call.name][name].many]
        if not several:
            return [_within(selection, Call(call.name, resolved))]
        if several not in (["user"], ["post"], ["routine"]) or len(resolved[several[0]]) > _MOST_CALLS:
            raise Unclear("I can do that for one at a time. Which one do you mean?")
        return [Call(call.name, resolved | {several[0]: [one]}).for_tool() for one in resolved[several[0]]]

    def _resolved(self, call: Call, name: str, value: Value, request: str) -> list[Value]:
        kind = _kind(name)
        if isinstance(value, str) and (pointer := POINTER.fullmatch(value)):
            if not (found := self._pointed_at(pointer[1], kind, call, request)):
                raise Unclear("Which do you mean? Please name it.")
            return found
        if kind in _NOUNS and isinstance(value, str):
            try:
                if settled := self.blog.settle(kind, value, call, self.mentioned[kind]):
                    return [_reference(kind, settled)]
            except Ambiguous as question:
                choices = [_reference(kind, each) for each in question.candidates[:5]]
                raise Unclear(str(question), {kind: choices}) from None
        if (
            kind == "text"
            and " " in str(value)
            and any(f"{pair[0]}{value}{pair[1]}" in request for pair in _QUOTES)
        ):
            return [f'"{value}"']  # a phrase, to be found as it stands
        return [value]

    def _pointed_at(self, pointer: str, kind: str, call: Call, request: str) -> list[Value]:
        latest, listed = self.latest.get(kind, []), self.listed.get(kind, [])
        posts = self.latest.get("posts", []) if self.selection is None else []
        latest = posts if kind == "posts" else latest
        match pointer:
            case "message":
                return [request]
            case "it":
                return latest if len(latest) == 1 else []
            case "them":
                return latest if len(latest) != 1 else listed if latest[0] in listed else latest
            case "last":
                return listed[-1:]
            case "author":
                ids = [str(post).removeprefix("post ") for post in posts]
                is_one = len(ids) == 1 and ids[0].isdigit()
                return [_reference("users", self.blog.author_of(int(ids[0])))] if is_one else []
            case "quantity":
                return self._quantities(str(call.arguments.get("to_unit", [""])[0]))[:1]
            case position if position.isdigit():
                return listed[int(position) - 1 : int(position)]
        return [self.changes[pointer]] if pointer in self.changes else []

    def _quantities(self, unit: str) -> list[Value]:
        """Those in the post last read that can be put in that unit."""
        bodies = [result.text.partition("\n")[2] for call, result in self.made if call["name"] == "get_post"]
        found: list[Value] = []
        for quantity in _QUANTITY.findall(bodies[-1] if bodies else "")[:30]:
            with suppress(BlogError):
                evaluate(quantity, unit)
                found.append(quantity)
        return found


def _within(selection: dict[str, Any], call: Call) -> dict[str, Any]:
    own = call.for_tool()
    if any(own[name] != selection[name] for name in own.keys() & selection.keys() - {"exclude", "order"}):
        raise Unclear("Which posts do you mean? Please say all their conditions in one message.")
    excluded = [*selection.get("exclude", ()), *own.get("exclude", ())]
    return selection | own | ({"exclude": excluded} if excluded else {})


def _selects_unnamed(call: ToolCall, data: dict[str, Any]) -> bool:
    """Whether the call was about more posts than its result gives the ids of."""
    named = len(data.get("posts", ()))
    if call["name"] == "list_posts":
        return _is_cut_short(call, data, named)
    is_bulk = issubclass(MODELS.get(call["name"], object), Targets) and "posts" not in call["args"]
    return call["name"] == "count_posts" or (is_bulk and not 0 < named < limits.PAGE_SIZE)


def _is_cut_short(call: ToolCall, data: dict[str, Any], named: int) -> bool:
    return call["name"].startswith("list_") and data.get("total", 0) > named and "limit" not in call["args"]


def _kind(argument: str) -> str:
    bare = argument.removeprefix("not_").removeprefix("except_")
    return _KINDS.get(bare, bare)


def _reference(kind: str, row_id: int) -> Value:
    return f"{_NOUNS[kind]}{row_id}" if kind in _NOUNS else row_id
