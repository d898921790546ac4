"""Markdown to HTML that is safe to put in a page, whoever wrote it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape, unescape
from time import thread_time
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin
from pygments import format as format_tokens
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from blogagent import limits
from blogagent.text import clip

_TAGS = (nh3.ALLOWED_TAGS - {"area", "article", "aside", "footer", "header", "map", "nav"}) | {
    *("address", "audio", "picture", "section", "source", "tfoot", "video")
}
_ATTRIBUTES = {
    "*": {"id", "title", "lang", "dir"},
    "a": {"href", "name"},
    "img": {"src", "alt", "width", "height"},
    "audio": {"src", "loop"},
    "video": {"src", "poster", "width", "height", "loop", "muted", "playsinline"},
    "source": {"src", "type"},
    "details": {"open"},
    "ol": {"start", "reversed", "type"},
    "td": {"colspan", "rowspan", "align"},
    "th": {"colspan", "rowspan", "align", "scope"},
    "time": {"datetime"},
}
# A body must not be able to borrow the classes of the page that it is shown in.
_CLASSES = {
    "span": set(STANDARD_TYPES.values()) - {""},
    "pre": {"highlight"},
    "sup": {"footnote-ref"},
    "section": {"footnotes"},
    "hr": {"footnotes-sep"},
    "a": {"footnote-backref"},
}
_SCROLLS = {"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}}  # so the keyboard can scroll them
_SCHEMES = {"http", "https", "mailto", "tel"}
_OWN_FILE = re.compile(r"/[^/\\\s]\S*")
# The sanitiser escapes "<" and quotes inside attributes, so this matches only real tags.
_IMAGE_WITHOUT_ALT = re.compile(r'<img(?=(?: (?!alt=)[a-z]+="[^"]*")*>)')
_OPENING = re.compile(r"<([a-z][a-z\d]*)", re.I)
_CLOSING = re.compile(r"</([a-z][a-z\d]*)", re.I)
_NEEDS_NO_END = {"br", "col", "dd", "dt", "hr", "img", "li", "p", "source", "td", "th", "tr", "wbr"}
_WHOLE_TAG = re.compile(r"""<[a-z](?:=\s*+"[^"]*"|=\s*+'[^']*'|[^>])*+""")
_LONGEST_HIGHLIGHTED = 20_000
_UNLIKE_CODE = re.compile(r"^.{1000}|\s{150}", re.M)
_OPENING_CHARACTERS = 3_000
_DEFINITION = re.compile(r"^(\[[^\[\]\n]{1,200}\]):[ \t]*\n?[ \t]*\S{1,500}", re.M)
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-ref">.*?</sup>')
_NOT_PROSE = {"script", "style", "pre", "table", "figure", "h1", "h2", "h3", "h4", "h5", "h6"}


class _TooCostly(Exception):
    pass


def render_post(markdown: str, *, remote_images: bool = True) -> str:
    """Without `remote_images`, as in previews, nothing is loaded from another site."""
    html = _post_cleaner(remote_images).clean(_render(_parser(posts=True), markdown))
    return _IMAGE_WITHOUT_ALT.sub('<img alt=""', html)


def render_reply(markdown: str) -> str:
    """For what a model or a change says: raw HTML stays text, and an image is only a link."""
    return _reply_cleaner().clean(_render(_parser(posts=False), markdown))


def opening_words(markdown: str, length: int = 220) -> str:
    """The start of a body's prose as plain text, for a post that has no excerpt."""
    # Only its start is rendered, with the definitions that its reference links and footnotes may need.
    start, rest = markdown[:_OPENING_CHARACTERS], markdown[_OPENING_CHARACTERS:]
    needed = [found[0] for found in _DEFINITION.finditer(rest) if found[1] in start][:100]
    start = re.sub(r"<!--.*?(-->|\Z)", "", start, flags=re.S)
    html = _render(_parser(posts=True), "\n\n".join([*needed, start]), highlight=False)
    html = re.sub(r"<(?=br|/p|/li|/div)", " <", html.partition('<hr class="footnotes-sep"')[0])
    prose = nh3.clean(_FOOTNOTE_MARK.sub("", html), set(), _NOT_PROSE, {})
    text = " ".join(unescape(prose).split())
    short = clip(text, length)
    return short if short == text else re.sub(r"[\s,;:.]+\S{0,20}…$", "…", short)


def with_absolute_links(html: str, page: str) -> str:
    """For a feed, whose readers show a rendered body away from its page."""
    return nh3.clean(html, _TAGS, attributes=_ATTRIBUTES, url_relative=("rewrite_with_base", page))


def _render(parser: MarkdownIt, markdown: str, *, highlight: bool = True) -> str:
    """Text that is built to be slow is shown as it was typed, so that it cannot hold a server."""
    env = {"deadline": thread_time() + limits.RENDER_SECONDS, "highlight": highlight}
    try:
        tokens = parser.parse(markdown, env)
        flat = [token for block in tokens for token in (block, *(block.children or ()))]
        _check_size(flat)
        for token in flat:
            # The content security policy forbids inline styles.
            if token.type in ("th_open", "td_open") and (style := token.attrs.pop("style", None)):
                token.attrs["align"] = str(style).removeprefix("text-align:")
        return str(parser.renderer.render(tokens, parser.options, env))
    except _TooCostly:
        return f"<pre>{escape(markdown)}</pre>"


def _check_size(tokens: Sequence[Token]) -> None:
    """The sanitiser cannot be interrupted, and its work grows as open elements times all elements."""
    raw = "".join(token.content for token in tokens if token.type in ("html_block", "html_inline")).lower()
    opened = Counter(name for name in _OPENING.findall(raw) if name not in _NEEDS_NO_END)
    unclosed = (opened - Counter(_CLOSING.findall(raw))).total()
    elements = len(tokens) + raw.count("<")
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


def _watch_time(state: Any, *_: Any) -> bool:
    if thread_time() > state.env["deadline"]:
        raise _TooCostly
    return False


@cache
def _parser(*, posts: bool) -> MarkdownIt:
    options = {"html": posts, "breaks": not posts, "maxNesting": 60}  # what lies deeper is dropped
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    if posts:
        parser.use(footnote_plugin, inline=False).use(gfm_autolink_plugin).use(anchors_plugin, max_level=6)
        parser.add_render_rule("fence", _fence)
    else:
        parser.disable("image")
    for ruler in (parser.block.ruler, parser.inline.ruler):
        ruler.before(ruler.get_all_rules()[0], "watch_time", _watch_time)
    return parser


def _fence(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: dict[str, Any]) -> str:
    code, language = tokens[index].content, re.split(r"[\s,{]", tokens[index].info.strip())[0]

    def in_time(parts: Iterator[Any]) -> Iterator[Any]:
        for part in parts:
            yield part
            if thread_time() > env["deadline"]:
                raise _TooCostly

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


@cache
def _post_cleaner(remote_images: bool) -> nh3.Cleaner:
    player = {"controls": "", "preload": "none"}
    return nh3.Cleaner(
        _TAGS,
        attributes=_ATTRIBUTES,
        allowed_classes=_CLASSES,
        url_schemes=_SCHEMES,
        attribute_filter=None if remote_images else _for_preview,
        set_tag_attribute_values={"img": {"loading": "lazy"}, "audio": player, "video": player, **_SCROLLS},
    )


def _for_preview(_tag: str, name: str, value: str) -> str | None:
    """A preview sits in the console, so its ids are also kept apart from those of the page."""
    if name in ("src", "poster"):
        return value if _OWN_FILE.fullmatch(value) else None
    if name in ("id", "name"):
        return f"preview-{value}"
    return f"#preview-{value[1:]}" if name == "href" and value.startswith("#") else value


@cache
def _reply_cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        _TAGS - {"img"},
        attributes={"a": {"href"}, "ol": {"start"}, "td": {"align"}, "th": {"align"}},
        url_schemes=_SCHEMES,
        link_rel="noopener noreferrer nofollow",
        set_tag_attribute_values=_SCROLLS,
    )
