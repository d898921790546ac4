"""Examples as rows of tokens, packed so that none is padding."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random

from tokenizers import CompiledTokenizer

from blogagent.providers.embedded.parser import notation
from blogagent.providers.embedded.parser.calls import SIGNATURES
from blogagent.providers.embedded.parser.known import Names
from blogagent.services.references import Vocabulary
from scripts.training import examples
from scripts.training.examples import Example
from scripts.training.filling import POOLS, Filled, fill

ROW = 256  # tokens
_OPEN_ROWS = 8
_HELD_OUT = 25  # one example in so many
_MASTERED = 0.05  # the loss of a whole example, under which most passes leave it out
_REHEARSED = 0.3  # the share of passes that still hold it

Losses = dict[int, float]  # each example's latest, by its key


@dataclass
class Row:
    tokens: list[int]
    positions: list[int] = field(default_factory=lambda: [0])
    owners: list[int] = field(default_factory=lambda: [0])
    scored: list[int] = field(default_factory=list)  # where the calls stand
    keys: list[int] = field(default_factory=list)  # of the example that each of those is from

    def add(self, tokens: list[int], scored: Sequence[tuple[int, int]] = ()) -> None:
        self.scored += [len(self.tokens) + at for at, _ in scored]
        self.keys += [key for _, key in scored]
        self.tokens += tokens
        self.positions += range(1, len(tokens) + 1)
        self.owners += [self.owners[-1] + 1] * len(tokens)

    def by_example(self, losses: Sequence[float]) -> Losses:
        summed = dict.fromkeys(self.keys, 0.0)
        for key, loss in zip(self.keys, losses, strict=True):
            summed[key] += loss
        return summed


def split() -> tuple[list[Example], list[Example]]:
    """Those to train on, and those held out. A line's own text decides, so adding others never moves it."""
    parts: tuple[list[Example], list[Example]] = ([], [])
    for line in sorted({line for path in examples.files() for _, line in examples.lines(path)}):
        example = examples.read(line)
        parts[example.key % _HELD_OUT == 0].append(example)
    return parts


def imagined(filled: Filled, random: Random) -> Vocabulary:
    """With names that were not meant, since a real blog has tags like "news" and people called Will."""
    words = re.findall(r"\w{4,}", filled.turns[-1].request)
    stray = [random.choice(words)] if words and random.random() < 0.06 else []
    return Vocabulary(
        filled.people,
        filled.tags + random.sample(POOLS["tags"], 25) + stray,
        filled.titles,
    )


def rows(chosen: Sequence[Example], tokenizer: CompiledTokenizer, seed: int, latest: Losses) -> Iterator[Row]:
    """Without end: each pass shuffles the examples, fills them afresh, and dwells on those not yet learnt."""
    [start] = tokenizer.encode(notation.START).ids
    filling: list[Row] = []
    for number in count():
        random = Random(f"{seed} {number}")
        for example in random.sample(chosen, len(chosen)):
            if latest.get(example.key, _MASTERED) < _MASTERED and random.random() > _REHEARSED:
                continue
            # After other requests, it learns that most have nothing to do with what came before.
            before = random.choices(chosen, k=random.choices([0, 1, 3], [85, 12, 3])[0])
            tokens, scored = _encoded([*before, example], tokenizer, random)
            if len(tokens) >= ROW:
                continue
            if not (row := next((row for row in filling if len(row.tokens) + len(tokens) <= ROW), None)):
                filling.append(row := Row([start]))
            row.add(tokens, scored)
            if len(filling) > _OPEN_ROWS:
                filling.remove(fullest := max(filling, key=lambda row: len(row.tokens)))
                fullest.add([start] * (ROW - len(fullest.tokens)))
                yield fullest


def _encoded(
    some: Sequence[Example], tokenizer: CompiledTokenizer, random: Random
) -> tuple[list[int], list[tuple[int, int]]]:
    tokens: list[int] = []
    scored: list[tuple[int, int]] = []
    for example in some:
        filled = fill(example, random)
        if random.random() < 0.2:
            _drop_apostrophes(filled)
        names = Names(imagined(filled, random))
        for turn in filled.turns:
            request = carelessly(turn.request, filled, random)
            tokens += tokenizer.encode(notation.asking(request, names.within(request))).ids
            calls = tokenizer.encode(notation.write(turn.calls)).ids
            scored += [(len(tokens) + at, example.key) for at in range(len(calls))]
            tokens += calls
    return tokens, scored


def carelessly(request: str, filled: Filled, random: Random) -> str:
    """Now and then with slips, another first letter or another last sign, where no call copies the text."""
    copied = " ".join(
        str(value)
        for turn in filled.turns
        for call in turn.calls
        for name, values in call.arguments.items()
        for value in values
        if not (parameter := SIGNATURES[call.name][name]).choices and parameter.type is not bool
    ).lower()
    words = [word for word in re.finditer(r"[A-Za-z][a-z]{3,}", request) if word[0].lower() not in copied]
    slips = random.choices([0, 1, 3], [80, 13, 7])[0] if words else 0
    chosen = {random.choice([words[0], *[random.choice(words)] * 2]) for _ in range(slips)}
    for word in sorted(chosen, key=lambda word: -word.start()):
        at = random.randrange(word.start() + 1, word.end() - 1)
        one, other = request[at : at + 2]
        request = request[:at] + random.choice([other + one, other, one * 2 + other]) + request[at + 2 :]
    first, *_, last = re.findall(r"\w+", request.lower()) * 2 or ("", "")
    if first not in copied and random.random() < 0.25:
        request = request[0].swapcase() + request[1:]
    if last not in copied and random.random() < 0.2:
        request = request[:-1] if request[-1] in ".?" else request + "." * request[-1].isalnum()
    return request


def _drop_apostrophes(filled: Filled) -> None:
    """As a hurried person writes Ada's: Adas. The call then copies that."""
    turn = filled.turns[-1]
    for name in re.findall(r"([^\W\d]+)'s\b", turn.request):
        is_first_name = any(person.lower().startswith(f"{name.lower()} ") for person in filled.people)
        if is_first_name and "".join(each.request for each in filled.turns).count(name) == 1:
            turn.request = turn.request.replace(f"{name}'s", f"{name}s")
            for values in (values for call in turn.calls for values in call.arguments.values()):
                values[:] = [
                    re.sub(rf"\b{name}('s)?\b", f"{name}s", v) if isinstance(v, str) else v for v in values
                ]
