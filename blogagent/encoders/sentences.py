"""Running an encoder."""

from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from tokenizers import Tokenizer, Truncation

from blogagent.encoders import Vectors

_MOST_TOKENS = 512  # BERT has no position past this


class SentenceEncoder:
    def __init__(self, model: Path, words: Path) -> None:
        tokenizer = Tokenizer.from_file(str(words))
        tokenizer.padding = None
        tokenizer.truncation = tokenizer.truncation or Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for pages and the language model
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def encode(self, sentence: str) -> Vectors:
        """A vector of length one. Any thread may call it."""
        ids = np.array([self._tokenizer.encode(sentence).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].mean(axis=0)
        vector: Vectors = pooled / np.linalg.norm(pooled)
        return vector
