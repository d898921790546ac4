"""Mentions of a post by its title, whole or in part."""

import re
from collections.abc import Iterator

from blogagent.providers.embedded.reading.scene import Mention, Scene, bare
from blogagent.providers.embedded.reading.words import unquoted
from blogagent.services import times
from blogagent.text import fold

_POST = "(?:blog )?(?:post|article|draft|piece|page|story|entry|one|recipe|guide|interview|announcement)"
_THE = "(?:the|that|this|my|our|his|her|their|'s)"
_ABOUT = "(?:about|on|called|titled|named|regarding)"
# Words that end a description of a post.
_BREAK = (
    "to|for|from|as|with|and|but|so|then|in|into|at|by|on|off|is|was|should|has|needs|can|please|now|back"
    r"|live|private|public|up|down|out|it|that|which|instead|again|tagged|'s|[^\w\s]|QUOTE|EMAIL"
)
# Words that describe a post without naming it.
PLAIN = (
    "the|a|an|of|my|our|his|her|their|this|that|latest|newest|last|first|oldest|recent|most|second|third"
    "|fourth|fifth|other|same|next|previous|new|old|scheduled|published|trashed|deleted|private|whole|blog"
    "|very|earliest|wrong|right"
)
_LONGEST = 16  # words


def whole(scene: Scene) -> Iterator[Mention]:
    """A whole title or slug, or a quotation that is called a post."""
    known = {bare(post[at]): post[at] for at in (1, 0) for post in scene.blog.posts}
    spelt = [bare(word.text) for word in scene.words]
    places = [at for at, letters in enumerate(spelt) if letters]
    for length in range(min(len(places), _LONGEST), 0, -1):
        for first, last in zip(places, places[length - 1 :], strict=False):
            title = known.get("".join(spelt[first : last + 1])) or known.get(
                bare(scene.line(first, last + 1))
            )
            if title and _stands_out(scene, first, length) and not _is_new(scene, first):
                yield _with_noun(scene, first, last + 1, title)
    for pattern in (rf"(?:{_THE} {_POST}(?: {_ABOUT})?|post) (QUOTE)", rf"the (QUOTE) {_POST}"):
        for first, end in scene.find(pattern):
            is_new_title = scene.key(first - 1) == "post" and scene.is_unusual(first - 2)  # the X post "Y"
            if not (_is_new(scene, first) or is_new_title) and scene.is_free(first - 1, end):
                yield _with_noun(scene, first, end, unquoted(scene.words[first].text))


def described(scene: Scene) -> Iterator[Mention]:
    """Such as "the outage post" or "that piece about bees", whether or not the blog has one."""
    word, plain = rf"(?!(?:{_BREAK}|{_POST})(?!\S))\S+", f"(?:(?:{PLAIN}) )*"
    for pattern in (
        rf"{_THE} {plain}{_POST} {_ABOUT} {plain}({word}(?: {word}){{0,4}})",
        rf"{_THE} {plain}((?:{word} ){{0,3}}{word})(?= {_POST}(?!\S))",
    ):
        for first, end in scene.find(pattern):
            if not scene.is_free(end, end + 1) and re.fullmatch(_POST, scene.key(end)):
                continue  # "the real author of post 3"
            first, end = _trimmed(scene, first, end)
            words = scene.line(first, end)
            titled = scene.in_a_title(words) and not re.fullmatch(f"{plain}(?:{PLAIN})", words)
            is_name = any(set(words.split()) <= set(fold(name).split()) for name in scene.blog.people)
            unusual = any(map(scene.is_unusual, range(first, end))) and not is_name
            if (titled or unusual) and not times.is_time_or_period(words):
                yield _with_noun(scene, first, end, words if titled else scene.text(first, end))


def partial(scene: Scene) -> Iterator[Mention]:
    """Words in a row that stand in one title, one of them unusual. One alone must be called a post."""
    for length in range(6, 0, -1):
        for first in range(len(scene.keys) - length + 1):
            end = first + length
            ragged = any(re.fullmatch(f"{PLAIN}|{_BREAK}", scene.key(at)) for at in (first, end - 1))
            is_topic = scene.key(first - 1) in ("about", "on", "mention", "mentions", "for")
            unusual = any(map(scene.is_unusual, range(first, end)))
            lone = length == 1 and (
                not re.fullmatch(_POST, scene.key(end)) or scene.key(first - 1) in ("a", "an")
            )
            if unusual and not (ragged or is_topic or lone) and scene.in_a_title(scene.line(first, end)):
                yield _with_noun(scene, first, end, scene.line(first, end))


def _stands_out(scene: Scene, first: int, length: int) -> bool:
    """A post called "News" or "New post" must not swallow those words wherever they are said."""
    if length == 2:
        return scene.words[first].text.istitle() or scene.is_unusual(first) or scene.is_unusual(first + 1)
    return length > 2 or scene.key(first) == "QUOTE" or "-" in scene.key(first)


def _is_new(scene: Scene, first: int) -> bool:
    new = rf"\b(?:an?|new|create|write|add|\d+) (?:(?!the |to )\w+ )?{_POST}s?(?: {_ABOUT})?$"
    return bool(re.search(new, scene.line(0, first)))


def _trimmed(scene: Scene, first: int, end: int) -> tuple[int, int]:
    """Without the neighbouring words that the pattern ran over."""
    while end - first > 1 and not scene.in_a_title(scene.line(first, end)):
        if any(re.fullmatch(PLAIN, key) for key in scene.keys[first : end - 1]):
            first += 1
        elif not scene.is_unusual(end - 1):
            end -= 1
        else:
            break
    return first, end


def _with_noun(scene: Scene, first: int, end: int, value: str) -> Mention:
    """Takes in "the draft called" before it and "post" after it, which would otherwise read as filters."""
    lead = rf"(?<!\S)(?:(?:the|that|my|our) )?(?:{_POST} (?:{_ABOUT} )?(?:the )?)?$"
    before = re.search(lead, f"{scene.line(0, first)} ")
    start = first - len(before[0].split()) if before else first
    followed = bool(re.fullmatch(_POST, scene.key(end)))
    return Mention("post", start if scene.is_free(start, end) else first, end + followed, value)
