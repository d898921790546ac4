"""What the model reads and writes. Every token costs time, so there are no instructions and no quotes.

    > transfer all Dylan's posts to Nils
    # person Dylan; person Nils
    = set authors; new_author Nils; author Dylan

` |` parts two calls. A long text is given by its ends, as `The dough needs … with cream.`
"""

import hashlib
import re
from collections.abc import Sequence

from blogagent.providers.embedded.parser.calls import SIGNATURES, Call, Value

START = "<|im_start|>"
GAP = "…"
LONGEST_COPY = 7  # words
_FIRST_WORDS, _LAST_WORDS = 3, 2
_READ_AT_EACH_END = 450  # bytes of a request. The middle of a longer one is dictated text.
_PIECE = re.compile(r"((?:\\.|[^\\;|])+)([;|]|$)")


def fingerprint(name: str) -> str:
    """Changes when a call's arguments do, and with them what the model would have to write."""
    return hashlib.sha256(repr(SIGNATURES[name]).encode()).hexdigest()[:8]


def flat(text: str) -> str:
    """On one line, and with nothing that could be read as a control token."""
    return " ".join(re.sub(r"\s*\n\s*", " ¶ ", text.strip()).replace("<|", "< |").split())


def abridged(request: str) -> str:
    whole = flat(request).encode()
    if len(whole) <= 2 * _READ_AT_EACH_END:
        return whole.decode()
    start, end = (
        part.decode(errors="ignore") for part in (whole[:_READ_AT_EACH_END], whole[-_READ_AT_EACH_END:])
    )
    return f"{start.rsplit(' ', 1)[0]} {GAP} {end.split(' ', 1)[-1]}"


def asking(request: str, known: Sequence[tuple[str, str]]) -> str:
    """A turn, up to where the model writes. `known` is the blog's names that stand in the request."""
    names = "; ".join(f"{kind} {_ends(name)}" for kind, name in known)
    return f"> {abridged(request)}\n" + (f"# {names}\n" if names else "") + "="


def write(calls: Sequence[Call]) -> str:
    return " |".join(map(_written, calls)) + "\n"


def spelt(name: str) -> str:
    return name.replace("_", " ")


def escaped(text: str) -> str:
    return re.sub(r"[\\;|]", r"\\\g<0>", text)


def _written(call: Call) -> str:
    pairs = [
        f"; {name} {_value(value)}"
        for name in SIGNATURES[call.name]
        for value in call.arguments.get(name, ())
    ]
    return f" {spelt(call.name)}{''.join(pairs)}"


def _value(value: Value) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else escaped(_ends(str(value)))


def _ends(text: str) -> str:
    words = flat(text).split(" ")
    if len(words) > LONGEST_COPY:
        words[_FIRST_WORDS:-_LAST_WORDS] = [GAP]
    return " ".join(words)


def read(line: str, requests: Sequence[str]) -> list[Call]:
    """`line` keeps to the grammar. `requests`, the latest last, hold the texts that it copies."""
    calls: list[Call] = []
    starts_call = True
    for piece, mark in _PIECE.findall(line.strip()):
        text = re.sub(r"\\(.)", r"\1", piece.strip())
        if starts_call:
            calls.append(Call(text.replace(" ", "_")))
        else:
            name, _, value = text.partition(" ")
            kind = SIGNATURES[calls[-1].name][name].type
            calls[-1].arguments.setdefault(name, []).append(_typed(value, kind, requests))
        starts_call = mark == "|"
    return calls


def _typed(value: str, kind: type, requests: Sequence[str]) -> Value:
    if kind is bool:
        return value == "yes"
    return int(value) if kind is int and value.isdigit() else _as_typed(value, requests)


def _as_typed(value: str, requests: Sequence[str]) -> str:
    """The person's own text, with its line breaks and whatever the gap stands for."""
    ends = [
        r"[\s¶]*".join(re.escape(word) for word in end.split(" ") if word != "¶")
        for end in value.split(f" {GAP} ", 1)
    ]
    found = (re.search(".*".join(ends), request, re.DOTALL) for request in reversed(requests))
    return next((match[0] for match in found if match), value)
