"""Splitting a message into the requests that it holds, and leaving out the chat round them."""

import re
from collections.abc import Callable
from functools import cache

from blogagent.providers.embedded.reading import examples, offers
from blogagent.providers.embedded.reading.focus import ASIDES
from blogagent.providers.embedded.reading.routing import Guess, Router
from blogagent.providers.embedded.reading.scene import Scene

See = Callable[[str], Scene]

_LINK = "and|then|also|plus|after that|afterwards|next"
_JOINT = rf"(?:(?:[.;!?]|(?:, )?(?:{_LINK})) )(?:(?:{_LINK}|please|now|,|can you|could you) )*\S+"
_NO_VERBS = "the a we i my our her his it is in no and new posts from for keep one two there's that that's"
# The first intent already covers the second: "remove Tom and give his posts to Ana" is one request.
_COVERS = {
    "delete_user": {"reassign", "rename_tag", "suspend"},
    "create_user": {"set_role", "set_email", "set_bio", "create_user"},
    "research": {"write", "get_post", "list_posts"},
    "replace": {"list_posts", "get_post"},
    "rename_tag": {"remove_tag"},
    "undo": {"trash", "delete_user", "restore", "remove_mock"},
}
_TAKES_TEXT = ("append", "set_bio", "set_excerpt", "set_body", "write", "remember")
_MOST = 3


def requests_in(scene: Scene, router: Router, see: See) -> list[Scene]:
    scene = _without_asides(scene, router, see)
    if _best(router, scene).intent in ("remember", "hold"):
        return [scene]
    for first, end in scene.find(_JOINT):
        if (
            first < 2
            or not scene.is_free(first, end - 1)
            or not _gives_an_order(scene.keys[end - 1 :], scene.key(end - 2))
        ):
            continue
        # With no "and" or "then", a first sentence that gives no order is only the background.
        if not re.search(rf"\b({_LINK})\b", " ".join(scene.keys[first:end])) and not _gives_an_order(
            scene.keys
        ):
            continue
        left, right = see(scene.text(0, first)), see(scene.text(end - 1, len(scene.words)))
        one, other = _best(router, left), _best(router, right)
        restated = one.intent == other.intent and not right.mentions and one.intent != "count_posts"
        covered = other.intent in _COVERS.get(one.intent, ()) or one.intent in _COVERS.get(other.intent, ())
        covered &= not (one.intent == "create_user" and right.of("person"))  # someone who exists already
        if _is_request(one, 0.5) and _is_request(other, 0.5) and not (restated or covered):
            return [left, *requests_in(right, router, see)][:_MOST]
    return [scene]


def _without_asides(scene: Scene, router: Router, see: See) -> Scene:
    """Drops a greeting, a reason or thanks at either end, if it names nothing and the rest is a request."""
    size = len(scene.words)
    stops = [end for at, end in scene.find("[.!?,—-]") if scene.is_free(at, end) and 1 < end < size]
    for cut, at_start in ((stops[0], True), (stops[-1], False)) if stops else ():
        head, tail = see(scene.text(0, cut)), see(scene.text(cut, size))
        aside, rest = (head, tail) if at_start else (tail, head)
        if any(
            m.kind != "date" or re.search(r"\d", m.value) or aside.masked()[:-2] in ("DATE", "in DATE")
            for m in aside.mentions
        ):
            continue
        dropped, request = _best(router, aside), _best(router, rest)
        is_sentence = at_start and scene.keys[cut - 1] != "," and not offers.statuses(aside)
        idle = (dropped.intent == "chat" and dropped.probability > 0.5) or (
            is_sentence and dropped.probability < 0.35
        )
        if idle and _is_request(request, 0.7) and (at_start or request.intent not in _TAKES_TEXT):
            return _without_asides(rest, router, see)
    return scene


def _best(router: Router, scene: Scene) -> Guess:
    return router.guesses(scene.masked())[0]


def _is_request(guess: Guess, surely: float) -> bool:
    return guess.probability > surely and guess.intent not in (*ASIDES, "follow_up")


def _gives_an_order(keys: list[str], after: str = "") -> bool:
    return after == "then" or (keys[0] in _openers() and (keys[0] != "how" or keys[1:2] == ["many"]))


@cache
def _openers() -> set[str]:
    """The words with which the example requests begin, less those that begin any sentence."""
    firsts = {text.split()[0] for text, intent in examples.requests() if intent not in (*ASIDES, "follow_up")}
    return {word for word in firsts if word.islower()} - {*_NO_VERBS.split(" ")} | {"tell"}
