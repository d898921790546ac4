"""What code says for the parser. The model is not trusted to describe the product, or what it did not do."""

from collections.abc import Sequence

from blogagent.providers.embedded.parser.calls import MODELS, Call, Value
from blogagent.providers.embedded.parser.notation import spelt
from blogagent.text import quoted
from blogagent.tools.selection import ARGUMENTS as CONDITIONS
from blogagent.tools.selection import Targets

_EXAMPLES = (
    "“how many drafts do we have?”, “write a post about sourdough”, “publish it on Friday at noon” or “undo”"
)
UNSURE = f"I'm not sure what you would like. Could you put it another way? For example, {_EXAMPLES}."
DECLINED = "Then I have done nothing. Could you put it another way?"
NOTHING_WAITS = "My last answer left nothing to approve or reject. What would you like to do?"
REPLIES = {
    "help": "I add and change people; write, find, count, edit, tag, publish, schedule and trash posts; look "
    f"after comments, subscribers and reminders; and undo any of it. Try {_EXAMPLES}. The console, at "
    "/admin, has the rest.",
    "hold": "I have changed nothing. When you want something done, tell me to do it. Whatever deletes or "
    "reaches readers comes as a preview for you to approve first, and can be undone afterwards.",
    "cannot": "I can't do that as it stands, so I have done nothing. I can pick posts by name, author, tag, "
    "status, date, length or words, but not by judgement or by what happens elsewhere. Passwords, uploads "
    "and imports are in the console, at /admin. What would you like to do?",
    "foreign": "I can't read that language, so I have done nothing. Could you write in English, Spanish, "
    "French, German, Portuguese or Italian?",
}
_LABELS = {"email": "e-mail address", "q": "name", "text": "words", "group_by": "by", "user": "person"}
_POINTERS = {
    "$it": "the one last handled",
    "$them": "those last listed",
    "$last": "the last in the list",
    "$author": "its author",
    "$message": "your message",
    "$quantity": "the quantity in it",
}


def checking(calls: Sequence[Call]) -> str:
    steps = "".join(f"- {_in_words(call)}\n" for call in calls)
    return f"I'm not sure. Is this what you mean?\n\n{steps}\nSay **yes**, or put it another way."


def asking_for(argument: str, call: Call) -> str:
    whose = f" of {quoted(str(call.arguments['name'][0]))}" if "name" in call.arguments else ""
    return f"To {spelt(call.name)}, I need the {_label(argument)}{whose}. What is it?"


def _in_words(call: Call) -> str:
    if call.name == "instead":
        return "**Take back** what your last request changed"
    parts = [f"{_label(name)}: {', '.join(map(_shown, values))}" for name, values in call.arguments.items()]
    if issubclass(MODELS[call.name], Targets) and not call.arguments.keys() & CONDITIONS.keys():
        parts.append("on all posts")
    return "; ".join([f"**{spelt(call.name).capitalize()}**", *parts])


def _label(argument: str) -> str:
    return _LABELS.get(argument, spelt(argument))


def _shown(value: Value) -> str:
    if not isinstance(value, str):
        return ("no", "yes")[value] if isinstance(value, bool) else str(value)
    if value[:1] == "$" and value[1:].isdigit() and len(value) == 2:
        return f"number {value[1]} in the list"
    return _POINTERS.get(value) or quoted(value, 120)
