"""Text as words and their stems. It is split here, so that both databases find the same posts."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from operator import add

import Stemmer  # type: ignore[import-not-found]

from blogagent.text import CJK, UNSPACED_ALPHABETS, fold

# Scripts without spaces, in which a word may begin anywhere.
_UNSPACED = f"{CJK}{UNSPACED_ALPHABETS}"
# Parts of words that `\w` takes for punctuation: accents, and the vowels of Hebrew, Arabic and Indic scripts.
_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670"
_MARKS = f"\u0300-\u036f{_POINTS}\u0900-\u0963\u0966-\u0dff"
_EMOJI = "\u2600-\u266c\u2670-\u27bf\U0001f300-\U0001faff"
_LETTER = rf"[^\W_{_UNSPACED}]"
TOKEN = re.compile(
    rf"[a-z][#♯](?!{_LETTER})"  # C#
    rf"|{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+|(?<=\d)\.\d{_LETTER}*+)*(?:\+\+)?"  # a word, 1.75.0 or C++
    rf"|(?<![\w.])\.net\b|[{_UNSPACED}]+|[{_EMOJI}]",
    re.IGNORECASE,
)
_RUN = re.compile(f"[{_UNSPACED}]")
_INVISIBLE = re.compile("[\u00ad\u0640\u200c\u200d\u2060]")  # hints for typesetting, inside a word
_UNWRITTEN = re.compile(f"[{_POINTS}]")
_SAME_LETTERS = str.maketrans("أإآٱؤئىیک♯", "ااااويييك#")
_VERSION = re.compile(r"v?(\d+\.\d+(?:\.\d+)*?)(?:\.0)?")
_LONGEST_WORD = 100  # characters. PostgreSQL refuses an index entry of a few thousand bytes.
_SAME_STEMMER = {"nb": "no", "nn": "no"}
STEMMER_VERSION: str = Stemmer.version()


def tokens(text: str) -> list[str]:
    """In lower case, with their accents. A run of a script without spaces is one token."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text.replace("™", " ")))
    found = TOKEN.findall(text.lower())
    if max(map(len, found), default=0) <= _LONGEST_WORD:
        return found
    return [token if is_unspaced(token) else token[:_LONGEST_WORD] for token in found]


def is_unspaced(token: str) -> bool:
    return not token.isascii() and bool(_RUN.match(token))


def spelling(token: str) -> str:
    """What an exact match compares. A run is spelt character by character, with spaces between."""
    if token.isascii():
        return token
    if is_unspaced(token):
        return " ".join(token)
    return _UNWRITTEN.sub("", fold(token)).translate(_SAME_LETTERS)


def spelled(found: Sequence[str]) -> str:
    return " ".join([token if token.isascii() else spelling(token) for token in found])


def pieces(run: str, *, query: bool = False) -> list[str]:
    """A run's characters and their pairs. To look for it, the pairs are enough."""
    pairs = list(map(add, run, run[1:]))
    return pairs if query and pairs else [*pairs, *run]


def words(text: str, *, query: bool = False) -> list[str]:
    """Without case or accents, and not stemmed."""
    found: list[str] = []
    for token in tokens(text):
        found += pieces(token, query=query) if is_unspaced(token) else spelling(token).split()
    return found


def stems(text: str, language: str, *, query: bool = False) -> list[str]:
    """One stem for each of its `words`. `language` is a BCP 47 tag."""
    stemmer = stemmer_for(language)
    return [word if is_unspaced(word) else forms(word, stemmer)[0] for word in words(text, query=query)]


@lru_cache(100)
def stemmer_for(language: str) -> str:
    """The code under which Snowball knows the language, or "" if it does not."""
    code = language.partition("-")[0].lower()
    code = _SAME_STEMMER.get(code, code)
    try:
        Stemmer.Stemmer(code)
    except KeyError:
        return ""
    return code


@lru_cache(30_000)
def forms(token: str, stemmer: str) -> tuple[str, ...]:
    """Its stems. Two words are forms of each other if they share one."""
    bare = spelling(token)
    if version := _VERSION.fullmatch(bare):
        return (version[1],)
    if not (stemmer and bare.isalpha()) and bare.isascii():
        return (bare,)
    # A stemmer needs the accents, and people type without them, so a word is stemmed both ways.
    # Each call has its own stemmer, since threads cannot share one.
    both = Stemmer.Stemmer(stemmer, 0).stemWords([bare, token]) if stemmer else [bare]
    return tuple(dict.fromkeys(spelling(stem) or bare for stem in both))
