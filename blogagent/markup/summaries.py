"""Markdown as plain words, for lists of posts, feeds and search engines."""

import re
from html import unescape

from blogagent.markup.cleaning import TAGS, without_tags
from blogagent.markup.parsing import to_html
from blogagent.text import clip

_OPENING_CHARACTERS = 3_000
_DEFINITION = re.compile(r"^(\[[^\[\]\n]{1,200}\]):[ \t]*\n?[ \t]*\S{1,500}", re.M)
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-ref">.*?</sup>')
_NOT_PROSE = {"pre", "table", "figure", "h1", "h2", "h3", "h4", "h5", "h6"}
_CLOSING_TAG = re.compile(r"</([a-z\d]+)>")
_FORMULA = re.compile(
    r"<math [^<>]*><semantics>(.*?)<annotation [^<>]*>([^<]*)</annotation></semantics></math>", re.S
)
_DISPLAYED = re.compile(r'<math [^<>]*display="block".*?</math>', re.S)


def opening_words(markdown: str, length: int = 220) -> str:
    """The start of a body's prose as plain text, for a post that has no excerpt."""
    # Only its start is rendered, with the definitions that its reference links and footnotes may need.
    start, rest = markdown[:_OPENING_CHARACTERS], markdown[_OPENING_CHARACTERS:]
    needed = [found[0] for found in _DEFINITION.finditer(rest) if found[1] in start][:100]
    start = re.sub(r"<!--.*?(-->|\Z)", "", start, flags=re.S)
    html = to_html("\n\n".join([*needed, start]), highlight=False)
    text = _words(_DISPLAYED.sub("", html), _NOT_PROSE)
    short = clip(text, length)
    return short if short == text else re.sub(r"[\s,;:.]+\S{0,20}…$", "…", short)


def plain_words(markdown: str) -> str:
    """All of an excerpt or a bio. It is read as HTML only if it closes a tag, so Vec<T> stays as it is."""
    if not markdown:
        return ""
    is_html = not TAGS.isdisjoint(_CLOSING_TAG.findall(markdown.lower())) or "<br" in markdown
    unlisted = re.sub(r"^(\d+)(?=[.)] )", r"\1\\", markdown, flags=re.M)  # so that the numbers stay
    return _words(to_html(unlisted, html=is_html, highlight=False), set())


def _words(html: str, dropped: set[str]) -> str:
    html = _FOOTNOTE_MARK.sub("", html.partition('<hr class="footnotes-sep"')[0])
    html = re.sub(r"<(?=br|/p|/li|/div|/h\d|/t[dh])", " <", _FORMULA.sub(_in_one_line, html))
    return " ".join(unescape(without_tags(html, {"script", "style", "annotation", *dropped})).split())


def _in_one_line(formula: re.Match[str]) -> str:
    mathml, tex = formula.groups()
    if "\\" not in tex:
        return tex
    is_flat = set(_CLOSING_TAG.findall(mathml)) <= {"mi", "mn", "mo", "mrow", "mspace", "mtext"}
    return re.sub("<[^<>]*>", "", mathml) if is_flat else "…"
