"""Requests to count, list and show posts."""

from dataclasses import replace
from itertools import islice, product

from blogagent.providers.embedded.reading import offers
from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, each
from blogagent.providers.embedded.reading.intents.base import Given, Intent, Plan, always
from blogagent.providers.embedded.reading.scene import Scene

_DIMENSIONS = {
    "author": "(?:(?:author|writer|person|people|user|byline)s?|contributor)",
    "status": "(?:status|statuses|state)",
    "tag": "(?:tag|category|categories|topic)s?(?! TAG)",
    "month": "months?",
    "year": "years?",
}
_EACH = r"(?:per -|per|by|each|every|which|what|and|across|top|busiest) (?:\w+ )?"
_IMPLIED = {
    "author": "who|whose|everyone|each of us|prolific",
    "tag": r"(?:list|show|popular|used|many) (?:(?:the|all|our) )*tags?(?! TAG)",
    "month": "monthly(?! report| meeting)",
    "year": "(?:yearly|annual)(?! report| review)|annually",
}
_SPLIT = "split|divided|distributed|spread|breakdown|break|broken|each|grouped|compare"


def _optional(form: list[Choice]) -> list[Choice]:
    """A word such as "publishing" or "first" only hints at a filter, so the model says whether it is one."""

    def is_hint(choice: Choice) -> bool:
        return bool(choice.keys & {"status", "order", "group"}) or choice.options == [[("author", "me")]]

    return [replace(choice, required=False) if is_hint(choice) else choice for choice in form]


def _groups(scene: Scene) -> list[Choice]:
    patterns = {name: f"{_EACH}{noun}|{_IMPLIED.get(name, '$^')}" for name, noun in _DIMENSIONS.items()}
    for tried in (patterns, _DIMENSIONS if scene.says(_SPLIT) else {}):
        if found := {name: said.start() for name, pattern in tried.items() if (said := scene.says(pattern))}:
            return each("group", sorted(found, key=found.__getitem__)[:2])
    return []


def _count_form(scene: Scene, focus: Focus) -> list[Choice]:
    form = offers.filters(scene, focus, several=True)
    if scene.says("of (?:them|those|these)|how many (?:are|were)(?! there)"):
        given = {key for choice in form for key in choice.keys}
        form += [c for key, values in focus.subject.items() if key not in given for c in each(key, values)]
    by_role = scene.says("(?:by|did|have|from) (?:our |the )?(?:contributors|editors|admins)")
    return _optional(form + _groups(scene)) + each("role", offers.roles(scene)[:1] if by_role else [])


def _count(given: Given) -> Plan:
    common = {**given.filters(), "role": given.get("role"), "group_by": given.slots.get("group")}
    keys = [key for key in ("author", "tag", "period") if key in given]
    cases = islice(product(*(given.slots[key] for key in keys)), 6)
    yield [("count_posts", common | dict(zip(keys, case, strict=True))) for case in cases]


def _share(given: Given) -> Plan:
    counts = yield [("count_posts", given.filters()), ("count_posts", {})]
    part, whole = (count.artifact["data"]["total"] for count in counts)
    yield [("calculate", {"expression": f"{part} / {whole}", "to_unit": "%"})]


def _list_form(scene: Scene, focus: Focus) -> list[Choice]:
    again = scene.says("them|those|these|they|which ones|their titles")
    form = [c for key, values in focus.subject.items() if again for c in each(key, values)]
    form += [*offers.filters(scene, focus), *(order := offers.order(scene))]
    sought = [scene.words[end - 1].text for _, end in scene.find(r"find (\S+)") if scene.is_unusual(end - 1)]
    form += each("text", scene.values("post")[:1] or ([] if form else offers.loosely_named(scene) or sought))
    single = order and scene.says("post|article|draft|piece|one|thing") and not scene.says("posts|articles")
    return _optional(form) + each("limit", scene.values("number")[:1] or (["1"] if single else []))


def _list(given: Given) -> Plan:
    yield [("list_posts", {**given.listing(given.number("limit")), "page": given.number("page")})]


def _get_form(scene: Scene, focus: Focus) -> list[Choice]:
    return offers.targets(scene, focus, but=["published", "trashed"]) or each(
        "post", scene.values("quote", "stranger")[:1]
    )


def _get(given: Given) -> Plan:
    yield [("get_post", {"post": post}) for post in (yield from given.targets(named=True))["posts"][:3]]


INTENTS = {
    "count_posts": Intent(_count, _count_form),
    "count_both": always(("count_users", {}), ("count_posts", {})),
    "share": Intent(_share, offers.filters),
    "list_posts": Intent(_list, _list_form),
    "get_post": Intent(_get, _get_form),
}
