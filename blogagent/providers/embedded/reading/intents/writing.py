"""Requests to write a post, make mock data, or edit one post."""

from itertools import permutations

from blogagent.providers.embedded.reading import offers
from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Span, each, flag, one_of
from blogagent.providers.embedded.reading.intents.base import Call, Given, Intent, Plan, Question, always
from blogagent.providers.embedded.reading.scene import Scene

MOST_WRITTEN = 5  # each takes a quarter of a minute
_MOCKABLE = {
    "users": "users?|people|persons?|authors?|writers?|accounts?|members?|staff|contributors?|profiles?",
    "posts": "posts?|articles?|drafts?|stories|entries|pieces|content",
}
_FOR_SOMEONE = (
    r"(?:for|by|under|as|give|author(?: :)?|from) (?:PERSON|her|him|his|EMAIL)|PERSON (?:needs|wants|'s name)"
)


def one_post(scene: Scene, focus: Focus) -> list[Choice]:
    """For a request whose other words are new text, and must not be taken for filters."""
    if found := each("post", offers.named_posts(scene, focus)[:1]) or offers.pointed_at(scene, focus)[:1]:
        return found
    if len(quotes := scene.values("quote")) > 1:
        return each("post", quotes[:1])
    return offers.targets(scene.without(scene.of("quote")), focus, but=["text", "tag"])


def _mock_form(scene: Scene, focus: Focus) -> list[Choice]:
    kinds = [kind for kind, nouns in _MOCKABLE.items() if scene.says(nouns)]
    kinds = kinds or [kind for kind in _MOCKABLE if focus.last and kind in focus.last.slots]
    numbers = [mention.value for mention in scene.of("number")][:3]
    author = one_of("author", offers.people(scene, focus) if scene.says(_FOR_SOMEONE) else [])
    if not numbers or not kinds:
        single = scene.says(r"(?:an?|another) (?:\w+ )?(?:user|author|writer|account|post|draft|article)")
        count = numbers[:1] or ["1" if single else "5"]
        return [choice for kind in kinds or _MOCKABLE for choice in each(kind, count)] + author
    size = min(len(numbers), len(kinds))
    pairings = {
        tuple(sorted(zip(some, counts, strict=True), reverse=True))
        for some in permutations(kinds, size)
        for counts in permutations(numbers, size)
    }
    return [Choice(sorted(pairings)), *author]


def _mock(given: Given) -> Plan:
    calls: dict[str, Call] = {
        "users": ("create_mock_users", {"count": given.number("users")}),
        "posts": ("create_mock_posts", {"count": given.number("posts"), "author": given.get("author")}),
    }
    yield [call for kind, call in calls.items() if kind in given]


def _write_form(scene: Scene, focus: Focus) -> list[Choice]:
    anything, quoted = Span(range(len(scene.keys))), offers.span(scene)
    counted = scene.says(r"NUMBER (?:of )?(?:\S+ ){0,2}(?:posts?|articles|drafts|pieces|entries|stories)")
    for_someone = scene.says(_FOR_SOMEONE)
    titled = scene.says("titled?|called|named|headline|entitled|(?<!about )(?<!on )QUOTE")
    dictated = titled and (scene.says("content|body|text|saying|says|reads") or len(scene.of("quote")) > 1)
    subject = any(map(scene.is_unusual, scene.outside(scene.of("person", "number")))) or scene.of(
        "tag", "post"
    )
    about = scene.says("about|on|regarding|covering|explaining|announcing") or (subject and not titled)
    topics = 3 if counted and scene.says("one (?:about|on)|NUMBER (?:about|on)") else 1
    return [
        *one_of("count", scene.values("number")[:1] if counted else []),
        *one_of("author", offers.people(scene, focus) if for_someone else []),
        *one_of("title", [quoted] if titled else []),
        *one_of(
            "body",
            [quoted if len(scene.of("quote")) > 1 else anything] if dictated else [],
            required=not about,
        ),
        *one_of("topic", [anything] if about else [], required=not titled, most=topics),
        *one_of("tag", [anything] if scene.says("tagged|tags?") else [], most=3),
        *each("kind", ["page"] if scene.says("(?:an?|new|about) page") else []),
        *flag("publish", scene.says("(?:write|create|draft) and publish")),
    ]


def _write(given: Given) -> Plan:
    count, title, body = given.number("count") or 1, given.get("title"), given.get("body")
    if count > MOST_WRITTEN and "topic" in given:
        raise Question(f"I write at most {MOST_WRITTEN} posts at a time. Ask for fewer, or for mock posts.")
    if count > MOST_WRITTEN:
        yield [("create_mock_posts", {"count": count, "author": given.get("author")})]
        return
    topics: list[str | None] = [*given.slots.get("topic", [])] or [None]
    common = {"author": given.get("author"), "tags": given.slots.get("tag"), "kind": given.get("kind")}

    def post(number: int) -> Call:
        topic, nth = topics[number % len(topics)], number // len(topics)
        heading, text = (
            (title, body) if title and body else given.writer.post(topic, None if number else title, nth)
        )
        return "create_post", {"title": heading.strip(" ,."), "content": text, **common}

    made = yield lambda: [post(number) for number in range(count)]
    if "publish" in given:
        yield [
            ("set_status", {"posts": [str(m.artifact["data"]["posts"][0]) for m in made], "to": "published"})
        ]


def _editing(argument: str, key: str) -> Intent:
    """`key` is what the examples call the new text."""

    def form(scene: Scene, focus: Focus) -> list[Choice]:
        quotes = scene.of("quote")
        text = offers.span(scene, scene.of("post")[:1] or (quotes[:1] if len(quotes) > 1 else []))
        to_write = (
            argument == "append" and not quotes and scene.says("(?:paragraph|section|line|bit) (?:about|on)")
        )
        return one_post(scene, focus) + one_of("topic" if to_write else key, [text])

    def plan(given: Given) -> Plan:
        post = yield from given.post()
        if topic := given.get("topic"):
            yield lambda: [("update_post", {"post": post, argument: given.writer.paragraph(topic)})]
        else:
            text = given.need(key, "What should it say? Put the new text in quotation marks.")
            yield [
                (
                    "update_post",
                    {"post": post, argument: text.rstrip(" ,.") if key in ("title", "slug") else text},
                )
            ]

    return Intent(plan, form, "value")


def _versioned(tool: str) -> Intent:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        numbered = scene.says("(?:version|revision) (?:number |# )?NUMBER")
        return one_post(scene, focus) + each("version", scene.values("number")[:1] if numbered else [])

    def plan(given: Given) -> Plan:
        yield [(tool, {"post": (yield from given.post()), "version": given.number("version")})]

    return Intent(plan, form)


INTENTS = {
    "mock": Intent(_mock, _mock_form, "mock"),
    "remove_mock": always(("remove_mock_data", {})),
    "write": Intent(_write, _write_form, "write"),
    "retitle": _editing("title", "title"),
    "set_slug": _editing("slug", "slug"),
    "set_excerpt": _editing("excerpt", "excerpt"),
    "set_body": _editing("content", "ending"),
    "append": _editing("append", "ending"),
    "revisions": _versioned("list_revisions"),
    "revert": _versioned("restore_revision"),
}
