"""Examples as rows of tokens, packed so that none is padding."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random

from tokenizers import CompiledTokenizer

from blogagent.providers.embedded.parser import notation
from blogagent.providers.embedded.parser.known import Names
from blogagent.services.references import Vocabulary
from scripts.training import examples
from scripts.training.examples import Example, Turn
from scripts.training.filling import POOLS, Filled, fill

ROW = 256  # tokens
_OPEN_ROWS = 8
_HELD_OUT = 25  # one example in so many


@dataclass
class Row:
    tokens: list[int]
    positions: list[int] = field(default_factory=lambda: [0])
    owners: list[int] = field(default_factory=lambda: [0])
    scored: list[int] = field(default_factory=list)  # where the calls stand

    def add(self, tokens: list[int], scored: Sequence[int] = ()) -> None:
        self.scored += [len(self.tokens) + at for at in scored]
        self.tokens += tokens
        self.positions += range(1, len(tokens) + 1)
        self.owners += [self.owners[-1] + 1] * len(tokens)


def split() -> tuple[list[Example], list[Example]]:
    """Those to train on, and those held out. A line's own text decides, so adding others never moves it."""
    parts: tuple[list[Example], list[Example]] = ([], [])
    for line in sorted({line for path in examples.files() for _, line in examples.lines(path)}):
        parts[zlib.crc32(line.encode()) % _HELD_OUT == 0].append(examples.read(line))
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


def rows(chosen: Sequence[Example], tokenizer: CompiledTokenizer, seed: int) -> Iterator[Row]:
    """Without end: each pass shuffles the examples and fills them afresh."""
    [start] = tokenizer.encode(notation.START).ids
    filling: list[Row] = []
    for number in count():
        random = Random(f"{seed} {number}")
        for example in random.sample(chosen, len(chosen)):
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
) -> tuple[list[int], list[int]]:
    tokens: list[int] = []
    scored: list[int] = []
    for filled in (fill(example, random) for example in some):
        names = Names(imagined(filled, random))
        for turn in filled.turns:
            request = _carelessly(turn, filled, random)
            tokens += tokenizer.encode(notation.asking(request, names.within(request))).ids
            calls = tokenizer.encode(notation.write(turn.calls)).ids
            scored += range(len(tokens), len(tokens) + len(calls))
            tokens += calls
    return tokens, scored


def _carelessly(turn: Turn, filled: Filled, random: Random) -> str:
    """Now and then with a slip in a word that no call copies."""
    copied = repr([each.calls for each in filled.turns]).lower()
    words = [word for word in re.finditer(r"[a-z]{4,}", turn.request) if word[0] not in copied]
    if not words or random.random() > 0.15:
        return turn.request
    word, text = random.choice(words), turn.request
    at = random.randrange(word.start() + 1, word.end() - 1)
    slip = random.choice([text[at + 1] + text[at], text[at + 1], text[at] * 2 + text[at + 1]])
    return text[:at] + slip + text[at + 2 :]
