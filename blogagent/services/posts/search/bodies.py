"""The part of a Markdown body that is searched."""

import re
from html import unescape

from blogagent.markup.cleaning import TAGS

# Link targets, link definitions and HTML tags. Code can look like them, so they are set aside, never dropped.
_MARKUP = re.compile(
    r"(\]\([^\s()]++(?:\([^\s()]*+\)[^\s()]*+)*+\)"
    r"|\]\[[^\[\]\n]{1,200}+\]"
    r"|\n\[[^\[\]\n^]{1,200}+\]:[ \t]*+\S++"
    rf"|</?(?:{'|'.join(sorted(TAGS))})(?:\s[^<>]*+)?/?>"
    r"|</[a-z]++>|<[a-z]++ [a-z-]++=[^<>]*+>)"
)
COMMENT = r"<!--.*?(?:-->|\Z)"
# Not the Markdown parser, which can take seconds over a long post while the write lock is held.
_CODE_OR_COMMENT = re.compile(
    r"^[-*+>.\d \t]*+(?P<fence>`{3,}+(?![^`\n]*+`)|~{3,}+).*?(?:^[> \t]*+(?P=fence)[`~]*+[ \t\r]*+$|\Z)"
    r"|(?<![`\\])(?P<ticks>`++)[^`\n]*+(?P=ticks)"
    rf"|(?P<indent>^[ \t]*+)?(?P<comment>{COMMENT})",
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


def _without_comments(markdown: str) -> str:
    """A comment that is shown as code is text like any other, and so is a `<!--` that opens none."""

    def shown(found: re.Match[str]) -> str:
        is_hidden = found["comment"] and (found[0].endswith("-->") or found["indent"] is not None)
        return "" if is_hidden else found[0]

    return _CODE_OR_COMMENT.sub(shown, markdown) if "<!--" in markdown else markdown
