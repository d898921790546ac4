"""Pelican's settings are a Python program. It is read for its plain values, and never run."""

import ast
from typing import Any

from blogagent.errors import Invalid

UNKNOWN = object()
"""The value of a setting that only running the program would give."""


def read_assignments(program: str, settings: dict[str, Any]) -> None:
    try:
        statements = ast.parse(program).body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise Invalid(f"it is not Python 3 ({error})") from None
    for statement in statements:
        match statement:
            case ast.Assign(targets=targets, value=value):
                names = (target.id for target in targets if isinstance(target, ast.Name))
                settings |= dict.fromkeys(names, _value(value, settings))
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                settings[name] = _value(value, settings)
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            # Set under a condition, or added to.
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    settings[node.id] = UNKNOWN


def _value(node: ast.expr, settings: dict[str, Any]) -> Any:
    match node:
        case ast.Name(id=name):
            return settings.get(name, UNKNOWN)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _joined([_value(left, settings), _value(right, settings)])
        case ast.JoinedStr(values=parts):
            return _joined(
                [_value(p.value if isinstance(p, ast.FormattedValue) else p, settings) for p in parts]
            )
    try:
        return _as_json(ast.literal_eval(node))
    except (ValueError, TypeError):
        return UNKNOWN


def _joined(parts: list[Any]) -> Any:
    is_text = all(isinstance(part, str) and len(part) < 2000 for part in parts)
    return "".join(parts) if is_text else UNKNOWN


def _as_json(value: Any) -> Any:
    return [_as_json(item) for item in value] if isinstance(value, list | tuple | set) else value
