"""The example files beside this module."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files

from blogagent.providers.embedded.reading.words import tokens


def _sections(name: str) -> dict[str, str]:
    text = re.sub(r"(?m)^#.*\n", "", files(__package__).joinpath(name).read_text("utf-8"))
    return {title: body.strip() for title, body in re.findall(r"(?ms)^\[(\w+)\]\n(.*?)(?=^\[|\Z)", text)}


@cache
def requests() -> list[tuple[str, str]]:
    """Each example request, in the form that `Scene.masked` gives, with its intent."""
    return [
        (" ".join(tokens(re.sub("[{}]", "", request))), intent)
        for intent, body in _sections("requests.txt").items()
        for request in re.split(r" \| |\n", body)
    ]


@cache
def language() -> dict[str, int]:
    """The words in which requests are made, commonest first, as against what they are about."""
    text = re.sub(r"\{.*?\}", "", " ".join(_sections("requests.txt").values()))
    return dict(Counter(word for word in tokens(text) if not word.isupper()).most_common())


@cache
def prompts() -> dict[str, str]:
    heading = "Each request to a blog is followed by the details that it gives, copied exactly.\n\n"
    return {name: f"{heading}{body}\n" for name, body in _sections("arguments.txt").items()}
