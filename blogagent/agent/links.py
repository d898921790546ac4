"""Keeping a model that others' text may be steering from putting a secret into a link or an image."""

import re
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage

from blogagent.agent import history

# Markdown has neither without `](`, `]:` or `<`. An address within the blog tells nobody anything.
_OPENING = re.compile(r"<|\](?=:|\Z|\((?!/[a-z]))")
_UNDECIDED = re.compile(r"(\](\(/?)?)?\Z")


class LinkBreaker:
    """Takes a reply piece by piece, and holds back an ending that the next piece will decide."""

    _held = ""

    def shown(self, said: AIMessage, seen: Sequence[BaseMessage]) -> str:
        if not history.is_exposed(seen):
            return said.text
        if isinstance(said, AIMessageChunk):
            return self.passed(said.text, is_last=said.chunk_position == "last")
        # A reply that only repeats a result, as when the sources are asked for again, adds nothing to it.
        repeats = any(isinstance(each, ToolMessage) and each.text.startswith(said.text) for each in seen)
        return said.text if repeats else self.passed(said.text, is_last=True)

    def passed(self, piece: str, *, is_last: bool) -> str:
        text = self._held + piece
        ready = text if is_last else _UNDECIDED.sub("", text)
        self._held = text[len(ready) :]
        return _OPENING.sub("\\g<0>\N{WORD JOINER}", ready)  # which cannot be seen
