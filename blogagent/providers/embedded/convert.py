"""Rewrite a SmolLM checkpoint (safetensors) as a Q8_0 GGUF, the format that llama.cpp runs."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the checkpoint's bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from blogagent.errors import Invalid

DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")
TEMPLATE = "chat_template.jinja"  # older checkpoints keep it in tokenizer_config.json
# llama.cpp's name for each tokenizer, by the architecture and the steps in which it splits text.
_TOKENIZERS = {("llama", "Digits", "ByteLevel"): "smollm", ("smollm3", "Split", "ByteLevel"): "llama-bpe"}
QUANTISATION = gguf.GGMLQuantizationType.Q8_0
# Rows converted at once: keeps memory flat, and lets the server's other threads run in between.
ROWS = 256


def check(files: Mapping[str, Path]) -> str:
    """Name its tokenizer. Refuses, from its small files alone, what would convert into nonsense."""
    config, tokenizer = _read(files["config.json"]), _read(files["tokenizer.json"])
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    name = _TOKENIZERS.get((config.get("model_type", ""), *splitters))
    if not name or config.get("rope_scaling"):
        raise Invalid(
            "Only SmolLM, SmolLM2 and SmolLM3 checkpoints can be converted here. For another model, set "
            "BLOGAGENT_MODEL to a GGUF file or to a repository that holds one."
        )
    return name


def convert(files: Mapping[str, Path], target: Path, report: Callable[[float], None]) -> None:
    """Write `target` from the checkpoint's files, by name. `report` hears the share done."""
    config = _read(files["config.json"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, files)

    # A GGUF lists every tensor before any data, so this pass reads only shapes.
    tensors: list[tuple[Path, str, list[int]]] = []
    for path in (path for name, path in files.items() if name.endswith(".safetensors")):
        with safe_open(path, "numpy") as shard:
            tensors += [(path, key, shard.get_slice(key).get_shape()) for key in shard.keys()]  # noqa: SIM118
    for _, key, shape in tensors:
        name = names.get_name(key, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise Invalid(f"The checkpoint holds a tensor that cannot be converted: {key}.")
        kind = QUANTISATION if len(shape) == 2 else gguf.GGMLQuantizationType.F32
        size = int(np.prod(gguf.quant_shape_to_byte_shape(shape, kind)))
        writer.add_tensor_info(name, shape, np.dtype(np.float32), size, raw_dtype=kind)

    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (path, key, shape) in enumerate(tensors):
            report(done / len(tensors))
            writer.write_tensor_data(_tensor(path, key, shape, config))
    finally:
        writer.close()


def _tensor(path: Path, key: str, shape: list[int], config: dict[str, Any]) -> NDArray[Any]:
    # Opened for each tensor, so that the pages already read do not stay mapped.
    with safe_open(path, "numpy") as shard:
        if len(shape) == 1:
            return np.asarray(shard.get_tensor(key), np.float32)
        source, rows = shard.get_slice(key), shape[0]
        packed = np.empty(gguf.quant_shape_to_byte_shape(shape, QUANTISATION), np.uint8)
        for row in range(0, rows, ROWS):
            end = min(row + ROWS, rows)
            packed[row:end] = gguf.quantize(source[row:end].astype(np.float32), QUANTISATION)
    if key.endswith(("q_proj.weight", "k_proj.weight")):
        # Transformers keeps a head's rotary pairs in two halves, where llama.cpp interleaves them.
        head = config["hidden_size"] // config["num_attention_heads"]
        return packed.reshape(rows // head, 2, head // 2, -1).swapaxes(1, 2).reshape(packed.shape)
    return packed


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], files: Mapping[str, Path]) -> None:
    tokenizer, options = _read(files["tokenizer.json"]), _read(files["tokenizer_config.json"])
    words = {number: word for word, number in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(words, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        words[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(check(files))
    writer.add_token_list([words.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types([kinds.get(number, gguf.TokenType.UNUSED) for number in numbers])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = files[TEMPLATE].read_text("utf-8") if TEMPLATE in files else options.get("chat_template")
    writer.add_chat_template(template or "chatml")


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))
