"""SmolLM2 with low-rank adapters, written out so that a CPU does no work that training does not need."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

RANK = 16
# Projections that read the same input are one product, and share the first half of their adapter.
PROJECTIONS = {
    "attention_in": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attention_out": ("self_attn.o_proj",),
    "feed_in": ("mlp.gate_proj", "mlp.up_proj"),
    "feed_out": ("mlp.down_proj",),
}


class _Frozen(torch.autograd.Function):
    """A product with fixed weights. Its gradient is taken in 8 bits, which a CPU does twice as fast."""

    @staticmethod
    def forward(context, x: Tensor, weight: Tensor, coarse: Tensor, scale: Tensor) -> Tensor:
        context.save_for_backward(coarse, scale)
        return x @ weight.T

    @staticmethod
    def backward(context, gradient: Tensor):
        coarse, scale = context.saved_tensors
        rows, row_scale = _in_8_bits(gradient.float() * scale.T)
        return (torch._int_mm(rows, coarse) * row_scale).bfloat16(), None, None, None


def _in_8_bits(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp_min(1e-20) / 127
    return (matrix / scale).round().to(torch.int8), scale


class Adapted(nn.Module):
    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__()
        self.sizes = [len(weight) for weight in weights]
        weight = torch.cat(weights)
        coarse, scale = _in_8_bits(weight.float())
        for name, fixed in (("weight", weight), ("coarse", coarse), ("scale", scale)):
            self.register_buffer(name, fixed, persistent=False)
        self.a = nn.Parameter(torch.randn(RANK, weight.shape[1]) * weight.shape[1] ** -0.5)
        self.b = nn.Parameter(torch.zeros(len(weight), RANK))

    def forward(self, x: Tensor) -> Tensor:
        fixed = _Frozen.apply(x, self.weight, self.coarse, self.scale)
        return fixed + x @ self.a.bfloat16().T @ self.b.bfloat16().T


def _normed(x: Tensor, weight: Tensor) -> Tensor:
    return (x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-5) * weight).bfloat16()


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str, head: int) -> None:
        super().__init__()
        self.head = head
        for name, parts in PROJECTIONS.items():
            self.add_module(name, Adapted([weights[f"{prefix}{part}.weight"] for part in parts]))
        for name in ("input_layernorm", "post_attention_layernorm"):
            self.register_buffer(name, weights[f"{prefix}{name}.weight"].float(), persistent=False)

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, hidden: Tensor) -> Tensor:
        projected = self.attention_in(_normed(x, self.input_layernorm))
        q, k, v = (
            part.unflatten(1, (-1, self.head)).transpose(0, 1)
            for part in projected.split(self.attention_in.sizes, 1)
        )
        q, k = (
            (part * cos + part.roll(self.head // 2, -1) * sin).bfloat16() for part in (q, k)
        )  # rotary positions
        scores = (q.reshape(len(k), -1, self.head) @ k.mT).unflatten(1, (-1, len(x)))
        shares = (scores.float() * self.head**-0.5 + hidden).softmax(-1).bfloat16()
        attended = (shares.flatten(1, 2) @ v).reshape(q.shape).transpose(0, 1).flatten(1)
        x = x + self.attention_out(attended)
        gate, up = self.feed_in(_normed(x, self.post_attention_layernorm)).chunk(2, 1)
        return x + self.feed_out(functional.silu(gate) * up)


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        weights = load_file(folder / "model.safetensors")
        self.head = config["hidden_size"] // config["num_attention_heads"]
        self.layers = nn.ModuleList(
            Layer(weights, f"model.layers.{number}.", self.head)
            for number in range(config["num_hidden_layers"])
        )
        speeds = config["rope_theta"] ** -(torch.arange(0, self.head, 2) / self.head)
        self.register_buffer("speeds", speeds, persistent=False)
        self.register_buffer("embedding", weights["model.embed_tokens.weight"], persistent=False)
        self.register_buffer("norm", weights["model.norm.weight"].float(), persistent=False)

    def forward(self, tokens: Tensor, positions: Tensor, owners: Tensor, scored: Tensor) -> Tensor:
        """The loss of each `scored` token, in a row of examples that see only themselves and token 0."""
        angles = positions[:, None] * self.speeds
        cos, sin = angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], 1)
        seen = ((owners[:, None] == owners) | (positions == 0)).tril()
        hidden = torch.where(seen, 0.0, -torch.inf)
        x = self.embedding[tokens].float().requires_grad_()  # so that one compiled layer serves for all
        for layer in self.layers:
            x = layer(x, cos, sin, hidden)
        logits = _normed(x[scored - 1], self.norm) @ self.embedding.T
        return functional.cross_entropy(logits.float(), tokens[scored], reduction="none")
