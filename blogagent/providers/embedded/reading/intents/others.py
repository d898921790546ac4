"""Requests about the log, the settings, notes, research and sums."""

import re
from string import ascii_lowercase

from blogagent.providers.embedded.reading import offers
from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Pattern, Slots, Span, each, flag, one_of
from blogagent.providers.embedded.reading.intents.base import (
    Call,
    Form,
    Given,
    Intent,
    Plan,
    Question,
    always,
)
from blogagent.providers.embedded.reading.intents.writing import one_post
from blogagent.providers.embedded.reading.scene import Scene

_SETTINGS = {
    "timezone": "timezone|zone|tz",
    "description": "description|tagline|subtitle",
    "address": r"https?://\S+",
}
_SHARED = "everyone|everybody|blog-wide|(?:whole|entire) (?:blog|team)|all (?:writers|authors|of us)"
_UNIT = Pattern("[a-zA-Z] [a-zA-Z_/]{0,20}")


def _undo_form(scene: Scene, _focus: Focus) -> list[Choice]:
    return one_of(
        "change", scene.values("number") if scene.says("(?:change|undo|revert) (?:number |# )?NUMBER") else []
    )


def _undo(given: Given) -> Plan:
    yield [("undo", {"change": given.number("change")})]


def _settings_form(scene: Scene, _focus: Focus) -> list[Choice]:
    if scene.says("^(?:what|which|show|tell)"):
        return []
    key = next((key for key, pattern in _SETTINGS.items() if scene.says(pattern)), "title")
    addresses = [word.text for word in scene.words if word.key.startswith("http")]
    return each(key, addresses[:1]) if key == "address" else one_of(key, [offers.span(scene)])


def _settings(given: Given) -> Plan:
    yield [("blog_settings", {key: given.short(key, "") for key in given.slots})]


def _some_words(key: str, option: str = "", pattern: str = "$^") -> Form:
    return lambda scene, _: one_of(key, [Span(range(len(scene.keys)))]) + flag(option, scene.says(pattern))


def _remember(given: Given) -> Plan:
    yield [
        (
            "remember",
            {"note": given.need("note", "What shall I remember?"), "for_everyone": "shared" in given},
        )
    ]


def _forget(given: Given) -> Plan:
    yield [("forget", {"note": given.short("note", "Which note?")})]


def _research(given: Given) -> Plan:
    topic = given.short("topic", "What shall I look up?")
    yield [("research", {"question": topic, "queries": [topic], "draft": "draft" in given})]


def _sum_form(scene: Scene, _focus: Focus) -> list[Choice]:
    numbers = re.findall(r"\d+(?:\.\d+)?", scene.line().replace(",", "")) + scene.values("number")
    numbers += ["100"] if numbers and scene.says("%|percent") else []
    term = '("(" | "sqrt(")? (' + " | ".join(f'"{number}"' for number in dict.fromkeys(numbers)) + ') ")"?'
    sum_of_terms = Pattern(f'{term} (" " ("+" | "-" | "*" | "/" | "**") " " {term}){{0,6}}')
    return one_of("expression", [sum_of_terms] if numbers else [])


def _sum(given: Given) -> Plan:
    yield [("calculate", {"expression": given.need("expression", "Which numbers shall I work with?")})]


def _conversion(amounts: list[str]) -> list[Choice]:
    return [
        Choice([[("amount", amount), ("from", _UNIT), ("to", _UNIT)] for amount in dict.fromkeys(amounts)])
    ]


def _convert_form(scene: Scene, focus: Focus) -> list[Choice]:
    keys = map(scene.key, scene.outside(scene.of("post")))
    amounts = [key.rstrip(ascii_lowercase) for key in keys if key[0].isdigit()] or scene.values("number")
    return _conversion(amounts) if amounts else one_post(scene, focus)


def _convert(given: Given) -> Plan:
    def call(slots: Slots) -> list[Call]:
        return [
            (
                "calculate",
                {"expression": f"{slots['amount'][0]} {slots['from'][0]}", "to_unit": slots["to"][0]},
            )
        ]

    if "amount" in given:
        yield call(given.slots)
        return
    body = (yield [("get_post", {"post": (yield from given.post())})])[0].text.partition("\n")[2]
    if not (found := re.findall(r"(\d+(?:\.\d+)?)( ?(?:°|degrees )? ?[A-Za-z]+)", body)[:12]):
        raise Question("I see no quantity in that post. Which number shall I convert?")
    note = f" The post says: {', '.join(map(''.join, found))}"
    yield lambda: call(given.writer.fill("sums", _conversion([amount for amount, _ in found]), note))


INTENTS = {
    "undo": Intent(_undo, _undo_form),
    "list_changes": always(("list_changes", {})),
    "waiting": always(("list_changes", {"waiting": True})),
    "check": always(("check_blog", {})),
    "settings": Intent(_settings, _settings_form, "value"),
    "remember": Intent(_remember, _some_words("note", "shared", _SHARED), "note"),
    "forget": Intent(_forget, _some_words("note"), "note"),
    "research": Intent(_research, _some_words("topic", "draft", "draft|write|post|article|piece"), "note"),
    "calculate": Intent(_sum, _sum_form, "sums"),
    "convert": Intent(_convert, _convert_form, "sums"),
}
