"""What a body holds once it is rendered, so that code, comments and addresses are not mistaken for it."""

import re
from dataclasses import dataclass
from html import unescape

from blogagent.markup.cleaning import clean_post
from blogagent.markup.parsing import to_html
from blogagent.text import CJK, UNSPACED_ALPHABETS

# Only a dictionary could find the words of an alphabet without spaces, so four letters stand for one.
_WORD = re.compile(rf"[{CJK}]|[{UNSPACED_ALPHABETS}]{{1,4}}|[^\W_][^\s{CJK}{UNSPACED_ALPHABETS}]*")
# Rendered and cleaned HTML has every attribute in double quotes, and no bare < or > in its text.
_TAG = re.compile(r'<(/?\w+)((?:\s+[^\s=<>]+="[^"]*")*)[^<>]*>')
_ATTRIBUTE = re.compile(r'([^\s=]+)="([^"]*)"')
_BREAKS = re.compile(r"/?(?:br|p|div|li|t[dh]|d[dt]|h\d|pre|figcaption|summary|blockquote)")
_UNREAD = re.compile(r'<annotation\b[^<>]*>[^<]*|<sup class="footnote-ref">(?:<a [^<>]*>)?[^<]*', re.S)


@dataclass(frozen=True)
class Measures:
    words: int  # in scripts without spaces, an estimate
    links: list[str]
    lacks_alt: bool


def measure(markdown: str) -> Measures:
    html = to_html(markdown, highlight=False)
    if "<" in markdown:  # only then can it hold HTML of the writer's own
        html = clean_post(html, remote_images=True)
    links: dict[str, None] = {}
    descriptions = []

    def note(tag: re.Match[str]) -> str:
        if tag[1] in ("a", "img"):
            attributes = dict(_ATTRIBUTE.findall(tag[2]))
            if tag[1] == "img":
                descriptions.append(unescape(attributes.get("alt", "")).strip())
            elif "href" in attributes:
                links[unescape(attributes["href"])] = None
        return " " if _BREAKS.fullmatch(tag[1]) else ""

    text = unescape(_TAG.sub(note, _UNREAD.sub("", html)))
    return Measures(len(_WORD.findall(text)), list(links), not all(descriptions))
