"""Reading the files of examples. docs/examples.md gives their form."""

import ast
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from blogagent.providers.embedded.parser.calls import Call, Value

ROOT = Path(__file__).parents[2]


class Fault(Exception):
    """What is wrong with an example."""


@dataclass
class Turn:
    request: str
    calls: list[Call]


@dataclass
class Example:
    language: str
    turns: list[Turn]
    key: int  # a checksum of its line


def files() -> list[Path]:
    return sorted((ROOT / "blogagent").rglob("*.examples"))


def lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("# "):
            yield number, line.strip()


def read(line: str) -> Example:
    marked = re.match(r"\[([a-z]{2})\] ", line)
    turns = []
    for turn in line[marked.end() if marked else 0 :].split(" ;; "):
        request, arrow, calls = turn.rpartition(" => ")
        if not arrow:
            raise Fault("a turn is written `request => call()`")
        try:
            statements = ast.parse(calls.strip()).body
        except SyntaxError as error:
            raise Fault(f"the calls cannot be read: {error.msg}") from None
        turns.append(Turn(request.strip().replace("\\n", "\n"), [_call(each) for each in statements]))
    return Example(marked[1] if marked else "en", turns, zlib.crc32(line.encode()))


def _call(statement: ast.stmt) -> Call:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name), [], keywords)):
            if len({keyword.arg for keyword in keywords}) < len(keywords):
                raise Fault(f"{name} has an argument twice; give it a list")
            return Call(name, {str(keyword.arg): _values(keyword.value) for keyword in keywords})
    raise Fault(f"`{ast.unparse(statement)}` is not like name(argument=value)")


def _values(node: ast.expr) -> list[Value]:
    match node:
        case ast.List([_, *_] as items):
            return [value for item in items for value in _values(item)]
        case ast.Constant(str() | int() as value):
            return [value]
        case ast.Set([ast.Name(slot)]):  # limit={K1}
            return [f"{{{slot}}}"]
    raise Fault(f"`{ast.unparse(node)}` is not a text, a whole number, True, False or a list of them")
