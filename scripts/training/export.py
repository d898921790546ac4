"""Writing the adapter as a GGUF that llama.cpp loads."""

from pathlib import Path

import gguf

from scripts.training.network import PROJECTIONS, RANK, Network


def write_adapter(network: Network, target: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, len(network.layers))
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, RANK)
    for number, layer in enumerate(network.layers):
        for group, parts in PROJECTIONS.items():
            adapted = layer.get_submodule(group)
            for part, b in zip(parts, adapted.b.split(adapted.sizes), strict=True):
                if part.endswith(("q_proj", "k_proj")):  # as `convert.py` interleaves their rotary pairs
                    b = b.reshape(-1, 2, network.head // 2, RANK).transpose(1, 2).reshape(b.shape)
                name = names.get_name(f"model.layers.{number}.{part}")
                for half, weights in (("a", adapted.a), ("b", b)):
                    writer.add_tensor(f"{name}.weight.lora_{half}", weights.detach().half().cpu().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
