"""Finding formulas in Markdown, and telling them from prices, shell variables and escaped brackets."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from blogagent.markup.mathml import Formulas
from blogagent.text import CJK

ENDS = ["paragraph", "blockquote", "list"]  # the blocks that a formula may interrupt
_LONGEST = 10_000
# Backslashes may be doubled, as people write them for generators that run Markdown before MathJax.
_INLINE = re.compile(
    r"(?<!\$)\$\$(?P<dollars>(?:\\.|[^\\$`])+)\$\$(?!\$)"
    r"|(?<![$A-Za-z0-9])\$(?P<dollar>(?:\\.|[^\\$`])+)\$(?![$0-9])"
    r"|(?<![A-Za-z0-9])(?P<a>\\{1,2})\((?P<round>[^`]+?)(?P=a)\)"
    r"|(?<![A-Za-z0-9#!\]])(?P<b>\\{1,3})\[(?P<square>[^`]+?)(?P=b)\]",
    re.S,
)
_OPENING = re.compile(r"\$\$(?!\$)|\\{1,3}\[|(?=\\begin(\{[a-z]+\*?\}))")
_COMMAND = re.compile(r"\\[A-Za-z]")
_OPERATION = re.compile(r"[\w)}|'!]\s*[\^=+<>]\s*[-\w({|]|(?<![A-Za-z0-9])[A-Za-z]\\?_[\w{]")
_FUNCTION = r"(?!(?:cos|exp|lim|ln|log|max|min|mod|sin|sqrt|tan)\b)"
_WORD = re.compile(rf"(?<![A-Za-z{{]){_FUNCTION}[A-Za-z]{{3}}|[{CJK}]")
_SPACED_WORD = re.compile(rf"\s{_FUNCTION}[^\W\d_]{{2}}|[{CJK}]|\d\s+[^\W\d_]\s+\d")
_MARKUP = re.compile(r"://|\]\([/#]|</[a-z]|\*\*")
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|pre|samp|tt)\b", re.I)
_PLAINLY_ROUND = re.compile(r"\\\((?:(?!\\[()]).){0,200}(\\[A-Za-z]|[\^=])")


def maths_plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.before("block", "maths_habits", _note_habits)
    parser.block.ruler.before("table", "maths", _block, {"alt": ENDS})
    parser.inline.ruler.before("escape", "maths", _inline)
    parser.add_render_rule("maths", _render)


def convert(token: Token, formulas: Formulas) -> None:
    """Gives a formula's token its MathML, if it is understood."""
    tex = token.meta["tex"].strip()
    readings = [tex]
    if not re.search(r"(?<!\\)(?:\\\\)*\\[A-Za-z]", tex):  # every backslash may be there only for Markdown
        readings.insert(0, re.sub(r"\\([_*\[\]]|\\(?=[A-Za-z]{2}|[\\{},;]))", r"\1", tex))
    found = (formulas.mathml(reading, block=token.meta["block"]) for reading in dict.fromkeys(readings))
    token.type, token.meta["mathml"] = "maths", next(filter(None, found), "")


def _render(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    token = tokens[index]
    mathml, typed = str(token.meta["mathml"]), escape(token.content)
    if not token.block:
        return mathml or typed
    return f"<p>{mathml}</p>\n" if mathml else f"<pre>{typed}</pre>\n"


def _note_habits(state: StateCore) -> None:
    """Some tools escape every parenthesis, so \\(1\\) is maths only in a body that plainly has some."""
    state.env["round_is_maths"] = bool(_PLAINLY_ROUND.search(state.src))


def _block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which must not be read as lists or headings."""
    opening = _OPENING.match(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[first])
    if not opening or state.is_code_block(first):
        return False
    closing = rf"\end{opening[1]}" if opening[1] else opening[0].replace("[", "]")
    stands_alone = not state.src[opening.end() : state.eMarks[first]].strip()
    typed = ""
    for last in range(first, end):
        line = state.src[state.bMarks[last] + state.tShift[last] : state.eMarks[last]].rstrip()
        is_outside = state.sCount[last] < state.blkIndent if line else not stands_alone
        typed += f"\n{line}" if typed else line
        if is_outside or "`" in line or len(typed) > _LONGEST:
            return False
        if closing in (line[len(opening[0]) :] if last == first else line):
            break
    tex, closed, rest = typed[len(opening[0]) :].partition(closing)
    if not closed or rest or not _is_maths("dollars" if stands_alone or closing == "$$" else "square", tex):
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content, token.meta = typed, {"tex": typed if opening[1] else tex, "block": True}
        state.line = last + 1
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    found = _INLINE.match(state.src, state.pos, min(state.posMax, state.pos + _LONGEST))
    if not (found and (kind := found.lastgroup)):
        return False
    tex, after = found[kind], state.src[found.end() : found.end() + 1]
    if kind == "dollar" and re.match("[A-Za-z_{(]", after) and not re.search(r"[\w})]$", tex):
        return False  # $HOME/$USER, though not $n$th
    if not _is_maths(kind, tex, trusted=state.env["round_is_maths"]) or _is_in_code(state):
        return False
    if not silent:
        # As code, it counts towards a heading's id. `convert` then gives it its own type.
        token = state.push("code_inline", "code", 0)
        token.content, token.meta = found[0], {"tex": tex, "block": kind == "square"}
    state.pos = found.end()
    return True


def _is_maths(kind: str, tex: str, *, trusted: bool = False) -> bool:
    if not tex.strip() or _MARKUP.search(tex):
        return False
    has_command, has_operation = bool(_COMMAND.search(tex)), bool(_OPERATION.search(tex))
    is_plain = has_command or (has_operation and not _WORD.search(tex))
    if kind == "square":
        return is_plain
    if kind == "round":
        return is_plain or (
            not _SPACED_WORD.search(tex) if trusted else bool(re.fullmatch("[A-Zf-hj-z]", tex))
        )
    if kind == "dollars":
        return has_command or has_operation or not _SPACED_WORD.search(tex)
    if tex != tex.strip():  # $5 or $6, though not $ x^2 $
        return is_plain and tex[0] == tex[-1] == " " and "\n" not in tex
    return is_plain or not _SPACED_WORD.search(tex) or (has_operation and not tex[0].isdigit())


def _is_in_code(state: StateInline) -> bool:
    slashes = _CODE_TAG.findall(state.src, max(0, state.pos - _LONGEST), state.pos)
    return bool(slashes) and not slashes[-1]
