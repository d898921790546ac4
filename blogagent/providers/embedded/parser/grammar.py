"""The grammar under which the model writes: the tools' calls, with texts copied from the conversation."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from blogagent.providers.embedded.parser.calls import NOT_COPIED, SIGNATURES, Parameter, is_reworded
from blogagent.providers.embedded.parser.notation import GAP, abridged, escaped, spelt
from blogagent.tools import TOOLS

_MOST_CALLS = 6
_PIECE = re.compile(r"( ?)(\w+|\S)")


def grammar(names: tuple[str, ...], requests: Sequence[str]) -> str:
    """In GBNF, for the calls with those names."""
    return "\n".join([_calls(names), *_spans(requests)])


@cache
def _calls(names: tuple[str, ...]) -> str:
    pointers = ["it", "them", "last", "author", "message", "quantity", *"123456789"]
    pointers += [name for name in names if name in TOOLS and TOOLS[name].writes and "_" in name]
    calls = [
        " ".join([_literal(spelt(name)), *(_argument(*each) for each in SIGNATURES[name].items())])
        for name in names
    ]
    return "\n".join(
        [
            f'root ::= " " call (" | " call){{0,{_MOST_CALLS - 1}}} "\\n"',
            f"call ::= {' | '.join(calls)}",
            f'pointer ::= "$" {_one_of(pointers)}',
            "number ::= [0-9]{1,9} | pointer",
            f"copied ::= span ({_literal(f' {GAP} ')} span)? | pointer | {_one_of(NOT_COPIED)}",
            r"reworded ::= [^;|\\\n$ ] [^;|\\\n]{0,80} | pointer",
        ]
    )


def _argument(name: str, parameter: Parameter) -> str:
    if parameter.choices or parameter.type is bool:
        value = _one_of(parameter.choices or ("yes", "no"))
    else:
        value = "number" if parameter.type is int else "reworded" if is_reworded(name) else "copied"
    return f"({_literal(f'; {name} ')} {value}){'*' if parameter.many else '?'}"


def _spans(requests: Sequence[str]) -> Iterator[str]:
    """A span starts at any word or sign of a request, and may go on to the next."""
    starts = []
    for number, request in enumerate(requests):
        pieces = _PIECE.findall(abridged(request))
        for at, (_, piece) in enumerate(pieces):
            starts.append(f"r{number}-{at}")
            onward = f' ("{pieces[at + 1][0]}" r{number}-{at + 1})?' if at + 1 < len(pieces) else ""
            yield f"{starts[-1]} ::= {_literal(escaped(piece))}{onward}"
    yield f"span ::= {' | '.join(starts) or 'pointer'}"


def _one_of(texts: Sequence[str]) -> str:
    return f"({' | '.join(map(_literal, texts))})"


def _literal(text: str) -> str:
    return '"' + re.sub(r"[^A-Za-z0-9 ;_]", lambda sign: f"\\U{ord(sign[0]):08x}", text) + '"'
