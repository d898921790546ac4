"""What code can tell about a model's text. A check says why it cannot be used, in words for both."""

import re
from collections import Counter
from html import unescape

from rapidfuzz.distance import OSA, Levenshtein

from blogagent.markup.parsing import to_html
from blogagent.text import CJK, quoted

_VERBATIM = "(?:code|annotation|script|style)"
_KEPT = {
    "image": re.compile(r"""<(?:img|video|audio|source|iframe)\b[^<>]*?\ssrc=["']?([^"'\s>]*)""", re.I),
    "link": re.compile(r"""<a\b[^<>]*?\shref=["']?([^"'\s>]*)""", re.I),
    "code": re.compile(rf"<{_VERBATIM}\b[^<>]*>(.*?)(?:</{_VERBATIM}>|\Z)", re.S),
    "comment": re.compile(r"(<!--.*?(?:-->|\Z))", re.S),
}
_FOOTNOTE = re.compile(r"\[\^[^\s\[\]]+\]")
_NOT_PROSE = re.compile(r"<(code|math)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<[^<>]*>", re.S)
_BLOCK = re.compile(r"<(p|h[1-6]|li|tr|blockquote)\b")
_FIGURE = re.compile(r"\d+(?:[.,]\d+|[ '\u00a0\u202f]\d{3}(?!\d))*")
_TOKEN = re.compile(f"[{CJK}]|[^\\W{CJK}]+(?:['’][^\\W{CJK}]+)?|\\s+|.")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_MOST_CORRECTED = 0.2  # of a part's words, beyond a few


class Unfit(Exception):
    """Its message goes on from "because", and speaks of the model's text as "it"."""


def keeps_markup(old: str, new: str, definitions: str, *, exactly: bool = True) -> None:
    """Judged by what readers get. A rewrite need not repeat a link or a word of code `exactly` as often."""
    before, after = (_inventory(text, definitions) for text in (old, new))
    if not exactly:
        before, after = Counter(set(before)), Counter(set(after))
    for verb, difference in (("lost or changed", before - after), ("added", after - before)):
        for kind, text in difference:
            raise Unfit(f"it {verb} the {kind} {quoted(text, 60)}")


def keeps_blocks(old: str, new: str) -> None:
    before, after = (Counter(_BLOCK.findall(to_html(text, highlight=False))) for text in (old, new))
    if before != after:
        raise Unfit("it added or dropped a paragraph, heading or item")


def keeps_length(old: str, new: str, least: float, most: float) -> None:
    """In bytes, by which a text is about as long in any script. A few words may well double."""
    was, now = len(old.encode()), len(new.encode())
    if not was * least - 30 <= now <= was * most + 30:
        raise Unfit(f"it is {now / was:.0%} as long as the original")


def figures_missing(source: str, text: str, *, any_style: bool = False) -> list[str]:
    """Those of `source` that `text` lacks. With `any_style`, 1,000.5 is the same as 1 000,5."""

    def key(figure: str) -> str:
        return "".join(str(int(digit)) for digit in figure if digit.isdecimal()) if any_style else figure

    there = set(map(key, _FIGURE.findall(prose(text))))
    return [figure for figure in _FIGURE.findall(prose(source)) if key(figure) not in there]


def prose(markdown: str) -> str:
    return unescape(_NOT_PROSE.sub(" ", to_html(markdown, highlight=False)))


def share_kept(old: str, new: str) -> float:
    """Of the new text's words, the share that the old one has too."""
    known, words = set(_words(prose(old).lower())), _words(prose(new).lower())
    return sum(word in known for word in words) / max(1, len(words))


def corrections(old: str, new: str, *, only_slips: bool) -> str:
    """The old text with the new one's corrections. Line breaks and quotation marks stay as they were."""
    if Levenshtein.distance(words := _words(old), _words(new)) > 3 + _MOST_CORRECTED * len(words):
        raise Unfit("it rewrote the text instead of correcting it")
    a, b = _TOKEN.findall(old), _TOKEN.findall(new)
    pieces = []
    for edit in Levenshtein.opcodes(list(map(_same, a)), list(map(_same, b))):
        was, now = "".join(a[edit.src_start : edit.src_end]), "".join(b[edit.dest_start : edit.dest_end])
        around = a[max(0, edit.src_start - 2) : edit.src_start] + a[edit.src_end : edit.src_end + 2]
        taken = edit.tag != "equal" and (not only_slips or _mends_slip(was, now, around))
        pieces.append(now if taken else was)
    return "".join(pieces)


def _mends_slip(was: str, now: str, around: list[str]) -> bool:
    """A word within two keystrokes of the old one, or a doubled word that goes."""
    if not now:
        return was.strip().isalpha() and was.strip() in around and was != was.strip()
    is_word = all(re.fullmatch(r"[^\W\d_]+(['’][^\W\d_]+)?", text) for text in (was, now))
    return is_word and 0 < OSA.distance(was.lower(), now.lower()) <= (1 if len(was) < 5 else 2)


def _same(token: str) -> str:
    return ("¶" if token.count("\n") > 1 else " ") if token.isspace() else token.translate(_STRAIGHT)


def _words(text: str) -> list[str]:
    return [_same(token) for token in _TOKEN.findall(text) if token[0].isalnum()]


def _inventory(markdown: str, definitions: str) -> Counter[tuple[str, str]]:
    html = to_html(f"{markdown}\n\n{definitions}", highlight=False)
    found = [(kind, unescape(text)) for kind, pattern in _KEPT.items() for text in pattern.findall(html)]
    return Counter([*found, *(("footnote", mark) for mark in _FOOTNOTE.findall(markdown))])
