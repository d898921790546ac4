"""The part of a Markdown body that is searched."""

import re
from html import unescape

from blogagent.markup.cleaning import TAGS
from blogagent.services.posts.prose import regions

# Link targets, link definitions and HTML tags. Code can look like them, so they are set aside, never dropped.
_MARKUP = re.compile(
    r"(\]\([^\s()]++(?:\([^\s()]*+\)[^\s()]*+)*+\)"
    r"|\]\[[^\[\]\n]{1,200}+\]"
    r"|\n\[[^\[\]\n^]{1,200}+\]:[ \t]*+\S++"
    rf"|</?(?:{'|'.join(sorted(TAGS))})(?:\s[^<>]*+)?/?>"
    r"|</[a-z]++>|<[a-z]++ [a-z-]++=[^<>]*+>)"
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
    """A comment that is shown as code is text like any other."""
    if "<!--" not in markdown:
        return markdown
    kept, done = [], 0
    for region in regions(markdown):
        if region.kind == "markup" and region.start >= done and markdown.startswith("<!--", region.start):
            kept.append(markdown[done : region.start])
            end = markdown.find("-->", region.start)  # which may be in a later block
            if end < 0:
                return "".join([*kept, markdown[region.end :]])
            done = end + len("-->")
    return "".join([*kept, markdown[done:]])
