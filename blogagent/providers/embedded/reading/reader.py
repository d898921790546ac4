"""From a message to readings."""

import re
from dataclasses import dataclass

from blogagent.providers.embedded.reading import clauses, offers
from blogagent.providers.embedded.reading.focus import ASIDES, FILTERS, Focus, Reading
from blogagent.providers.embedded.reading.grammar import Slots, fill
from blogagent.providers.embedded.reading.intents import INTENTS
from blogagent.providers.embedded.reading.mentions import speller_for, survey
from blogagent.providers.embedded.reading.routing import Complete, Router
from blogagent.providers.embedded.reading.scene import Scene
from blogagent.services.references import Vocabulary
from blogagent.text import quoted

UNSURE = 0.25  # below this share for the best intent, the person is asked to put it another way
SURE = 0.45  # the same, for what would be done with no preview and needs nothing named
_APPLY_AT_ONCE = ("mock", "write", "undo", "remember", "forget")
_CARRIED = {*FILTERS, "post", "user", "group", "role", "when", "order", "limit", "users", "posts"}


@dataclass
class Reader:
    router: Router
    blog: Vocabulary
    complete: Complete

    def __post_init__(self) -> None:
        self._speller = speller_for(self.blog, self.router.encoder.dictionary)

    def requests(self, message: str) -> list[Scene]:
        return clauses.requests_in(self.see(message), self.router, self.see)

    def see(self, message: str) -> Scene:
        return survey(message, self.blog, self._speller)

    def read(self, scene: Scene, focus: Focus) -> Reading:
        best = self.router.guesses(scene.masked(), self.complete)[0]
        answers = bool(focus.problem) and (best.probability < 0.6 or best.intent in ("chat", "set_email"))
        if best.intent == "follow_up" or (answers and len(scene.words) < 12):
            return self._follow_up(scene, focus)
        if best.probability < (SURE if best.intent in _APPLY_AT_ONCE else UNSURE):
            return Reading("unsure", {})
        if best.intent == "next_page":
            return _next_page(focus)
        if best.intent in INTENTS and scene.says(offers.EXCEPTION) and best.intent not in _APPLY_AT_ONCE:
            return Reading("exception", {})
        intent, slots = best.intent, self._fill(best.intent, scene, focus)
        if intent == "trash" and not slots and focus.people and scene.says("it|them|those"):
            intent, slots = "delete_user", self._fill("delete_user", scene, focus)
        return Reading(intent, slots)

    def _fill(self, name: str, scene: Scene, focus: Focus, only: set[str] | None = None) -> Slots:
        if (intent := INTENTS.get(name)) is None:
            return {}
        form = [choice for choice in intent.form(scene, focus) if only is None or choice.keys <= only]
        return fill(scene, intent.examples, form, self.complete)

    def _follow_up(self, scene: Scene, focus: Focus) -> Reading:
        """The last request again, with what this message adds or corrects."""
        last = focus.last
        if last and focus.problem and (slots := _corrected(last, scene, focus.problem)):
            return Reading(last.intent, slots)
        if last and last.intent == "list_users" and (picked := offers.by_place(scene, focus.people)):
            return Reading("get_user", {"user": picked})
        if not last or (last.intent in ("list_posts", "count_posts") and offers.named_posts(scene, focus)):
            intent = (
                "get_post"
                if offers.named_posts(scene, focus)
                else "get_user"
                if scene.of("person")
                else "unsure"
            )
            return Reading(intent, self._fill(intent, scene, focus))
        news = self._fill(
            last.intent, scene, Focus(listed=focus.listed, last=last), None if focus.problem else _CARRIED
        )
        if last.intent in ("count_users", "count_posts") and not news:  # "and posts?"
            other = (
                "count_posts"
                if scene.says("posts|drafts|articles")
                else "count_users"
                if scene.says("users|people")
                else ""
            )
            if other:
                return Reading(other, self._fill(other, scene, focus))
        if not news:
            return Reading(
                "chat" if self.router.guesses(scene.masked())[0].intent in ASIDES else "unsure", {}
            )
        replaced = (*FILTERS, "all", "one", "order") if "post" in news else ()
        kept = {key: values for key, values in last.slots.items() if key not in (*replaced, "page")}
        return Reading(last.intent, kept | news)


def _corrected(last: Reading, scene: Scene, problem: str) -> Slots | None:
    """The answer to "Which Sam?", "What is her address?" or "am or pm?", put where it belongs."""
    if last.intent == "create_user" and len(last.slots.get("name", ())) == 1 and not scene.of("stranger"):
        return last.slots | {"email": emails} if (emails := scene.values("email")) else None
    if (
        "am or pm" in problem
        and (half := scene.says("am|pm|morning|afternoon|evening"))
        and not scene.of("date")
    ):
        return last.slots | {"when": [f"{last.slots['when'][0]} {half[0]}"]}
    candidates = re.findall(r"(?:user|post) \d+", problem)
    numbered = [c for c in candidates if c.split()[1] in scene.values("number")]
    only = candidates if len(candidates) == 1 and scene.says("yes|yeah|yep|that one|right") else []
    answer = (
        numbered
        or only
        or offers.by_place(scene, candidates)
        or scene.values("person", "post", "email", "tag", "stranger")
    )
    for key in ("user", "author", "heir", "post", "tag"):
        for value in last.slots.get(key, ()):
            if answer and quoted(value) in problem:
                return last.slots | {key: [answer[0] if v == value else v for v in last.slots[key]]}
    return None


def _next_page(focus: Focus) -> Reading:
    if not focus.last or focus.last.intent not in ("list_posts", "list_users"):
        return Reading("unsure", {})
    page = int(focus.last.slots.get("page", ["1"])[0]) + 1
    return Reading(focus.last.intent, focus.last.slots | {"page": [str(page)]})
