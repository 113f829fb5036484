"""An ONNX graph under construction, and its session in ONNX Runtime."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ..tensors.crossing import as_array

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime
from onnx import TensorProto, helper, numpy_helper

CONTRIB = "com.microsoft"  # the domain of ONNX Runtime's own operators
LIST = "_list"  # ends the names of a session's inputs and outputs, if they are lists

# Our sessions share one arena. With one each, a batch takes over twice the memory.
onnxruntime.create_and_register_allocator(
    onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    ),
    onnxruntime.OrtArenaCfg({}),
)


class Graph:
    """Values are known by their names."""

    def __init__(self) -> None:
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, example: NDArray[Any]) -> str:
        """Add an input with the example's type and number of dimensions."""
        name, kind = f"input_{len(self._inputs)}", helper.np_dtype_to_tensor_dtype(example.dtype)
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * example.ndim))
        return name

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input that is no name is a constant. RETURNS (str): The name of the result."""
        return self.add_several(1, operator, *inputs, **attributes)[0]

    def add_several(self, n_results: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """As `add`, for an operator with several results."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [f"value_{len(self._nodes)}_{i}" for i in range(n_results)]
        self._nodes.append(helper.make_node(operator, names, results, **attributes))
        return results

    def _constant(self, value: Any) -> str:
        if isinstance(value, Tensor | np.ndarray | np.generic):
            array = as_array(value) if isinstance(value, Tensor) else np.asarray(value)
        else:  # NumPy's own choice of integer is 32 bits on Windows
            array = np.array(value, dtype=np.float32 if isinstance(value, float) else np.int64)
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def _needed(self, outputs: Sequence[str]) -> tuple[list[Any], list[Any]]:
        """The nodes and the constants on which the outputs depend."""
        names, nodes = set(outputs), []
        for node in reversed(self._nodes):
            if names.intersection(node.output):
                names.update(node.input)
                nodes.append(node)
        return nodes[::-1], [constant for constant in self._constants if constant.name in names]

    def session(self, outputs: Sequence[str], *, for_each: bool = False) -> Any:
        """It computes on the calling thread, and several threads may call it. The outputs are floats.

        for_each (bool): Each input and output is a list, with an item for each run of the graph.
        """
        (nodes, constants), inputs = self._needed(outputs), self._inputs
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        if for_each:
            body = helper.make_graph(nodes, "each", inputs, results)
            inputs, results = (list(map(_as_list, values)) for values in (inputs, results))
            nodes = [helper.make_node("SequenceMap", [i.name for i in inputs], [r.name for r in results], body=body)]
        graph = helper.make_graph(nodes, "nccp", inputs, results, constants)
        versions = [helper.make_opsetid("", 23), helper.make_opsetid(CONTRIB, 1)]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.use_env_allocators", "1")
        # Shapes change at every run, and planning memory for each would only add up.
        options.enable_mem_pattern = False
        # It would fuse the sums and norms into an operator that takes seven times as long.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        model = helper.make_model(graph, opset_imports=versions, ir_version=11).SerializeToString()
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _as_list(value: Any) -> Any:
    return helper.make_tensor_sequence_value_info(value.name + LIST, value.type.tensor_type.elem_type, None)
