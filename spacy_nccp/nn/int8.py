"""The encoder's layers with int8 matrix products, in ONNX Runtime.

A sentence's result has the same bits in any batch. Activations are scaled row by row, and only sequences
of equal length share a run: padding would change the last bits of attention, which rounding then magnifies.
"""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..plies.ply import Ints, starts_of
from .encoder import EncoderLayer
from .quantising import PRODUCT_LIMIT, quantise
from .tensors import as_array

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime
from onnx import TensorProto, helper, numpy_helper

PIECES_PER_RUN = 256  # keeps a run's activations in the cache
_CONTRIB = "com.microsoft"
_GELU_MINIMUM = 0.17


class Int8Stack:
    """Stands in for `Encoder.stack`. It computes on the calling thread, and several threads may call it."""

    def __init__(self, layers: Sequence[EncoderLayer]) -> None:
        graph = _Graph()
        x = "x"
        for layer in layers:
            x = graph.layer(x, layer)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Shapes change at every run, and planning memory for each would only add up.
        options.enable_mem_pattern = False
        # It would fuse the sums and norms into an operator that takes four times as long.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph.serialise(x), options, providers=["CPUExecutionProvider"])

    def __call__(self, x: Tensor, lengths: Ints) -> Tensor:
        states, starts = as_array(x), starts_of(lengths)
        for length in np.unique(lengths).tolist():
            rows = starts[lengths == length, None] + np.arange(length)
            for some in np.array_split(rows, min(len(rows), -(-rows.size // PIECES_PER_RUN))):
                feed = {"x": states[some.ravel()], "shape": np.array([*some.shape, -1])}
                states[some.ravel()] = self._session.run(None, feed)[0]
        return torch.from_numpy(states)


class _Graph:
    """Writes `EncoderLayer`s as ONNX nodes. Values are (pieces, width) except inside attention."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, n_outputs: int = 1, **attributes: Any) -> Any:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"value_{len(self.nodes)}_{i}" for i in range(n_outputs)]
        self.nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs if n_outputs > 1 else outputs[0]

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        array = as_array(value) if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def product(self, x: str, linear: nn.Linear, *, after_gelu: bool = False) -> str:
        """x times the weights, without the bias."""
        # GELU is barely ever negative, so most of the range goes to the positive side.
        zero, floor = (32, _GELU_MINIMUM / 32) if after_gelu else (128, 1e-12)
        peak = self.add("ReduceMax", x if after_gelu else self.add("Abs", x), [1], keepdims=0)
        scale = self.add("Max", self.add("Div", peak, np.float32(255 - zero)), np.float32(floor))
        zeros = self.add("Expand", np.uint8(zero), self.add("Shape", scale))
        codes = self.add("QuantizeLinear", x, scale, zeros, axis=0)
        integers, scales = quantise(linear.weight.detach(), PRODUCT_LIMIT)
        arguments = (codes, integers.T, np.float32(1), scales[:, 0], np.uint8(zero))
        product = self.add("MatMulIntegerToFloat", *arguments, domain=_CONTRIB)
        return self.add("Mul", product, self.add("Unsqueeze", scale, [1]))

    def add_and_norm(self, product: str, linear: nn.Linear, x: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", self.add("Add", product, linear.bias), x)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, x: str, layer: EncoderLayer) -> str:
        qkv = self.add("Reshape", self.product(x, layer.qkv), "shape")
        parts = self.add("Split", qkv, n_outputs=3, axis=2, num_outputs=3)
        mixed = self.add("MultiHeadAttention", *parts, layer.qkv.bias, num_heads=layer.n_heads, domain=_CONTRIB)
        mixed = self.add("Flatten", mixed, axis=2)
        x = self.add_and_norm(self.product(mixed, layer.attended), layer.attended, x, layer.attention_norm)
        units = self.add("FastGelu", self.product(x, layer.expand), layer.expand.bias, domain=_CONTRIB)
        return self.add_and_norm(
            self.product(units, layer.contract, after_gelu=True), layer.contract, x, layer.output_norm
        )

    def serialise(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, None]),
            helper.make_tensor_value_info("shape", TensorProto.INT64, [3]),
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
