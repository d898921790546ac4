"""From a reading to tool calls."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Protocol

from langchain_core.messages import ToolMessage

from blogagent.providers.embedded.reading.focus import FILTERS, Reading
from blogagent.providers.embedded.reading.grammar import Slots

Call = tuple[str, dict[str, Any]]
# A plan yields one step's calls at a time and is sent their results. It is run again from its start for
# each step, so a step that needs writing is yielded as a function, and only the newest is called.
Step = Sequence[Call] | Callable[[], Sequence[Call]]
Plan = Generator[Step, list[ToolMessage], None]
MOST_WRITTEN = 5


class Question(Exception):
    """The request lacks something that only the person can give."""


class Writer(Protocol):
    def post(self, topic: str | None, title: str | None, number: int) -> tuple[str, str]: ...
    def paragraph(self, topic: str) -> str: ...
    def conversion(self, quantities: Sequence[str]) -> Slots: ...


@dataclass
class _Given:
    slots: Slots
    writer: Writer

    def get(self, key: str) -> str | None:
        return self.slots[key][-1] if key in self.slots else None

    def need(self, key: str, question: str) -> str:
        if (value := self.get(key)) is None:
            raise Question(question)
        return value

    def short(self, key: str, question: str) -> str:
        """A name or a title, without the punctuation of the sentence round it."""
        return self.need(key, question).strip(" ,.:;")

    def number(self, key: str) -> int | None:
        return int(float(value)) if (value := self.get(key)) else None

    def filters(self) -> dict[str, Any]:
        return {key: key == "untagged" or self.get(key) for key in FILTERS if key in self.slots}

    def people(self) -> list[str]:
        self.need("user", "Who do you mean? Give a name, an e-mail address or a user number.")
        return self.slots["user"]

    def targets(self, *, one: bool = False) -> Generator[Step, list[ToolMessage], dict[str, Any]]:
        """Looks first where the request says "the latest", or speaks of one post only by its filters."""
        if "post" in self.slots:
            return {"posts": self.slots["post"], **self.filters()}
        if "order" in self.slots or "one" in self.slots:
            limit = self.number("limit") or (1 if "order" in self.slots else 10)
            data = (yield [("list_posts", {**self.filters(), "order": self.get("order"), "limit": limit})])[
                0
            ].artifact["data"]
            if data["posts"] and ("order" in self.slots or data["total"] == 1):
                return {"posts": [str(number) for number in data["posts"]]}
            raise Question("Which one do you mean?" if data["posts"] else "")
        if one or "all" not in self.slots:
            raise Question("Which post do you mean? Give its title or number.")
        return self.filters()

    def post(self) -> Generator[Step, list[ToolMessage], str]:
        return str((yield from self.targets(one=True))["posts"][0])


_STATUSES = {
    "publish": "published",
    "withdraw": "draft",
    "make_private": "private",
    "trash": "trashed",
    "restore": "restored",
}
_PLAIN_CALLS: dict[str, list[Call]] = {
    "count_both": [("count_users", {}), ("count_posts", {})],
    "remove_mock": [("remove_mock_data", {})],
    "list_changes": [("list_changes", {})],
    "waiting": [("list_changes", {"waiting": True})],
    "check": [("check_blog", {})],
}


def plan(reading: Reading, writer: Writer) -> Plan:
    given, intent = _Given(reading.slots, writer), reading.intent
    if intent in _PLAIN_CALLS:
        yield _PLAIN_CALLS[intent]
    else:
        for family in (_people, _reading, _editing, _bulk, _making, _others):
            yield from family(intent, given)


def _people(intent: str, given: _Given) -> Plan:
    match intent:
        case "count_users":
            yield [("count_users", {"role": given.get("role")})]
        case "list_users":
            yield [("list_users", {"role": given.get("role"), "page": given.number("page")})]
        case "get_user":
            yield [("get_user", {"user": given.people()[0]})]
        case "delete_user":
            yield [
                ("delete_user", {"user": user, "give_posts_to": given.get("heir")}) for user in given.people()
            ]
        case "set_role" | "set_email" | "set_bio" | "rename_user" | "suspend" | "reinstate":
            users = given.people()
            edit: dict[str, Any] = {"suspended": intent == "suspend"}
            if key := {"set_role": "role", "set_email": "email", "set_bio": "bio", "rename_user": "name"}.get(
                intent
            ):
                edit = {
                    key: (given.need if key == "bio" else given.short)(key, f"What should the new {key} be?")
                }
            yield [("update_user", {"user": user, **edit}) for user in users]


def _reading(intent: str, given: _Given) -> Plan:
    match intent:
        case "count_posts":
            yield [
                (
                    "count_posts",
                    {**given.filters(), "role": given.get("role"), "group_by": given.slots.get("group")},
                )
            ]
        case "share":
            counts = yield [("count_posts", given.filters()), ("count_posts", {})]
            part, whole = (count.artifact["data"]["total"] for count in counts)
            yield [("calculate", {"expression": f"{part} / {whole}", "to_unit": "percent"})]
        case "list_posts" if "post" not in given.slots:
            paging = {
                "order": given.get("order"),
                "limit": given.number("limit"),
                "page": given.number("page"),
            }
            yield [("list_posts", given.filters() | paging)]
        case "get_post" | "list_posts":
            yield [("get_post", {"post": post}) for post in (yield from given.targets(one=True))["posts"][:3]]
        case "revisions" | "revert":
            tool = "list_revisions" if intent == "revisions" else "restore_revision"
            yield [(tool, {"post": (yield from given.post()), "version": given.number("version")})]


def _editing(intent: str, given: _Given) -> Plan:
    if intent not in ("retitle", "set_slug", "set_excerpt", "set_body", "append"):
        return
    post = yield from given.post()
    if intent == "append" and (topic := given.get("topic")):
        yield lambda: [("update_post", {"post": post, "append": given.writer.paragraph(topic)})]
        return
    key = {"retitle": "title", "set_slug": "slug", "set_excerpt": "excerpt"}.get(intent, "ending")
    value = given.need(
        key, f"What should the new {'text' if key == 'ending' else key} be? Put it in quotation marks."
    )
    argument = {"set_body": "content", "append": "append"}.get(intent, key)
    yield [
        ("update_post", {"post": post, argument: value.rstrip(" ,.") if key in ("title", "slug") else value})
    ]


def _bulk(intent: str, given: _Given) -> Plan:
    match intent:
        case "publish" | "withdraw" | "make_private" | "trash" | "restore":
            targets = yield from given.targets()
            when = (
                given.need("when", "For when? Say it like “Friday 9am”.")
                if "later" in given.slots
                else given.get("when")
            )
            yield [("set_status", {**targets, "to": _STATUSES[intent], "when": when})]
        case "replace":
            question = "Which text should become what? Say it like: replace “old” with “new”."
            texts = {"find": given.need("wrong", question), "replace": given.need("right", question)}
            if texts["find"] == texts["replace"]:
                raise Question(question)
            yield [("replace_text", {"posts": given.slots.get("post"), **given.filters(), **texts})]
        case "add_tag" | "remove_tag":
            given.need("label", "Which tag?")
            labels = list(dict.fromkeys(given.slots["label"]))
            yield [("tag_posts", {**(yield from given.targets()), intent.removesuffix("_tag"): labels})]
        case "rename_tag":
            old, new = (given.short(key, "Which tag should become what?") for key in ("old", "new"))
            if (
                some := {"posts": given.slots.get("post"), "author": given.get("author")}
                if {"post", "author"} & {*given.slots}
                else {}
            ):
                yield [("tag_posts", {**some, "tag": old, "remove": [old], "add": [new]})]
            else:
                yield [("rename_tag", {"tag": old, "new_name": new})]
        case "reassign":
            heir = given.need("heir", "Who should the new author be?")
            yield [("set_authors", {**(yield from given.targets()), "new_author": heir})]
        case "add_coauthor" | "remove_coauthor":
            yield [("set_authors", {**(yield from given.targets()), intent: given.people()[0]})]


def _making(intent: str, given: _Given) -> Plan:
    slots, count = given.slots, given.number("count") or 1
    if intent == "create_user":
        name = given.need("name", "What is their name, and their e-mail address?")
        given.need("email", f"What is the e-mail address of {name}? To make people up, ask for mock users.")
        yield [
            (
                "create_user",
                {"name": name.strip(" ,.:"), "email": email, "role": role or None, "bio": bio or None},
            )
            for name, email, role, bio in zip_longest(
                *(slots.get(key, ()) for key in ("name", "email", "role", "bio"))
            )
        ]
    elif intent == "mock":
        users = [("create_mock_users", {"count": given.number("users")})] * ("users" in slots)
        yield users + [
            ("create_mock_posts", {"count": given.number("posts"), "author": given.get("author")})
        ] * ("posts" in slots)
    elif intent == "write" and count > MOST_WRITTEN:
        if "topic" in slots:
            raise Question(
                f"I write at most {MOST_WRITTEN} posts at a time. Ask for fewer, or for mock posts."
            )
        yield [("create_mock_posts", {"count": count, "author": given.get("author")})]
    elif intent == "write":
        title, body = given.get("title"), given.get("body")
        common = {"author": given.get("author"), "tags": slots.get("tag"), "kind": given.get("kind")}
        titles = slots["title"] if len(slots.get("title", ())) > 1 else [title] * count

        def written() -> list[Call]:
            posts = [
                (t, body) if t and body else given.writer.post(given.get("topic"), t, n)
                for n, t in enumerate(titles)
            ]
            return [
                ("create_post", {"title": t.strip(" ,."), "content": text, **common}) for t, text in posts
            ]

        yield written


def _others(intent: str, given: _Given) -> Plan:
    match intent:
        case "undo":
            yield [("undo", {"change": given.number("change")})]
        case "settings":
            yield [("blog_settings", {key: given.short(key, "") for key in given.slots})]
        case "remember":
            yield [
                (
                    "remember",
                    {
                        "note": given.need("note", "What shall I remember?"),
                        "for_everyone": "shared" in given.slots,
                    },
                )
            ]
        case "forget":
            yield [("forget", {"note": given.short("note", "Which note?")})]
        case "research":
            topic = given.short("topic", "What shall I look up?")
            yield [("research", {"question": topic, "queries": [topic], "draft": "draft" in given.slots})]
        case "calculate":
            yield [
                ("calculate", {"expression": given.need("expression", "Which numbers shall I work with?")})
            ]
        case "convert" if "amount" in given.slots:
            yield _converting(given.slots)
        case "convert":
            text = (yield [("get_post", {"post": (yield from given.post())})])[0].text.partition("\n")[2]
            if not (quantities := re.findall(r"\d+(?:\.\d+)? ?(?:°|degrees )? ?[A-Za-z]+", text)):
                raise Question("I see no quantity in that post. Which number shall I convert?")
            yield lambda: _converting(given.writer.conversion(quantities[:12]))


def _converting(slots: Slots) -> list[Call]:
    return [
        ("calculate", {"expression": f"{slots['amount'][0]} {slots['from'][0]}", "to_unit": slots["to"][0]})
    ]
