"""Building ONNX graphs from NumPy arrays, so that no model needs torch to be exported."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

MICROSOFT_DOMAIN = "com.microsoft"
# ONNX Runtime maps external tensors into memory if they start at a multiple of this offset.
EXTERNAL_ALIGNMENT = 65536


class GraphBuilder:
    """Collects nodes. With `weights_file`, large tensors are streamed there instead of held in memory."""

    def __init__(self, weights_file: BinaryIO | None = None) -> None:
        self._weights_file = weights_file
        self._nodes: list[onnx.NodeProto] = []
        self._initializers: list[TensorProto] = []

    def add_node(
        self, operator: str, *inputs: str | NDArray[Any], output: str | None = None, **attributes: Any
    ) -> str:
        """Append a node and return its output's name. An array among `inputs` becomes a constant."""
        names = [value if isinstance(value, str) else self._add_constant(value) for value in inputs]
        output = output or f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def add_reshape(self, value: str, *shape: int) -> str:
        return self.add_node("Reshape", value, np.array(shape, np.int64))

    def add_slice(self, value: str, axis: int, start: int, end: int) -> str:
        return self.add_node("Slice", value, *(np.array([bound], np.int64) for bound in (start, end, axis)))

    def add_swish(self, value: str) -> str:
        return self.add_node("QuickGelu", value, alpha=1.0, domain=MICROSOFT_DOMAIN)

    def save_model(self, path: Path, inputs: dict[str, int], outputs: dict[str, int]) -> None:
        """Write the graph. `inputs` and `outputs` map names to the size of a (frames, size) matrix."""
        input_infos, output_infos = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["frames", size]) for name, size in items]
            for items in (inputs.items(), outputs.items())
        )
        graph = helper.make_graph(self._nodes, path.stem, input_infos, output_infos, self._initializers)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT_DOMAIN, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)

    def _add_constant(self, array: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(array, f"constant_{len(self._initializers)}")
        if self._weights_file and array.nbytes >= EXTERNAL_ALIGNMENT:
            self._weights_file.write(bytes(-self._weights_file.tell() % EXTERNAL_ALIGNMENT))
            location = Path(self._weights_file.name).name
            onnx.external_data_helper.set_external_data(
                tensor, location, self._weights_file.tell(), array.nbytes
            )
            self._weights_file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
            # Protobuf frees a cleared field only with its message, so keep a fresh copy.
            tensor = TensorProto.FromString(tensor.SerializeToString())
        self._initializers.append(tensor)
        return tensor.name
