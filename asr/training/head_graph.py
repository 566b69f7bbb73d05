"""The CTC head as an ONNX graph: encoder states in, label log-probabilities out."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.onnx_graph import GraphBuilder

DILATIONS = (1, 2, 4)
KERNEL_SIZE = 3


def write_head_graph(weights: Mapping[str, NDArray[np.float32]], path: Path) -> None:
    """Write the network of `asr.training.head.Head`, given its state dictionary as arrays."""
    graph = GraphBuilder()

    def add_linear(value: str, name: str) -> str:
        product = graph.add_node("MatMul", value, add_weight(f"{name}.weight"))
        return graph.add_node("Add", product, weights[f"{name}.bias"])

    def add_weight(name: str) -> str:
        # Half precision halves the file; ONNX Runtime folds the cast when it loads the graph.
        return graph.add_node("Cast", weights[name].T.astype(np.float16), to=1)

    def add_layer_norm(value: str, name: str) -> str:
        return graph.add_node("LayerNormalization", value, weights[f"{name}.weight"], weights[f"{name}.bias"])

    hidden = add_linear("states", "projection")
    for index, dilation in enumerate(DILATIONS):
        normalized = add_layer_norm(hidden, f"blocks.{index}.norm")
        padded = graph.add_node("Pad", normalized, np.array([dilation, 0, dilation, 0], np.int64))
        taps = [
            graph.add_slice(padded, 0, 0, -2 * dilation),
            normalized,
            graph.add_slice(padded, 0, 2 * dilation, 2**31),
        ]
        update = add_linear(graph.add_node("Concat", *taps, axis=1), f"blocks.{index}.convolution")
        hidden = graph.add_node("Add", hidden, graph.add_swish(update))
    logits = add_linear(add_layer_norm(hidden, "norm"), "output")
    graph.add_node("LogSoftmax", logits, axis=1, output="log_probs")
    input_size, label_count = weights["projection.weight"].shape[1], len(weights["output.bias"])
    graph.save_model(path, {"states": input_size}, {"log_probs": label_count})
