"""The adapter as a GGUF that llama.cpp loads: writing it, and reading it back."""

from collections.abc import Iterator
from pathlib import Path

import gguf
import torch
from torch import Tensor

from scripts.training.network import PROJECTIONS, RANK, Network


def write_adapter(network: Network, target: Path) -> None:
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, RANK)
    for name, weights in _tensors(network):
        writer.add_tensor(name, weights.flatten(end_dim=-2).half().cpu().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def read_adapter(network: Network, source: Path) -> None:
    stored = {tensor.name: tensor.data for tensor in gguf.GGUFReader(source).tensors}
    for name, weights in _tensors(network):
        weights.copy_(torch.tensor(stored[name]).reshape(weights.shape))


def _tensors(network: Network) -> Iterator[tuple[str, Tensor]]:
    """Views of the network's own weights, by the file's names and in its order of rows."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, len(network.layers))
    for number, layer in enumerate(network.layers):
        for group, parts in PROJECTIONS.items():
            adapted = layer.get_submodule(group)
            for part, b in zip(parts, adapted.b.detach().split(adapted.sizes), strict=True):
                if part.endswith(("q_proj", "k_proj")):  # as `convert.py` interleaves their rotary pairs
                    b = b.view(-1, 2, network.head // 2, RANK).transpose(1, 2)
                name = names.get_name(f"model.layers.{number}.{part}")
                yield f"{name}.weight.lora_a", adapted.a.detach()
                yield f"{name}.weight.lora_b", b
