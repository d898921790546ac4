"""Asking the model what a request means, and how sure it is."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from blogagent.providers.embedded.engine import Completion, Token
from blogagent.providers.embedded.parser import notation
from blogagent.providers.embedded.parser.calls import SIGNATURES, Call
from blogagent.providers.embedded.parser.grammar import grammar
from blogagent.providers.embedded.parser.known import Names
from blogagent.tools import TOOLS

ADAPTER = Path(__file__).with_name("adapter.gguf")
CONTEXT_TOKENS = 2048
_MOST_WRITTEN = 200  # tokens
_MOST_READ = 1600  # bytes, of which there are never fewer than tokens
_WRITING_ASIDES = ("write_post", "extend_post", "instead")

Complete = Callable[..., Completion]


@cache
def training() -> dict[str, Any]:
    """What `scripts/train` recorded of the adapter."""
    return dict(json.loads(ADAPTER.with_suffix(".json").read_bytes()))


@dataclass
class Parse:
    line: str  # as the model wrote it
    calls: list[Call]
    confidence: float  # the probability that it gave to the whole line

    @property
    def writes(self) -> bool:
        names = [call.name for call in self.calls]
        return any(TOOLS[name].writes if name in TOOLS else name in _WRITING_ASIDES for name in names)

    @property
    def is_sure(self) -> bool:
        return bool(self.confidence >= training()["sure_from"]["write" if self.writes else "read"])


def parse(request: str, earlier: Sequence[tuple[str, str]], names: Names, complete: Complete) -> Parse:
    """`earlier` holds the requests before it, each with the line that was written for it."""
    prompt, requests = notation.asking(request, names.within(request)), [request]
    for said, line in reversed(earlier):
        longer = notation.asking(said, names.within(said)) + line + prompt
        if len(longer.encode()) > _MOST_READ:
            break
        prompt, requests = longer, [said, *requests]
    trained = tuple(name for name in SIGNATURES if name in training()["calls"])
    done = complete(
        notation.START + prompt,
        grammar=grammar(trained, requests),
        max_tokens=_MOST_WRITTEN,
        with_tokens=True,
    )
    if not done.text.endswith("\n"):
        return Parse(notation.write([Call("cannot")]), [Call("cannot")], 0)
    # The last token is the end of the text, which the grammar forces.
    confidence = math.prod(_meant(token) for token in done.tokens if token.text)
    calls = notation.read(done.text, requests)
    texts = [str(value) for call in calls for values in call.arguments.values() for value in values]
    has_gap = any(notation.GAP in text and text not in "".join(requests) for text in texts)
    is_partly_unread = notation.abridged(request) != notation.flat(request) and notation.GAP not in done.text
    return Parse(done.text, calls, 0 if has_gap or is_partly_unread else confidence)


def _meant(token: Token) -> float:
    """Its probability, with that of rivals which only case or split a word otherwise, or cut a long copy."""

    def is_alike(*texts: str) -> bool:
        short, long = sorted((text.lower() for text in texts), key=len)
        if f" {notation.GAP}" in texts:
            return all(text.startswith(" ") and text != " |" for text in texts)
        return short.strip().isalpha() and long.startswith(short)

    return token.probability + sum(
        share for text, share in token.rivals.items() if is_alike(text, token.text)
    )
