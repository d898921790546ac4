"""Requests that change a selection of posts."""

import re
from itertools import permutations

from blogagent.providers.embedded.reading import offers
from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Option, Pattern, Span, each, flag, one_of
from blogagent.providers.embedded.reading.intents.base import Given, Intent, Plan, Question
from blogagent.providers.embedded.reading.intents.people import handover, with_implied
from blogagent.providers.embedded.reading.scene import Mention, Scene

_ANY_WORD = Pattern("[a-zA-Z] [a-zA-Z'-]{1,24}")
_NO_TAG = ("tag", "tags", "tagged", "the", "and", "with", "as", "to", "it", "them", "all", "posts", "please")


def _moving(status: str, *but: str) -> Intent:
    """`but` holds the statuses whose names, in such a request, say where posts go and not which."""

    def form(scene: Scene, focus: Focus) -> list[Choice]:
        times = _times(scene) if status == "published" else []
        unusable = [*but, *(["period", "scheduled"] if times else [])]
        later = status == "published" and not times and scene.says("schedule|reschedule|postpone|delay|later")
        posts = offers.targets(scene, focus, but=unusable) or each("post", scene.values("quote")[:1])
        return posts + one_of("when", [time for time in times if time != "today"]) + flag("later", later)

    def plan(given: Given) -> Plan:
        targets = yield from given.targets()
        when = (
            given.need("when", "For when? Say it like “Friday at noon”.")
            if "later" in given
            else given.get("when")
        )
        yield [("set_status", {**targets, "to": status, "when": when})]

    return Intent(plan, form)


def _times(scene: Scene) -> list[str]:
    """In "publish the drafts from May" the date picks posts. Of two dates, the model says which is new."""
    dates = [
        m.value for m in scene.of("date") if scene.of("post") or not re.match("from|since|before", m.value)
    ]
    times = [re.sub(r"^(?:until|from) (?:.* to )?", "", date) for date in dates]
    return times if scene.says("DATE to DATE|instead of|not DATE") or not times else [" ".join(times[-2:])]


def _replace_form(scene: Scene, focus: Focus) -> list[Choice]:
    free = scene.outside(scene.of("post"))
    quotes = [Span([at]) for at in free if scene.key(at) == "QUOTE"]
    words = Span([at for at in free if scene.key(at) not in ("->", ",", ":")])
    options: list[Option] = [[("wrong", one), ("right", other)] for one, other in permutations(quotes[:4], 2)]
    if len(quotes) == 1 and scene.says("remove|delete|cut|drop"):
        options = [[("wrong", quotes[0]), ("right", "")]]
    elif scene.says(r"typo|spelling|misspel\w+|spel[tl]\w*") and not scene.says(
        "to|with|as|should|not|instead|->"
    ):
        options = options or [[("wrong", quotes[0] if quotes else words), ("right", _ANY_WORD)]]
    options = options or ([[("wrong", words), ("right", words)]] if words.places else [])
    return _replace_where(scene, focus) + [Choice(options)] * bool(options)


def _replace_where(scene: Scene, focus: Focus) -> list[Choice]:
    """Names and tags are as likely to be the text itself, so they select posts only before such a noun."""
    pointed = offers.pointed_at(scene, focus) if scene.says("in (?:it|that|this|them|those)|in there") else []
    by_someone = scene.says(r"(?:PERSON 's|my|his|her) (?:\w+ )?(?:posts|drafts|articles)|by PERSON")
    return (each("post", scene.values("post")) or pointed) or [
        *one_of("author", offers.people(scene, focus) if by_someone else []),
        *each("status", ["draft"] if scene.says("drafts") else []),
        *each("tag", scene.values("tag")[:1] if scene.says("TAG posts|tagged TAG") else []),
    ]


def _replace(given: Given) -> Plan:
    question = "Which text should become what? Say it like: replace “old” with “new”."
    texts = {"find": given.need("wrong", question), "replace": given.need("right", question)}
    if texts["find"] == texts["replace"]:
        raise Question(question)
    yield [("replace_text", {"posts": given.slots.get("post"), **given.filters(), **texts})]


def _selecting(scene: Scene, *, adding: bool) -> list[Mention]:
    """Of the tags that it names, those that pick the posts, as in "give every travel post the tag trips"."""
    named = scene.of("tag", "quote")
    if scene.of("post") or (not adding and len(named) == 1):
        return []
    after = ("tagged", "about", "mention", "mentions", "mentioning")
    before = ("post", "posts", "articles", "drafts")
    picking = [m for m in named if scene.key(m.first - 1) in after or scene.key(m.end) in before]
    return [m for m in picking if scene.line(m.first - 2, m.first) != "be tagged"]


def _tagging(argument: str) -> Intent:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        selecting = _selecting(scene, adding=argument == "add")
        labels = [m for m in scene.of("tag", "quote") if m not in selecting]
        posts = offers.targets(scene.without(labels), focus, but=[] if selecting else ["tag"])
        posts = posts or flag("all", argument == "remove")
        if labels and not scene.says(r"(?:TAG|QUOTE) (?:and|,) (?!TAG|QUOTE)\w+$|[a-z]+ and (?:TAG|QUOTE)"):
            return posts + each("label", [mention.value for mention in labels])
        free = scene.outside([*scene.of("post", "person"), *selecting])
        words = Span([at for at in free if scene.key(at)[0].isalnum() and scene.key(at) not in _NO_TAG])
        return posts + one_of("label", [words], most=3 if scene.says("and|,") else 1)

    def plan(given: Given) -> Plan:
        given.need("label", "Which tag?")
        yield [
            (
                "tag_posts",
                {**(yield from given.targets()), argument: list(dict.fromkeys(given.slots["label"]))},
            )
        ]

    return Intent(plan, form, "tags")


def _rename_form(scene: Scene, _focus: Focus) -> list[Choice]:
    named = scene.values("tag", "quote")[:3]
    words = Span([at for at, key in enumerate(scene.keys) if key[0].isalnum() and key not in ("tag", "tags")])
    options: list[Option] = [[("old", one), ("new", other)] for one, other in permutations(named, 2)]
    options = options or (
        [[("old", named[0] if scene.of("tag") else words), ("new", words)]] if words.places else []
    )
    where = each("post", scene.values("post")) + one_of("author", scene.values("person"))
    return [Choice(options)] * bool(options) + where


def _rename(given: Given) -> Plan:
    old, new = (given.short(key, "Which tag should become what?") for key in ("old", "new"))
    if "post" in given or "author" in given:
        yield [
            (
                "tag_posts",
                {
                    "posts": given.slots.get("post"),
                    **given.filters(),
                    "tag": old,
                    "remove": [old],
                    "add": [new],
                },
            )
        ]
    else:
        yield [("rename_tag", {"tag": old, "new_name": new})]


def _reassign_form(scene: Scene, focus: Focus) -> list[Choice]:
    names = with_implied(scene, focus, offers.people(scene, focus))
    pair = handover("author", names)
    return (offers.targets(scene, focus, but=["author"]) or flag("all", pair)) + (
        pair or one_of("heir", names)
    )


def _reassign(given: Given) -> Plan:
    heir = given.need("heir", "Who should the new author be?")
    yield [("set_authors", {**(yield from given.targets()), "new_author": heir})]


def _coauthoring(argument: str) -> Intent:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        return offers.targets(scene, focus, but=["author"]) + one_of("user", offers.someone(scene, focus))

    def plan(given: Given) -> Plan:
        yield [("set_authors", {**(yield from given.targets()), argument: given.people()[0]})]

    return Intent(plan, form, "people")


INTENTS = {
    "publish": _moving("published", "published"),
    "withdraw": _moving("draft", "draft", "published"),
    "make_private": _moving("private", "private"),
    "trash": _moving("trashed", "trashed"),
    "restore": _moving("restored", "trashed"),
    "replace": Intent(_replace, _replace_form, "replace"),
    "add_tag": _tagging("add"),
    "remove_tag": _tagging("remove"),
    "rename_tag": Intent(_rename, _rename_form, "tags"),
    "reassign": Intent(_reassign, _reassign_form, "people"),
    "add_coauthor": _coauthoring("add_coauthor"),
    "remove_coauthor": _coauthoring("remove_coauthor"),
}
