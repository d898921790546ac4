"""The prose that the embedded model writes: posts, answers from a text, and small talk."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blogagent.grounding import closest, supported
from blogagent.markup import plain_words
from blogagent.providers.embedded.engine import Completion, Engine
from blogagent.services.upkeep.mock_text import SUBJECTS
from blogagent.text import quoted

_TITLE = r'root ::= " " [^\n"#*:<`\[ ] [^\n"#*<`\[]{8,80} "\n"'
_ANGLES = ("", " for beginners", ", as practical tips", ", as a personal story", ", on common mistakes")
_VARIED = {"temperature": 0.6, "sampling": {"repeat_penalty": 1.1}}
_MOST_READ = 3000  # characters of a text to answer from
_LONGEST_QUOTE = 400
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
    parser: Engine
    engine: Callable[[], Engine]  # the writer's, which this waits for and loads
    is_at_hand: Callable[[], bool]  # whether that needs no download
    complete: Callable[..., Completion]  # takes the engine first

    def post(self, topic: str, title: str, number: int, notes: str) -> tuple[str, str]:
        topic = (topic or title or random.choice(SUBJECTS))[:300] + _ANGLES[number % len(_ANGLES)]
        ask = f"Write a short blog post of two paragraphs about {topic}.{_rules(notes)}"
        start = self._prompt(ask, "You write clear blog posts.") + "#"
        title = title or self._write(start, grammar=_TITLE, max_tokens=30, **_VARIED).strip()
        return title, self._prose(f"{start} {title}\n\n", 220)

    def paragraph(self, topic: str, notes: str) -> str:
        ask = f"Write one short paragraph about {topic[:300]} for the end of a blog post.{_rules(notes)}"
        return self._prose(self._prompt(ask, "You write clear blog posts."), 110)

    def answer(self, request: str, text: str, *, is_shown: bool = False) -> str:
        """Those of its sentences that the text bears out, or else the closest of a text that is not shown."""
        rules = "Answer in one to three sentences, from the text alone, in its own words."
        read = (prose := plain_words(text))[:_MOST_READ]
        prompt = self._prompt(f"Text: {read}\n\n{request[:400]}", rules)
        said = _whole_sentences(self._write(prompt, grammar=r"root ::= [^<\[`]+", max_tokens=110))
        if not (kept := supported(said, [read], share=0.75)) and not is_shown:
            kept = " ".join(
                quoted(sentence, _LONGEST_QUOTE) for sentence in closest(said, read, _LONGEST_QUOTE)
            )
        return kept + " (I read only the start of it.)" * bool(kept and read != prose)

    def small_talk(self, request: str) -> str:
        """By the parser's model without its adapter: a greeting is not worth loading the writer for."""
        prompt = self.parser.render([*_CHAT, {"role": "user", "content": request[:300]}])
        plainly = {"lora": [{"id": 0, "scale": 0}]}
        return _whole_sentences(
            self.complete(self.parser, prompt, grammar=_SENTENCE, max_tokens=40, sampling=plainly).text
        )

    def _prompt(self, ask: str, rules: str) -> str:
        return self.engine().render([{"role": "system", "content": rules}, {"role": "user", "content": ask}])

    def _write(self, prompt: str, **options: Any) -> str:
        return self.complete(self.engine(), prompt, **options).text

    def _prose(self, prompt: str, tokens: int) -> str:
        text = self._write(prompt, grammar=r"root ::= [A-Z] [^<]{120,} ", max_tokens=tokens, **_VARIED)
        return _whole_sentences(text) + "\n"


def _rules(notes: str) -> str:
    return notes and f"\nFollow these rules:{notes[:1200]}"


def _whole_sentences(text: str) -> str:
    """Without the half sentence that a length limit leaves."""
    found = re.match(r".*[^\d\s][.!?][\"”’)]?(?=\s|$)", text, re.DOTALL)
    return (found[0] if found else text).strip()
