"""Emphasis beside Chinese, Japanese and Korean, where no space parts it from the words around it.

CommonMark will not end **小心：** unless a space or punctuation follows.
"""

import unicodedata

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough


def cjk_emphasis_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("strikethrough", "cjk_emphasis", _loosen)


def _loosen(state: StateInline, silent: bool) -> bool:
    """Lets the usual rule read a run of markers, and then disregards the punctuation beside it."""
    start, known = state.pos, len(state.delimiters)
    rule = {"*": emphasis.tokenize, "~": strikethrough.tokenize}.get(state.src[start])
    if not (rule and rule(state, silent)):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    if _is_cjk(before) or _is_cjk(after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _is_cjk(character: str) -> bool:
    is_emoji = unicodedata.category(character) == "So"
    return unicodedata.east_asian_width(character) in ("W", "F", "H") and not is_emoji
