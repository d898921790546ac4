"""Which posts answer a question, by words and meaning together, and whether any does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from blogagent.services.posts.passages.wording import Wording

# These are in the encoder's similarities, where one question's passages have a spread of about 0.018.
WORDS = 0.04  # what the best match by words gains
TOGETHER = 0.02  # what a post gains if its best passage has all the words
_TITLED = 1.0
_LENGTH = 0.007  # for each e-fold of passages: a long post has more chances of a near one
_FAR_BEHIND = 0.06  # a post that trails the best by this much is not worth showing beside it
# A similarity alone does not tell a vague memory from another subject. Words that the blog lacks do.
_HELD, _UNKNOWN = 0.05, 0.1
# A larger blog has more near misses and lacks fewer words, so the floor rises with its size.
_FLOOR, _FLOOR_BY_SIZE, _LARGE = 0.675, 0.0155, 1_000
_CLEAR = 0.085  # above the floor
_CLEAR_BY_WORDS = 0.75


class Fit(IntEnum):
    NONE = 0
    LOOSE = 1
    CLEAR = 2


@dataclass(frozen=True)
class Nearness:
    similarity: float  # of a post's nearest passage
    passages: int


@dataclass(frozen=True)
class Ranked:
    post_id: int
    score: float
    fit: Fit


def rank(wording: Wording, near: Mapping[int, Nearness], candidates: set[int], posts: int) -> list[Ranked]:
    """The best first. A candidate that is not in `near` has only its words to go by."""
    meaning = {i: n.similarity - _LENGTH * math.log(n.passages) for i, n in near.items()}
    low, high = min(meaning.values(), default=0), max(meaning.values(), default=0)
    top = max(wording.scores.values(), default=1)
    scores = {
        i: meaning.get(i, low + (high - low) * wording.held[i]) + WORDS * wording.scores[i] / top
        for i in candidates
    }
    floor = _FLOOR + _FLOOR_BY_SIZE * math.log(min(max(posts, 1), _LARGE))

    def fit(post_id: int) -> Fit:
        held = wording.held[post_id]
        if post_id in wording.titled or held >= _CLEAR_BY_WORDS:
            return Fit.CLEAR
        if scores[post_id] < max(scores.values()) - _FAR_BEHIND:
            return Fit.NONE
        if post_id not in near:
            return Fit.LOOSE if held else Fit.NONE
        margin = near[post_id].similarity + _HELD * held - _UNKNOWN * wording.unknown - floor
        return Fit.CLEAR if margin >= _CLEAR else Fit.LOOSE if margin >= 0 else Fit.NONE

    ranked = [Ranked(i, scores[i] + _TITLED * (i in wording.titled), fit(i)) for i in candidates]
    return sorted(
        (each for each in ranked if each.fit), key=lambda each: (-round(each.score, 6), -each.post_id)
    )
