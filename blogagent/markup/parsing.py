"""Markdown to HTML that is not yet sanitised, in bounded time."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from time import thread_time
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin
from pygments import format as format_tokens
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from blogagent import limits
from blogagent.markup import maths
from blogagent.markup.emphasis import cjk_emphasis_plugin
from blogagent.markup.mathml import Formulas

_OPENING = re.compile(r"<([a-z][a-z\d]*)", re.I)
_CLOSING = re.compile(r"</([a-z][a-z\d]*)", re.I)
_NEEDS_NO_END = {"br", "col", "dd", "dt", "hr", "img", "li", "p", "source", "td", "th", "tr", "wbr"}
_WHOLE_TAG = re.compile(r"""<[a-z](?:=\s*+"[^"]*"|=\s*+'[^']*'|[^>])*+""")
_LONGEST_HIGHLIGHTED = 20_000
_UNLIKE_CODE = re.compile(r"^.{1000}|\s{150}", re.M)


class _TooCostly(Exception):
    pass


def to_html(markdown: str, *, posts: bool = True, html: bool = True, highlight: bool = True) -> str:
    """Text that is built to be slow is shown as it was typed, so that it cannot hold a server."""
    parser, formulas = _parser(posts=posts, html=posts and html), Formulas()
    env = {"deadline": thread_time() + limits.RENDER_SECONDS, "highlight": highlight}
    try:
        tokens = parser.parse(markdown, env)
        flat = [token for block in tokens for token in (block, *(block.children or ()))]
        for token in flat:
            if "tex" in token.meta:
                _check_time(env)
                maths.convert(token, formulas)
            for child in token.children or () if token.type == "image" else ():
                child.type = "text" if "tex" in child.meta else child.type  # a description holds only text
            # The content security policy forbids inline styles.
            if token.type in ("th_open", "td_open") and (style := token.attrs.pop("style", None)):
                token.attrs["align"] = str(style).removeprefix("text-align:")
        _check_size(flat)
        return str(parser.renderer.render(tokens, parser.options, env))
    except _TooCostly:
        return f"<pre>{escape(markdown)}</pre>"


def _check_size(tokens: Sequence[Token]) -> None:
    """The sanitiser cannot be interrupted, and its work grows as open elements times all elements."""
    raw = "".join(token.content for token in tokens if token.type in ("html_block", "html_inline")).lower()
    opened = Counter(name for name in _OPENING.findall(raw) if name not in _NEEDS_NO_END)
    unclosed = (opened - Counter(_CLOSING.findall(raw))).total()
    elements = (
        len(tokens) + raw.count("<") + sum(token.meta.get("mathml", "").count("</") for token in tokens)
    )
    # It also compares each attribute of a tag with every other.
    attributes = sum(len(re.findall(r"""[\s/"']+""", tag)) ** 2 for tag in _WHOLE_TAG.findall(raw))
    # Each use of a reference link repeats its address.
    repeated = sum(len(str(value)) for token in tokens for value in token.attrs.values())
    if (
        unclosed * elements > 1_000_000
        or opened.total() * elements > 400_000_000
        or repeated > 4 * limits.POST_BYTES
        or attributes > 200_000_000
    ):
        raise _TooCostly


def _check_time(env: dict[str, Any]) -> None:
    if thread_time() > env["deadline"]:
        raise _TooCostly


def _watch_time(state: Any, *_: Any) -> bool:
    _check_time(state.env)
    return False


@cache
def _parser(*, posts: bool, html: bool) -> MarkdownIt:
    options = {"html": html, "breaks": not posts, "maxNesting": 60}  # what lies deeper is dropped
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).use(cjk_emphasis_plugin)
    if posts:
        parser.use(footnote_plugin, inline=False).use(gfm_autolink_plugin).use(anchors_plugin, max_level=6)
        parser.use(maths.maths_plugin).add_render_rule("fence", _fence)
    else:
        parser.disable("image")
    for ruler in (parser.block.ruler, parser.inline.ruler):
        # Also while a block looks for its end, which may search ahead from each of its lines.
        ruler.before(ruler.get_all_rules()[0], "watch_time", _watch_time, {"alt": maths.ENDS})
    return parser


def _fence(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: dict[str, Any]) -> str:
    code, language = tokens[index].content, re.split(r"[\s,{]", tokens[index].info.strip())[0]

    def in_time(parts: Iterator[Any]) -> Iterator[Any]:
        for part in parts:
            yield part
            _check_time(env)

    html = escape(code)
    # One step of a lexer cannot be interrupted, and some backtrack for minutes over long lines or gaps.
    ordinary = len(code) <= _LONGEST_HIGHLIGHTED and not _UNLIKE_CODE.search(code)
    if language and ordinary and env["highlight"] and thread_time() < env["deadline"]:
        try:
            parts = get_lexer_by_name(language, stripnl=False, startinline=True).get_tokens(code)
            html = format_tokens(in_time(parts), HtmlFormatter(nowrap=True))
        except (ClassNotFound, _TooCostly):
            pass  # the code is still shown, without colours
    return f'<pre class="highlight"><code>{html}</code></pre>\n'
