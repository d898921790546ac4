import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import gguf
import numpy as np
import pytest
from safetensors.numpy import load_file

from blogagent.errors import Invalid, Unavailable
from blogagent.providers.embedded.weights import fetch, parse


@pytest.fixture
def get(hub, tmp_path):
    return lambda name="test/tiny", report=lambda *_: None: fetch(parse(name), tmp_path / "cache", report)


def interrupt_at(step):
    def report(words, share):
        if words.startswith(step) and share > 0.5:
            raise InterruptedError

    return report


def test_a_checkpoint_is_fetched_once_with_size_and_progress(get, hub, tiny_gguf):
    heard = []
    path = get(report=lambda *report: heard.append(report))
    assert path.read_bytes() == tiny_gguf.read_bytes()
    assert [file.name for file in path.parent.iterdir() if file.name != "lock"] == ["model.gguf"]
    shares = [share for words, share in heard if words.startswith("Downloading test/tiny") and "B)" in words]
    assert shares == sorted(shares)
    assert shares[0] == 0 < 0.9 < shares[-1]
    hub.requests.clear()
    assert (get(), hub.requests) == (path, [])


def test_conversion_keeps_the_weights_and_interleaves_rotary_pairs(tiny_gguf):
    original = load_file(tiny_gguf.parent / "model.safetensors")
    written = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(tiny_gguf).tensors}
    embedding = original["model.embed_tokens.weight"].astype(np.float32)
    np.testing.assert_allclose(written["token_embd.weight"], embedding, atol=0.01)
    queries = original["model.layers.0.self_attn.q_proj.weight"].astype(np.float32)
    np.testing.assert_allclose(written["blk.0.attn_q.weight"][:4], queries[[0, 16, 1, 17]], atol=0.01)


def test_an_interrupted_download_goes_on_from_where_it_stopped(get, hub, tiny_gguf):
    with pytest.raises(InterruptedError):
        get(report=interrupt_at("Downloading"))
    assert get().read_bytes() == tiny_gguf.read_bytes()
    assert int(hub.downloads()[1].headers["range"][6:-1]) > len(hub.files["model.safetensors"]) / 2


def test_an_interrupted_conversion_needs_no_second_download(get, hub, tiny_gguf):
    with pytest.raises(InterruptedError):
        get(report=interrupt_at("Converting"))
    assert get().read_bytes() == tiny_gguf.read_bytes()
    assert len(hub.downloads()) == 1


def test_a_dropped_connection_is_resumed(get, hub, tiny_gguf):
    hub.tamper = lambda response: replace(response, cut_at=50_000)
    assert get().read_bytes() == tiny_gguf.read_bytes()


def test_a_damaged_download_is_thrown_away(get, hub, tiny_gguf):
    hub.tamper = lambda response: replace(response, body=response.body[::-1])
    with pytest.raises(Unavailable, match="damaged"):
        get()
    hub.tamper = lambda response: response
    assert get().read_bytes() == tiny_gguf.read_bytes()


def test_workers_that_start_together_download_once(get, hub):
    hub.tamper = lambda response: replace(response, delay=0.3)
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: get(), range(3)))) == 1
    assert len(hub.downloads()) == 1


def test_a_repository_of_ggufs_gives_the_named_or_the_usual_file(get, hub):
    hub.files = {"m-F16.gguf": b"large", "m-Q4_K_M.gguf": b"usual"}
    assert get().read_bytes() == b"usual"
    assert get("test/tiny:m-F16.gguf").read_bytes() == b"large"
    with pytest.raises(Invalid, match=r"It has: m-F16\.gguf, m-Q4_K_M\.gguf"):
        get("test/tiny:other.gguf")


def test_smollm3_is_converted_with_its_own_tokenizer_and_template(get, hub):
    hub.files["config.json"] = hub.files["config.json"].replace(b'"llama"', b'"smollm3"')
    hub.files["tokenizer.json"] = hub.files["tokenizer.json"].replace(b'"Digits"', b'"Split"')
    hub.files["chat_template.jinja"] = b"{{ messages }}"
    fields = gguf.GGUFReader(get()).fields
    named = ("general.architecture", "tokenizer.ggml.pre", "tokenizer.chat_template")
    assert [fields[name].contents() for name in named] == ["smollm3", "llama-bpe", "{{ messages }}"]


def test_another_architecture_is_refused_before_its_weights_are_fetched(get, hub):
    hub.files["config.json"] = json.dumps({"model_type": "qwen3"}).encode()
    with pytest.raises(Invalid, match="GGUF"):
        get()
    assert not hub.downloads()


def test_an_unknown_repository_is_named(get):
    with pytest.raises(Unavailable, match="no test/missing that you may download"):
        get("test/missing")


def test_a_disk_without_room_is_refused_before_the_download(get, hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000))
    with pytest.raises(Unavailable, match="BLOGAGENT_MODEL_CACHE"):
        get()
    assert not hub.downloads()
