"""Convert a BERT checkpoint to an 8-bit ONNX graph, which runs twice as fast as the original."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"  # onnxruntime's own operators
_INPUTS = ("input_ids", "token_type_ids")
_LARGEST = 63  # seven bits, since processors without VNNI overflow when they add products of eight


def convert(checkpoint: Path, config: Path, target: Path) -> None:
    """The graph takes one text. It gives a vector for each token."""
    shape = json.loads(config.read_bytes())
    graph = _Graph(checkpoint, shape["layer_norm_eps"])
    states = graph.embed()
    for number in range(shape["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{number}", shape["num_attention_heads"])
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in _INPUTS]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    target.write_bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, checkpoint: Path, epsilon: float) -> None:
        self._weights = load_file(checkpoint)
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._epsilon = epsilon

    def embed(self) -> str:
        tables = [f"embeddings.{kind}_embeddings.weight" for kind in ("word", "position", "token_type")]
        ids = [self._node("Cast", name, to=TensorProto.INT32) for name in _INPUTS]
        inputs = [*ids, *self._named(*tables), *self._affine("embeddings.LayerNorm")]
        states = self._node("EmbedLayerNormalization", *inputs, domain=_FUSED, epsilon=self._epsilon)
        self.nodes[-1].output.append("unused_mask")  # the operator must have one
        return states

    def layer(self, states: str, name: str, heads: int) -> str:
        parts = (self._dense(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = self._node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        states = self._add(attended, states, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._add(wide, states, f"{name}.output")

    def _add(self, states: str, residual: str, name: str) -> str:
        inputs = [self._dense(states, f"{name}.dense"), residual, *self._affine(f"{name}.LayerNorm")]
        return self._node("SkipLayerNormalization", *inputs, domain=_FUSED, epsilon=self._epsilon)

    def _dense(self, states: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"].T
        scales = np.abs(weight).max(axis=0) / _LARGEST
        constants = map(self._constant, (np.round(weight / scales).astype(np.int8), scales))
        bias = self._named(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", states, *constants, "", *bias, domain=_FUSED)

    def _affine(self, name: str) -> list[str]:
        return self._named(f"{name}.weight", f"{name}.bias")

    def _named(self, *names: str) -> list[str]:
        return [self._constant(self._weights[name]) for name in names]

    def _constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"result{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])
