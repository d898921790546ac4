"""Small text helpers shared by every layer."""

import re
import unicodedata
from collections.abc import Sequence

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
UNSPACED_ALPHABETS = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer
# Accents, and the vowel signs of Indic scripts and Thai: parts of words that `\w` takes for punctuation.
MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0e4e"
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPLIT_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# Signs that are part of a name: C++, Disney+, C#, F♯, B♭, A* and .NET, but not 1+1, #tag or *stress*.
_TELLING_SIGN = re.compile(
    r"(?<=[^\W_])\+\+|(?<=[^\W_])\+(?![\w+])|(?<=\b[a-z])[#♯♭]|(?<=^[a-z])\*(?!\S)|(?<!\S)\.(?=net\b)"
)
_SIGN_NAMES = {
    "++": " plus plus ",
    "+": " plus ",
    "#": " sharp ",
    "♯": " sharp ",
    "♭": " flat ",
    "*": " star ",
    ".": "dot",
}
_MARKUP = re.compile(r"[\\`\[<|~]|(?<! )\*|\*(?! )|(?<![^\W_])_(?=.*_(?![^\W_]))|&(?=#?\w+;)")


def fold(text: str) -> str:
    """Lower case and without accents, for comparing what people type with what is stored."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_UNSPLIT_LETTERS)


def slugify(text: str) -> str:
    """A slug that keeps non-Latin letters, which browsers show as they are."""
    bare = fold(text).replace("'", "").replace("’", "")
    bare = _TELLING_SIGN.sub(lambda sign: _SIGN_NAMES[sign[0]], bare)
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare)
    return "-".join(letters.split())[:80].strip("-")


def clip(text: str, length: int = 80) -> str:
    """One line of bounded length."""
    line = _CONTROLS.sub(" ", text[: length * 4]).strip()
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def plain(text: str, length: int = 80) -> str:
    """People's text, clipped, for a line of Markdown in which it must stay text."""
    return _MARKUP.sub(r"\\\g<0>", clip(text, length))


def quoted(text: str, length: int = 80) -> str:
    return f"“{plain(text, length)}”"


def counted(number: int, noun: str) -> str:
    plural = re.sub(r"\bpersons$", "people", noun + ("es" if noun.endswith("ss") else "s"))
    return f"{number:,} {noun if number == 1 else plural}"


def duration(seconds: float) -> str:
    size, unit = (1, "second") if seconds < 90 else (60, "minute") if seconds < 90 * 60 else (3600, "hour")
    return counted(max(1, round(seconds / size)), unit)


def listed(items: Sequence[str], total: int | None = None, most: int = 5, last: str = "and") -> str:
    """Such as: a, b and c. Or: a, b and 7 more."""
    shown = list(items[:most])
    if more := (len(items) if total is None else total) - len(shown):
        shown.append(f"{more:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
