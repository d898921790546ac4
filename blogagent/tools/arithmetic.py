"""Sums and unit conversions, so that no figure rests on a model's arithmetic."""

import ast
import math
import operator
import re
from functools import cache
from typing import Any

from pydantic import Field
from simpleeval import InvalidExpression, SimpleEval  # type: ignore[import-untyped]

from blogagent.errors import Invalid
from blogagent.text import plain, quoted
from blogagent.tools.base import Arguments, Call, Result, Tool

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS = {
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": lambda x: x**0.5,
    "round": lambda x, digits=0: round(x, int(digits)),
    "floor": lambda x: float(math.floor(x)),
    "ceil": lambda x: float(math.ceil(x)),
    **{name: getattr(math, name) for name in ("exp", "log", "log10", "sin", "cos", "tan")},
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "º": "°", "½": " 1/2", "¼": " 1/4", "¾": " 3/4"})
_WORD = r"(?![eE][-+]?\d)[A-Za-z°µ_]+(?:\^-?[1-9](?![\d.^])|[²³])?"
_UNIT = rf"{_WORD}(?:(?: +| */ *){_WORD})*"
_AMOUNT = r"(?:\d+ +)?\d+/\d+|\d*\.?\d+(?:[eE][-+]?\d+)?"
_MEASURE = re.compile(rf"(?<![\w.])({_AMOUNT}) *({_UNIT})|\) *({_UNIT})")
_TIMES_100 = re.compile(r"^ *100 *\*|\* *100 *$")  # the sum is a percentage already
# To Pint, F is the farad and C the coulomb. To people who write blogs they are temperatures.
_TEMPERATURE = re.compile(r"(?:°|deg(?:rees?)?)?[ _]*(?:(f)(?:ahrenheit)?|(c)(?:elsius|entigrade)?)", re.I)


class Sum(Arguments):
    expression: str = Field(max_length=200, description='"12 / 48", "350 F"')
    to_unit: str | None = Field(None, max_length=40, description='"%", "C", "km"')


def calculate(_call: Call, given: Sum) -> Result:
    """Do arithmetic or convert units. Never do either yourself."""
    expression, _, target = given.expression.partition(" to ")
    target = (given.to_unit or target).strip().replace("percent", "%")
    scaled = target == "%" and _TIMES_100.search(expression)
    value, unit = evaluate(f"({expression}) / 100" if scaled else expression, target)
    figure = f"{value:,.4f}".rstrip("0").rstrip(".") if 0.1 <= abs(value) < 1e15 else f"{value + 0:.5g}"
    line = f"{plain(expression, 200)} = {figure}{unit if unit in ('', '%') else ' ' + plain(unit)}"
    return Result(line, line, {"value": value, "unit": unit})


def evaluate(expression: str, to_unit: str = "") -> tuple[float, str]:
    """Every number is a float, so a runaway power overflows at once instead of filling the memory."""
    from pint import PintError

    evaluator = SimpleEval(_OPERATORS, dict(_FUNCTIONS), {"pi": math.pi, "e": math.e})
    allowed = (ast.Expr, ast.BinOp, ast.UnaryOp, ast.Call, ast.Name)
    evaluator.nodes = {node: evaluator.nodes[node] for node in allowed}
    evaluator.nodes[ast.Constant] = lambda node: float(node.value)
    units: list[str] = []
    evaluator.functions["_measure"] = lambda amount, index: _measure(amount, units[int(index)])
    try:
        tree = ast.parse(_as_python(expression, units), mode="eval")
        value, unit = _converted(evaluator.eval(expression, tree.body), to_unit)
        if not math.isfinite(value):
            raise OverflowError
        return value, unit
    except OverflowError:
        cause = "the result is too large"
    except ZeroDivisionError:
        cause = "it divides by zero"
    except PintError as error:
        cause = plain(str(error).partition(" See http")[0], 200).rstrip(".")
    except (InvalidExpression, SyntaxError, TypeError, ValueError, IndexError):
        cause = f"use real numbers, units, + - \\* / ^, brackets and {', '.join(_FUNCTIONS)}"
    raise Invalid(f"{quoted(expression)} cannot be calculated: {cause}.")


def _as_python(expression: str, units: list[str]) -> str:
    """What people write, such as "15% of 1,200" or "5 ft 3 in". The units found are added to `units`."""

    def measure(found: re.Match[str]) -> str:
        units.append(found[2] or found[3])
        call = f"_measure({'+'.join((found[1] or '1').split())}, {len(units) - 1})"
        return call if found[1] else f") * {call}"

    if re.search(r"[\"'#\\]", expression):
        raise ValueError
    text = expression.translate(_SIGNS).strip().removesuffix("=")
    if not re.search(r"[a-z]\(", text):  # where a comma may separate arguments
        text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    text = re.sub(r"(?<=[\d)%]) +(?:of|x) +", " * ", text)
    text = re.sub(r"([\d.]+) *%(?! *[\d(])", r"(\1 / 100)", text)
    text = _MEASURE.sub(measure, text).replace("^", "**")
    return re.sub(r"(_measure\([^()]*\)) +(_measure\([^()]*\))", r"(\1 + \2)", text).strip()


def _converted(result: Any, to_unit: str) -> tuple[float, str]:
    if hasattr(result, "units"):
        result = result.to(_unit(to_unit)) if to_unit else result.to_reduced_units()
        return float(result.magnitude), f"{result.units:~P}"
    if to_unit == "%":
        return float(result) * 100, "%"
    if to_unit:
        raise Invalid("Convert from what? Put the unit in the expression, as in “350 F”.")
    return float(result), ""


def _measure(amount: float, unit: str) -> Any:
    return _registry().Quantity(amount, _unit(unit))


def _unit(name: str) -> Any:
    if temperature := _TEMPERATURE.fullmatch(name):
        name = "degF" if temperature[1] else "degC"
    elif name != "%" and not re.fullmatch(_UNIT, name):  # Pint would work out any power that it is given
        raise Invalid(f"{quoted(name)} is not a unit.")
    name = re.sub(r"\b(fl|fluid|imperial|metric|nautical) +", r"\1_", name).replace("fl_oz", "floz")
    return _registry().parse_units(re.sub(r"\b[A-Z][a-z]{3,}", lambda word: word[0].lower(), name))


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


TOOLS = [Tool(calculate)]
