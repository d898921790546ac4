"""The part of a Markdown body that is searched."""

import re
from html import unescape

from blogagent.markup.cleaning import TAGS

# Link targets, link definitions and HTML tags. Code can look like them, so they are set aside, never dropped.
_MARKUP = re.compile(
    r"(\]\([^\s()]++(?:\([^\s()]*+\)[^\s()]*+)*\)"
    r"|\]\[[^\[\]\n]{1,200}+\]"
    r"|\n\[[^\[\]\n^]{1,200}+\]:[ \t]*+\S++"
    rf"|</?(?:{'|'.join(sorted(TAGS))})(?:\s[^<>]*+)?/?>"
    r"|</[a-z]++>|<[a-z]++ [a-z-]++=[^<>]*+>)"
)
_COMMENT = r"<!--.*?(?:-->|\Z)"
_NOTE = r"^\[[^\[\]\n^]{1,200}+\]:[ \t]*+(?:#|<>)[ \t][^\n]*+"  # [//]: # (Markdown's own kind of comment)
_UNSHOWN = re.compile(rf"{_COMMENT}|{_NOTE}|(?<!`)<(script|style)\b.*?(?:</\1>|\Z)", re.M | re.S | re.I)
# Not the Markdown parser, which can take seconds over a long post while the write lock is held.
_CODE_OR_COMMENT = re.compile(
    r"^[-*+>.\d \t]*+(?P<fence>`{3,}+(?![^`\n]*+`)|~{3,}+).*?(?:^[> \t]*+(?P=fence)[`~]*+[ \t\r]*+$|\Z)"
    r"|(?<![`\\])(?P<ticks>`++)[^`\n]*+(?P=ticks)"
    rf"|(?P<indent>^[ \t]*+)?(?P<comment>{_COMMENT})|(?P<note>{_NOTE})",
    re.M | re.S,
)
_ESCAPE = re.compile(r"\\(?=[+#.])")
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")


def searched(markdown: str) -> tuple[str, list[str]]:
    """Its running text, in which a phrase can cross a link, and the markup that was taken out of that."""
    parts = _MARKUP.split(_without_comments(markdown))
    markup = parts[1::2]
    parts[1::2] = ["]" if piece.startswith("]") else " " for piece in markup]
    return _ENTITY.sub(lambda entity: unescape(entity[0]), _ESCAPE.sub("", "".join(parts))), markup


def quotable(markdown: str) -> str:
    """Its running text without anything that readers may not be shown, even where that seems to be code."""
    return searched(_UNSHOWN.sub("", markdown))[0]


def _without_comments(markdown: str) -> str:
    """A comment that is shown as code is text like any other, and so is a `<!--` that opens none."""

    def shown(found: re.Match[str]) -> str:
        is_hidden = found["comment"] and (found[0].endswith("-->") or found["indent"] is not None)
        return "" if is_hidden or found["note"] else found[0]

    may_have_one = "<!--" in markdown or re.search(r"\]:[ \t]*+[#<]", markdown)
    return _CODE_OR_COMMENT.sub(shown, markdown) if may_have_one else markdown
