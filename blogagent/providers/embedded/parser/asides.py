"""The calls that only the parser has. Code answers them, or turns them into calls of real tools."""

from blogagent.models import Kind
from blogagent.tools.base import Arguments
from blogagent.tools.selection import Texts


class NewWriting(Arguments):
    topic: str | None = None
    title: str | None = None
    count: int = 1
    author: str | None = None
    tags: Texts | None = None
    kind: Kind | None = None


class Addition(Arguments):
    post: str
    topic: str


class OnePost(Arguments):
    post: str


ASIDES: dict[str, tuple[type[Arguments], str]] = {
    "write_post": (NewWriting, "The agent writes a draft itself. Dictated text is create_post."),
    "extend_post": (Addition, "The agent writes a paragraph for the end of a post."),
    "read_post": (OnePost, "Summarise one post in the chat, or answer a question about what it says."),
    "instead": (Arguments, "The next call corrects the last request, so what that changed is undone."),
    "more": (Arguments, "The next page of the last list."),
    "show_notes": (Arguments, "What the agent has been told to remember."),
    "show_sources": (Arguments, "The sources of the last research."),
    "chat": (Arguments, "Greetings, thanks, venting and small talk."),
    "help": (Arguments, "What the agent can do, and how-to questions."),
    "hold": (Arguments, "An action is named but not ordered: a what-if, a plan for some day, a 'do not'."),
    "cannot": (Arguments, "No call does that, or no argument can express its condition."),
    "foreign": (Arguments, "A language that the parser was not trained on."),
}
