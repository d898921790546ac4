"""Filling an example's slots with values, differently each time."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from faker import Faker

from blogagent.providers.embedded.parser.calls import SIGNATURES, Call, Value
from blogagent.text import fold
from scripts.training.examples import Example, Fault, Turn

POOLS = json.loads(Path(__file__).with_name("pools.json").read_text(encoding="utf-8"))
LANGUAGES = tuple(POOLS["languages"])
SLOT = re.compile(r"\{([A-Z]+)(\d)\}")
_FAKERS = [Faker(place) for place in ("en_US", "en_GB", "en_IN", "de_DE", "es_ES", "fr_FR", "it_IT", "sv_SE")]


@dataclass
class Filled:
    turns: list[Turn] = field(default_factory=list)
    # What the imagined blog holds.
    people: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)


def fill(example: Example, random: Random) -> Filled:
    slots = _Slots(example.language, random)
    for turn in example.turns:
        request = SLOT.sub(lambda slot: slots[slot][0], turn.request)
        calls = [
            Call(call.name, {name: slots.values(call, name) for name in call.arguments})
            for call in turn.calls
        ]
        slots.filled.turns.append(Turn(request, calls))
    return slots.filled


class _Slots:
    """Each slot is a pair: what the request says, and what the call holds."""

    def __init__(self, language: str, random: Random) -> None:
        self.filled = Filled()
        self._random = random
        self._words = POOLS["languages"].get(language, POOLS["languages"]["en"])
        self._drawn: dict[str, tuple[str, str]] = {}
        self._pairs: dict[str, list[str]] = {}

    def __getitem__(self, slot: re.Match[str]) -> tuple[str, str]:
        while slot[0] not in self._drawn:
            drawn = self._draw(slot[1], slot[2])
            said, meant = (drawn, drawn) if isinstance(drawn, str) else drawn
            if slot[1] in "FR" or all(meant != other for _, other in self._drawn.values()):
                self._drawn[slot[0]] = said, meant
        return self._drawn[slot[0]]

    def values(self, call: Call, name: str) -> list[Value]:
        is_number = SIGNATURES[call.name][name].type is int
        filled = [
            SLOT.sub(lambda slot: self[slot][1], value) if isinstance(value, str) else value
            for value in call.arguments[name]
        ]
        return [int(value) if is_number and str(value).isdigit() else value for value in filled]

    def _draw(self, kind: str, number: str) -> str | tuple[str, str]:
        pick, between = self._random.choice, self._random.randint
        match kind:
            case "P":
                return self._person()
            case "N":
                return " ".join(self._name())
            case "E":
                return self._address(*self._name())
            case "T":
                return self._post()
            case "KW":
                return self._title()[1]
            case "G":
                tag = pick(POOLS["tags"])
                self.filled.tags += [tag] if self._chance(0.7) else []
                return tag.title() if self._chance(0.15) else tag
            case "X":
                return str(pick(POOLS["titles"])[0])
            case "S":
                return str(pick(POOLS["topics"]))
            case "B":
                return str(pick(POOLS["sentences"]))
            case "L":
                sentences = self._random.sample(POOLS["sentences"], between(2, 4))
                return "".join(each + pick([" ", " ", "\n\n"]) for each in sentences).strip()
            case "F" | "R":
                return self._pairs.setdefault(number, pick(POOLS["pairs"]))[kind == "R"]
            case "K":
                small = between(2, 12)
                return self._words["numbers"][small - 2] if self._chance(0.35) else str(small), str(small)
            case "C":
                return str(pick([between(13, 99), between(1, 30) * 100]))
            case "Y":
                return str(between(2012, 2029))
            case "M":
                month = between(0, 11)
                return self._words["months"][month], POOLS["languages"]["en"]["months"][month]
            case "D" | "W":
                return self._time(pick(self._words["periods" if kind == "D" else "moments"]))
            case "U":
                return self._title()[1].split()[0].lower() + pick([".com", ".org", ".co.uk", ".net"])
            case "A":
                return pick(["/", "/", "/blog/", "/2019/"]) + self._title()[1].lower().replace(" ", "-")
        raise Fault(f"there is no slot {{{kind}{number}}}")

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _name(self) -> tuple[str, str]:
        faker = self._random.choice(_FAKERS[:3] + _FAKERS)
        faker.seed_instance(self._random.random())
        return faker.first_name(), faker.last_name()

    def _address(self, first: str, last: str) -> str:
        local = self._random.choice([first, first, f"{first}.{last}", first[0] + last])
        host = self._random.choice(["example.com", "example.org", "gmail.com", "mail.net", "paper.co.uk"])
        return f"{re.sub('[^a-z.]', '', fold(local))}@{host}"

    def _person(self) -> str:
        first, last = self._name()
        self.filled.people += [f"{first} {last}"] if self._chance(0.93) else []
        forms = [
            first,
            f"{first} {last}",
            last,
            self._address(first, last),
            f"user {self._random.randint(1, 40)}",
        ]
        name = self._random.choices(forms, [55, 32, 6, 2, 5])[0]
        return name.lower() if self._chance(0.2) else name

    def _title(self) -> tuple[str, str]:
        title, words = self._random.choice(POOLS["titles"])
        self.filled.titles += [title] if self._chance(0.93) else []
        return title, words

    def _post(self) -> tuple[str, str]:
        title, words = self._title()
        numbered = f"{self._words['post']} {(number := self._random.randint(1, 120))}"
        forms = [
            (title, title),
            (title.lower(), title.lower()),
            (self._random.choice(['"{}"', '"{}"', "“{}”", "'{}'"]).format(title), title),
            (numbered, str(number)),
            (self._random.choice(self._words["posts"]).format(words), words),
        ]
        return self._random.choices(forms, [20, 8, 20, 18, 34])[0]

    def _time(self, form: str) -> tuple[str, str]:
        """`form` is "as said|in English", or one text for both."""
        between = self._random.randint
        month, day = between(0, 11), between(0, 6)
        numbers = {"y": between(2012, 2029), "d": between(1, 28), "h": between(1, 11), "H": between(10, 22)}
        said, _, meant = form.partition("|")
        one, other = (
            text.format(month=words["months"][month], day=words["days"][day], **numbers)
            for text, words in ((said, self._words), (meant or said, POOLS["languages"]["en"]))
        )
        return (one.lower(), other.lower()) if not meant and self._chance(0.25) else (one, other)
