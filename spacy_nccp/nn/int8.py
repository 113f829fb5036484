"""The encoder's layers with int8 matrix products, in ONNX Runtime.

A sentence's result has the same bits in any batch. Activations are scaled row by row, and only sequences
of equal length share a run: padding would change the last bits of attention, which rounding then magnifies.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..plies.ply import Ints, starts_of
from .encoder import EncoderLayer
from .quantising import PRODUCT_LIMIT, quantise
from .runtime import CONTRIB, Graph
from .tensors import as_array

PIECES_PER_RUN = 192  # at width 384, this keeps a run's activations in the cache
_GELU_MINIMUM = 0.17


class Int8Stack:
    """Stands in for `Encoder.stack`."""

    def __init__(self, layers: Sequence[EncoderLayer]) -> None:
        graph = _LayerGraph()
        x = "x"
        for layer in layers:
            x = graph.layer(x, layer)
        self._session = graph.session(x)
        # Wider weights do not fit the cache at all, so each pass over them should serve more pieces.
        self._run_size = PIECES_PER_RUN * max(1, layers[0].qkv.in_features // 384) ** 2

    def __call__(self, x: Tensor, lengths: Ints) -> Tensor:
        states, starts = as_array(x), starts_of(lengths)
        for length in np.unique(lengths).tolist():
            rows = starts[lengths == length, None] + np.arange(length)
            for some in np.array_split(rows, min(len(rows), -(-rows.size // self._run_size))):
                feed = {"x": states[some.ravel()], "shape": np.array([*some.shape, -1])}
                states[some.ravel()] = self._session.run(None, feed)[0]
        return torch.from_numpy(states)


class _LayerGraph(Graph):
    """Writes `EncoderLayer`s as ONNX nodes. Values are (pieces, width) except inside attention."""

    def __init__(self) -> None:
        super().__init__("shape")
        self.n_rows = self.add("Shape", "x", end=1)

    def products(self, x: str, *weights: Tensor, after_gelu: bool = False) -> list[str]:
        """x times each of the weights."""
        # GELU is barely ever negative, so most of the range goes to the positive side.
        zero, floor = (32, _GELU_MINIMUM / 32) if after_gelu else (128, 1e-12)
        peak = self.add("ReduceMax", x if after_gelu else self.add("Abs", x), [1], keepdims=0)
        scale = self.add("Max", self.add("Div", peak, np.float32(255 - zero)), np.float32(floor))
        codes = self.add("QuantizeLinear", x, scale, self.add("Expand", np.uint8(zero), self.n_rows), axis=0)
        column = self.add("Unsqueeze", scale, [1])
        products = []
        for integers, scales in (quantise(weight.detach(), PRODUCT_LIMIT) for weight in weights):
            arguments = (codes, integers.T, np.float32(1), scales[:, 0], np.uint8(zero))
            products.append(self.add("Mul", self.add("MatMulIntegerToFloat", *arguments, domain=CONTRIB), column))
        return products

    def add_and_norm(self, product: str, bias: Tensor, x: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", self.add("Add", product, bias), x)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, x: str, layer: EncoderLayer) -> str:
        query, key, value = self.products(x, *layer.qkv.weight.chunk(3))
        query_bias, _, value_bias = layer.qkv.bias.chunk(3)  # the key's adds the same to all of a query's scores
        parts = [self.add("Add", query, query_bias), key, self.add("Add", value, value_bias)]
        heads = {"q_num_heads": layer.n_heads, "kv_num_heads": layer.n_heads}
        mixed = self.add("Attention", *(self.add("Reshape", part, "shape") for part in parts), **heads)
        (attended,) = self.products(self.add("Reshape", mixed, [-1, layer.attended.in_features]), layer.attended.weight)
        x = self.add_and_norm(attended, layer.attended.bias, x, layer.attention_norm)
        units = self.add("FastGelu", *self.products(x, layer.expand.weight), layer.expand.bias, domain=CONTRIB)
        (contracted,) = self.products(units, layer.contract.weight, after_gelu=True)
        return self.add_and_norm(contracted, layer.contract.bias, x, layer.output_norm)
