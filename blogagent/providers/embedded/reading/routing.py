"""Which intent a request has: retrieval over the examples makes a shortlist, and the model votes on it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from blogagent.encoders import Vectors
from blogagent.providers.embedded.engine import Completion
from blogagent.providers.embedded.reading import examples
from blogagent.providers.embedded.reading.encoder import REPOSITORY, Encoder
from blogagent.providers.embedded.reading.grammar import literal

Complete = Callable[..., Completion]

# What each kind of mention becomes: for the encoder, and in the model's examples.
_STAND_INS = {
    "PERSON": ("user", "Anna"),
    "POST": ("post", "post 7"),
    "TAG": ("tag", "travel"),
    "QUOTE": ("text", '"..."'),
    "EMAIL": ("email", "a@b.com"),
    "DATE": ("date", "May 3"),
    "NUMBER": ("3", "3"),
}
_COURTESY = re.compile(r"\b(?:(?:can|could|would|will) you|go ahead and|please|kindly)\b ?|[.?!,]+$")
_SENTENCE_END = re.compile(r"(?: [.?!]| , (?:so|but)) (?=\w)")
_NO_REQUEST = ("chat", "follow_up", "unsupported", "help", "hold")
_RIDGE, _MEANING, _SHARPNESS = 0.03, 0.8, 12.0  # chosen by leaving out one example at a time
CLOSE = 0.8  # below this share for the best intent, the model sees more examples and counts for more
PROMPT = "Each request to a blog is followed by the action that it asks for.\n\n"


@dataclass(frozen=True)
class Guess:
    intent: str
    probability: float


class Router:
    """Kernel ridge regression on the examples, by likeness in meaning and in wording."""

    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self.encoder = encoder
        self._encode = lru_cache(256)(encoder.encode)  # a request is looked at several times
        self.requests, self.labels = zip(*examples.requests(), strict=True)
        self.intents = list(dict.fromkeys(self.labels))
        uses = Counter(gram for request in self.requests for gram in _grams(request))
        self._columns = {gram: at for at, gram in enumerate(gram for gram in uses if uses[gram] > 1)}
        vectors = self._encode_once([_sentence(request) for request in self.requests], cache)
        self._centre = vectors.mean(axis=0)
        self._features = np.array(
            [self._describe(*pair) for pair in zip(self.requests, vectors, strict=True)]
        )
        kernel = np.exp(self._features @ self._features.T - 1)
        wanted = np.array([[label == intent for intent in self.intents] for label in self.labels], float)
        self._fit = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), wanted)

    def guesses(self, masked: str, complete: Complete | None = None) -> list[Guess]:
        """The likeliest intents, best first. With `complete`, weighed by the model's own probabilities."""
        likeness = self._likeness(masked)
        scores = likeness @ self._fit
        if len(sentences := _SENTENCE_END.split(masked)) > 1:
            # Background blurs the whole, so the sentence that most clearly asks for something counts too.
            parts = [self._likeness(sentence) @ self._fit for sentence in sentences[:6]]
            if asking := [part for part in parts if self.intents[part.argmax()] not in _NO_REQUEST]:
                scores = (scores + max(asking, key=np.max)) / 2
        shares = np.exp(_SHARPNESS * scores)
        best = {self.intents[i]: float(shares[i] / shares.sum()) for i in np.argsort(-shares)[:3]}
        if complete:
            first, second, *rest = best
            # Reading costs 20 ms a token, so an unlikely intent gets fewer examples, or no place.
            shortlist = [first, second, *(intent for intent in rest if best[intent] > 0.02)]
            shots = dict.fromkeys(shortlist, 2 if (close := best[first] < CLOSE) else 1)
            votes = self._vote(masked, shots, likeness, complete)
            weighed = {
                intent: best[intent] * (votes[intent] + 1e-4) ** (1 if close else 0.5) for intent in shots
            }
            share = sum(best[intent] for intent in shots) / sum(weighed.values())
            best = {intent: weight * share for intent, weight in weighed.items()}
        return [Guess(*guess) for guess in sorted(best.items(), key=lambda guess: -guess[1])]

    def _vote(
        self, masked: str, shots: Mapping[str, int], likeness: Vectors, complete: Complete
    ) -> dict[str, float]:
        """The model's probability for each intent, when shown the nearest examples of each."""
        nearest, intents = np.argsort(-likeness), list(shots)
        shown = [at for i in intents for at in [n for n in nearest if self.labels[n] == i][: shots[i]]]
        lines = [
            f"> {_sentence(self.requests[at], lifelike=True)}\n{_spoken(self.labels[at])}\n"
            for at in sorted(shown, key=likeness.item)
        ]
        names = {intent: f"{_spoken(intent)}\n" for intent in intents}
        grammar = "root ::= " + " | ".join(map(literal, names.values()))
        done = complete(
            f"{''.join(lines)}> {_sentence(masked, lifelike=True)[:300]}\n",
            prefix=PROMPT,
            grammar=grammar,
            max_tokens=3,
            top_probs=40,
        )
        votes = dict.fromkeys(intents, 1.0)
        for token in done.tokens:  # follow each name for as long as it agrees with what the model wrote
            if len(names) < 2:
                break
            for intent, rest in names.items():
                votes[intent] *= sum(p for text, p in token.top.items() if text and rest.startswith(text))
            names = {
                i: rest.removeprefix(token.text) for i, rest in names.items() if rest.startswith(token.text)
            }
        return {intent: vote / (sum(votes.values()) or 1) for intent, vote in votes.items()}

    def _likeness(self, masked: str) -> Vectors:
        likeness: Vectors = np.exp(
            self._features @ self._describe(masked, self._encode(_sentence(masked))) - 1
        )
        return likeness

    def _describe(self, masked: str, vector: Vectors) -> Vectors:
        meaning, wording = vector - self._centre, np.zeros(len(self._columns), np.float32)
        wording[[self._columns[gram] for gram in _grams(masked) if gram in self._columns]] = 1
        parts = ((meaning, _MEANING), (wording, 1 - _MEANING))
        return np.concatenate([part * math.sqrt(share / max(part @ part, 1e-9)) for part, share in parts])

    def _encode_once(self, sentences: Sequence[str], cache: Path) -> Vectors:
        file = cache / f"examples-{sha256(repr((REPOSITORY, sentences)).encode()).hexdigest()[:16]}.npy"
        if not file.exists():
            with NamedTemporaryFile(dir=cache, delete=False) as whole:
                np.save(whole, [self.encoder.encode(sentence) for sentence in sentences])
            Path(whole.name).replace(file)
        vectors: Vectors = np.load(file)
        return vectors


def _grams(masked: str) -> set[str]:
    words = [
        word.removesuffix("s") if len(word) > 3 else word for word in _plainly(masked) if word not in ".?!,"
    ]
    return {*words, *map(" ".join, pairwise(["^", *words, "$"]))}


def _sentence(masked: str, *, lifelike: bool = False) -> str:
    words = (_STAND_INS[word][lifelike] if word in _STAND_INS else word for word in _plainly(masked))
    return re.sub(r" (?=['.,:?!])", "", " ".join(words))


def _plainly(masked: str) -> list[str]:
    return _COURTESY.sub("", masked).split() or masked.split()


def _spoken(intent: str) -> str:
    return intent.replace("_", " ")
