"""A tiny checkpoint with random weights, and a hub on loopback that serves it."""

import hashlib
import json
import re

import ml_dtypes
import numpy as np
import pytest
from gguf.vocab import bytes_to_unicode
from huggingface_hub import constants
from safetensors.numpy import save

from blogagent.providers.embedded.convert import convert
from tests.support.loopback import Loopback, Response

TEMPLATE = (
    "{% for m in messages %}"
    "{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)


@pytest.fixture(scope="session")
def checkpoint():
    """File contents by name."""
    words = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", *bytes_to_unicode().values(), "th"]
    width = 64
    shapes = {"embed_tokens": (len(words), width), "norm": (width,)}
    for name in ("q", "k", "v", "o"):
        shapes[f"layers.0.self_attn.{name}_proj"] = (width, width)
    for name in ("gate", "up", "down"):
        shapes[f"layers.0.mlp.{name}_proj"] = (width, width)
    for name in ("input", "post_attention"):
        shapes[f"layers.0.{name}_layernorm"] = (width,)
    random = np.random.default_rng(0)
    tensors = {
        f"model.{n}.weight": random.normal(0, 0.3, s).astype(ml_dtypes.bfloat16) for n, s in shapes.items()
    }
    descriptions = {
        "config.json": {
            "model_type": "llama",
            "vocab_size": len(words),
            "max_position_embeddings": 8192,
            "hidden_size": width,
            "intermediate_size": width,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "num_key_value_heads": 2,
            "rope_theta": 10000,
            "rms_norm_eps": 1e-5,
            "bos_token_id": 1,
            "eos_token_id": 2,
        },
        "tokenizer.json": {
            "added_tokens": [{"id": n, "content": word, "special": True} for n, word in enumerate(words[:3])],
            "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
            "model": {"vocab": {word: n for n, word in enumerate(words)}, "merges": ["t h"]},
        },
        "tokenizer_config.json": {"chat_template": TEMPLATE},
    }
    return {name: json.dumps(value).encode() for name, value in descriptions.items()} | {
        "model.safetensors": save(tensors)
    }


@pytest.fixture(scope="session")
def tiny_gguf(checkpoint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    for name, content in checkpoint.items():
        (folder / name).write_bytes(content)
    convert({name: folder / name for name in checkpoint}, folder / "tiny.gguf", lambda _: None)
    return folder / "tiny.gguf"


class Hub(Loopback):
    """Serves `files` as the repository test/tiny. `tamper` may change the response for the weights."""

    def __init__(self, files):
        super().__init__(self._answer)
        self.files = dict(files)
        self.tamper = lambda response: response

    def downloads(self, name="model.safetensors"):
        return [request for request in self.requests if request.path.endswith(f"/{name}")]

    def _answer(self, request):
        if request.path.startswith("/api/models/test/tiny/tree/main"):
            return Response([self._entry(name, content) for name, content in self.files.items()])
        name = request.path.removeprefix("/test/tiny/resolve/main/")
        if name not in self.files:
            return Response({"error": "Repository not found"}, 404)
        content, response = self.files[name], Response(self.files[name])
        if resume := re.fullmatch(r"bytes=(\d+)-", request.headers.get("range", "")):
            span = f"bytes {resume[1]}-{len(content) - 1}/{len(content)}"
            response = Response(content[int(resume[1]) :], 206, headers={"Content-Range": span})
        return self.tamper(response) if name == "model.safetensors" else response

    def _entry(self, name, content):
        digest = hashlib.sha256(content).hexdigest()
        large = {"oid": digest, "size": len(content), "pointerSize": 130}
        return {"type": "file", "path": name, "size": len(content), "oid": digest[:40], "lfs": large}


@pytest.fixture
def hub(checkpoint, monkeypatch, tmp_path):
    with Hub(checkpoint) as server:
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "shared"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 4096)
        yield server
