"""Graphs for ONNX Runtime, and float products in it."""

import copy
import os
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .tensors import as_array

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime
from onnx import TensorProto, helper, numpy_helper

CONTRIB = "com.microsoft"
MIN_WEIGHTS = 8192  # a smaller product gains less than the call costs


class Graph:
    """Its inputs are a float matrix "x" and the integer vectors that are named."""

    def __init__(self, *integer_inputs: str) -> None:
        self.inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, None])]
        self.inputs += [helper.make_tensor_value_info(name, TensorProto.INT64, [None]) for name in integer_inputs]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is no name is a constant. RETURNS (str): The name of the result."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"value_{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        array = as_array(value) if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def session(self, output: str) -> Any:
        """It computes on the calling thread, and several threads may call it."""
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "nccp", self.inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 23), helper.make_opsetid(CONTRIB, 1)]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Shapes change at every run, and planning memory for each would only add up.
        options.enable_mem_pattern = False
        # It would fuse the sums and norms into an operator that takes four times as long.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        model = helper.make_model(graph, opset_imports=versions, ir_version=11).SerializeToString()
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class RuntimeLinear(nn.Module):
    """The same float product. torch's BLAS leaves AVX-512 unused on AMD processors, at half the speed."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        graph = Graph()
        bias = [] if layer.bias is None else [layer.bias]
        self._session = graph.session(graph.add("Gemm", "x", layer.weight, *bias, transB=1))

    def forward(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self._session.run(None, {"x": x.detach().numpy()})[0])


def with_runtime_products(module: nn.Module) -> Any:
    """A copy for parsing on a CPU, which shares the weights."""
    if isinstance(module, nn.Linear) and module.weight.numel() >= MIN_WEIGHTS:
        return RuntimeLinear(module)
    copied = copy.copy(module)
    copied._modules = {
        name: None if child is None else with_runtime_products(child) for name, child in module._modules.items()
    }
    return copied
