"""Links to a #section whose id was spelled by some earlier generator."""

import re
from html import unescape
from urllib.parse import unquote

from blogagent.markup import render_post
from blogagent.text import fold


class Sections:
    def __init__(self, markdown: str) -> None:
        html = render_post(markdown)
        self.ids = {unescape(name) for name in re.findall(r' (?:id|name)="([^"]*)"', html)}
        self.headings = [unescape(name) for name in re.findall(r'<h\d id="([^"]*)"', html)]

    def mended(self, fragment: str) -> str:
        """The heading with the same letters and digits. An emoji at its end may have been spelled out."""
        if unquote(fragment[1:]) in self.ids or not (wanted := _letters(unquote(fragment))):
            return fragment
        same = [name for name in self.headings if _letters(name) == wanted]
        begun = [name for name in self.headings if name.endswith("-") and len(_letters(name)) > 3]
        begun = [name for name in begun if wanted.startswith(_letters(name))]
        found = same[0] if same else max(begun, key=len, default=None)
        return f"#{found}" if found else fragment


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
