"""Sentences as vectors, for finding the examples that are most like a request."""

import json
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

from blogagent.providers.embedded import weights

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, exported for ONNX
Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, cache: Path, report: weights.Report) -> None:
        model, words = (
            weights.fetch(weights.Repository(REPOSITORY, file), cache, report)
            for file in ("onnx/model.onnx", "tokenizer.json")
        )
        tokenizer = Tokenizer.from_file(str(words))
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # its idle threads would spin against the language model's
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        # Its whole-word tokens are the twenty thousand commonest English words.
        self.dictionary = frozenset(filter(str.isalpha, json.loads(words.read_bytes())["model"]["vocab"]))

    def encode(self, sentence: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(sentence).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = self._session.run(None, inputs)[0][0].mean(axis=0)
        vector: Vectors = pooled / np.linalg.norm(pooled)
        return vector
