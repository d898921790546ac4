"""Sentences as vectors, for finding the examples that are most like a request."""

import json
from pathlib import Path

from blogagent.encoders.hub import Report, Repository
from blogagent.encoders.sentences import SentenceEncoder
from blogagent.providers.embedded import weights

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, exported for ONNX


class Encoder(SentenceEncoder):
    def __init__(self, cache: Path, report: Report) -> None:
        model, words = (
            weights.fetch(Repository(REPOSITORY, file), cache, report)
            for file in ("onnx/model.onnx", "tokenizer.json")
        )
        super().__init__(model, words)
        # Its whole-word tokens are the twenty thousand commonest English words.
        self.dictionary = frozenset(filter(str.isalpha, json.loads(words.read_bytes())["model"]["vocab"]))
