"""Splitting a message into the requests that it holds, and leaving out the chat round them."""

from collections.abc import Callable
from functools import cache

from blogagent.providers.embedded.reading import examples
from blogagent.providers.embedded.reading.focus import ASIDES
from blogagent.providers.embedded.reading.mentions import Scene
from blogagent.providers.embedded.reading.routing import Router

_JOINT = r"(?:(?:[.;!?]|(?:, )?(?:and|then|plus)|, also) )(?:(?:and|then|also|please|now|after that|afterwards|,|can you|could you) )*"
_NOT_ORDERS = {
    "the",
    "a",
    "we",
    "i",
    "my",
    "our",
    "her",
    "his",
    "it",
    "is",
    "in",
    "no",
    "and",
    "new",
    "posts",
    "from",
    "for",
    "keep",
}
# The first intent already covers the second: "remove Tom and give his posts to Ana" is one request.
_COVERS = {
    "delete_user": {"reassign", "rename_tag"},
    "create_user": {"set_role", "set_email", "set_bio", "create_user"},
    "research": {"write", "get_post", "research", "list_posts", "unsupported"},
    "replace": {"list_posts", "get_post", "replace"},
    "rename_tag": {"remove_tag", "rename_tag"},
    "undo": {"undo", "trash", "delete_user", "restore", "remove_mock"},
}
_MOST = 3


def requests_in(scene: Scene, router: Router, see: Callable[[str], Scene]) -> list[Scene]:
    scene = _without_asides(scene, router, see)
    whole = router.guesses(scene.masked())[0]
    if whole.intent in ("remember", "hold"):
        return [scene]
    for first, end in scene.find(f"{_JOINT}\\S+"):
        opener = scene.keys[end - 1]
        is_order = opener in _openers() and (opener != "how" or scene.keys[end : end + 1] == ["many"])
        if first and is_order and scene.is_free(first, end - 1):
            left, right = see(scene.text(0, first)), see(scene.text(end - 1, len(scene.words)))
            one, other = (router.guesses(part.masked())[0] for part in (left, right))
            sure = all(g.probability > 0.5 and g.intent not in (*ASIDES, "follow_up") for g in (one, other))
            covered = other.intent in _COVERS.get(one.intent, ()) or one.intent in _COVERS.get(
                other.intent, ()
            )
            if sure and not covered:
                return [left, *requests_in(right, router, see)][:_MOST]
    return [scene]


def _without_asides(scene: Scene, router: Router, see: Callable[[str], Scene]) -> Scene:
    """Drops a greeting, a reason or thanks at either end, if it names nothing and the rest is a request."""
    stops = [
        end
        for first, end in scene.find(r"[.!?,]|-|—")
        if scene.is_free(first, end) and 1 < end < len(scene.words)
    ]
    for cut, at_start in ((stops[0], True), (stops[-1], False)) if stops else ():
        parts = [(0, cut), (cut, len(scene.words))]
        aside, rest = parts if at_start else parts[::-1]
        if not scene.is_free(*aside):
            continue
        kept = see(scene.text(*rest))
        dropped, request = (router.guesses(part.masked())[0] for part in (see(scene.text(*aside)), kept))
        whole_sentence = scene.keys[cut - 1] != "," and at_start
        idle = (dropped.intent == "chat" and dropped.probability > 0.5) or (
            whole_sentence and dropped.probability < 0.35
        )
        holds_text = not at_start and request.intent in (
            "append",
            "set_bio",
            "set_excerpt",
            "set_body",
            "write",
            "remember",
        )
        if (
            idle
            and not holds_text
            and request.probability > 0.7
            and request.intent not in (*ASIDES, "follow_up")
        ):
            return _without_asides(kept, router, see)
    return scene


@cache
def _openers() -> set[str]:
    firsts = {
        request.split()[0] for request, intent in examples.requests() if intent not in (*ASIDES, "follow_up")
    }
    return {word for word in firsts if word.islower()} - _NOT_ORDERS | {"tell"}
