"""All that pages need of a post's body, worked out once."""

import re
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from blogagent.markup import opening_words, render_post
from blogagent.text import CJK

_LIBRARIES = ("latex2mathml", "markdown-it-py", "mdit-py-plugins", "nh3", "pygments")
_WORD = re.compile(f"[{CJK}]{{1,2}}|[^\\s{CJK}]+")
_WORDS_A_MINUTE = 250


@dataclass(frozen=True)
class Rendering:
    html: str
    opening: str
    minutes: int

    @classmethod
    def of(cls, markdown: str) -> "Rendering":
        return cls(render_post(markdown), opening_words(markdown), minutes_to_read(markdown))


class Body(str):
    """A post's Markdown, as themes get it. It brings its rendering, if one is stored."""

    rendering: Rendering | None = None


def minutes_to_read(markdown: str) -> int:
    return max(1, round(len(_WORD.findall(markdown)) / _WORDS_A_MINUTE))


@cache
def renderer() -> str:
    """Changes whenever the same Markdown might give other HTML."""
    code = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return sha256(code + repr([version(name) for name in _LIBRARIES]).encode()).hexdigest()[:16]
