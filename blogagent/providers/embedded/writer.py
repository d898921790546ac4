"""The prose that the embedded model writes: posts, and small talk."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from blogagent.providers.embedded.engine import Engine, defuse
from blogagent.providers.embedded.reading.grammar import Choice, Slots, fill
from blogagent.providers.embedded.reading.routing import Complete
from blogagent.providers.embedded.reading.scene import Scene
from blogagent.services.upkeep.mock_text import SUBJECTS

_TITLE = r'root ::= " " [^\n"#*:<`\[ ] [^\n"#*<`\[]{8,80} "\n"'
_CHAT = [
    {"role": "system", "content": "You help people run their blog. Reply with one short, friendly sentence."},
    {"role": "user", "content": "hi there"},
    {"role": "assistant", "content": "Hello! What would you like to do with the blog today?"},
    {"role": "user", "content": "thanks, that was quick"},
    {"role": "assistant", "content": "You're welcome!"},
    {"role": "user", "content": "is it going to rain?"},
    {"role": "assistant", "content": "I can't see outside, I'm afraid, but I can help with your posts."},
]
# No digit can be written, so small talk cannot pass off a figure as the blog's.
_SENTENCE = r"root ::= [A-Z] [^0-9\n<`*\[]{1,200}"


@dataclass
class Writer:
    engine: Engine
    complete: Complete
    request: Scene
    notes: str  # the house style

    def post(self, topic: str | None, title: str | None, number: int) -> tuple[str, str]:
        topic = topic or title or random.choice(SUBJECTS)
        angle = [
            "",
            " for beginners",
            ", as practical tips",
            ", as a personal story",
            ", on common mistakes",
        ][number % 5]
        ask = f"Write a short blog post of two paragraphs about {topic[:300]}{angle}.{self.notes}"
        start = self.engine.render([_said("system", "You write clear blog posts."), _said("user", ask)]) + "#"
        if not title:
            written = self.complete(start, grammar=_TITLE, max_tokens=30, **_sampling())
            title = written.text.strip()
        return title, self._prose(f"{start} {title}\n\n", 220)

    def paragraph(self, topic: str) -> str:
        ask = f"Write one short paragraph about {topic[:300]} for the end of a blog post.{self.notes}"
        return self._prose(self.engine.render([_said("user", ask)]), 110)

    def fill(self, prompt: str, form: Sequence[Choice], note: str) -> Slots:
        return fill(self.request, prompt, form, self.complete, note)

    def small_talk(self) -> str:
        marker = "\ue000"
        prefix, _, rest = self.engine.render([*_CHAT, _said("user", marker)]).partition(marker)
        prompt = defuse(self.request.message[:400]) + rest
        return _whole_sentences(self.complete(prompt, prefix=prefix, grammar=_SENTENCE, max_tokens=40).text)

    def _prose(self, prompt: str, tokens: int) -> str:
        text = self.complete(
            prompt, grammar=r"root ::= [A-Z] [^<]{120,} ", max_tokens=tokens, **_sampling()
        ).text
        return _whole_sentences(text) + "\n"


def _said(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def _sampling() -> dict[str, object]:
    return {"temperature": 0.6, "sampling": {"repeat_penalty": 1.1}}


def _whole_sentences(text: str) -> str:
    """Without the half sentence that a length limit leaves."""
    found = re.match(r".*[^\d\s][.!?][\"”’)]?(?=\s|$)", text, re.DOTALL)
    return (found[0] if found else text).strip()
