"""The ONNX graph of w2v-BERT's Conformer layers, built from the checkpoint's tensors."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.encoder.filterbank import FEATURE_SIZE
from asr.onnx_graph import MICROSOFT_DOMAIN, GraphBuilder

TensorReader = Callable[[str], NDArray[np.float32]]

# Relative positions are clipped to this many frames before and after the query.
LEFT_POSITION_COUNT = 64
RIGHT_POSITION_COUNT = 8


def write_encoder_graph(
    read_tensor: TensorReader, layer_count: int, path: Path, is_quantized: bool = True
) -> None:
    """Write a graph from `features` to `layer_1`...`layer_<layer_count>`, with its weights beside it."""
    with path.with_suffix(".weights").open("wb") as weights_file:
        builder = _ConformerBuilder(GraphBuilder(weights_file), read_tensor, is_quantized)
        hidden = builder.add_projection("features")
        outputs = {}
        for index in range(layer_count):
            hidden = builder.add_layer(hidden, f"encoder.layers.{index}", f"layer_{index + 1}")
            outputs[hidden] = builder.hidden_size
        builder.graph.save_model(path, {"features": FEATURE_SIZE}, outputs)


class _ConformerBuilder:
    def __init__(self, graph: GraphBuilder, read_tensor: TensorReader, is_quantized: bool) -> None:
        self.graph = graph
        self.is_quantized = is_quantized
        self.read_tensor = read_tensor
        self.hidden_size = len(read_tensor("feature_projection.projection.bias"))
        self.head_size = read_tensor("encoder.layers.0.self_attn.distance_embedding.weight").shape[1]
        self.head_count = self.hidden_size // self.head_size
        self.position_indexes = self._add_position_indexes("features")

    def add_projection(self, features: str) -> str:
        hidden = self._add_layer_norm(features, "feature_projection.layer_norm")
        weight = self.read_tensor("feature_projection.projection.weight")
        hidden = self.graph.add_node("MatMul", hidden, weight.T)
        return self.graph.add_node("Add", hidden, self.read_tensor("feature_projection.projection.bias"))

    def add_layer(self, hidden: str, prefix: str, output: str) -> str:
        for add_block, name in (
            (self._add_feed_forward, "ffn1"),
            (self._add_attention, "self_attn"),
            (self._add_convolution, "conv_module"),
            (self._add_feed_forward, "ffn2"),
        ):
            hidden = self.graph.add_node("Add", hidden, add_block(hidden, f"{prefix}.{name}"))
        return self._add_layer_norm(hidden, f"{prefix}.final_layer_norm", output)

    def _add_feed_forward(self, hidden: str, prefix: str) -> str:
        hidden = self._add_layer_norm(hidden, f"{prefix}_layer_norm")
        hidden = self.graph.add_swish(self._add_linear(hidden, f"{prefix}.intermediate_dense"))
        return self._add_linear(hidden, f"{prefix}.output_dense", factor=0.5)

    def _add_attention(self, hidden: str, prefix: str) -> str:
        graph = self.graph
        hidden = self._add_layer_norm(hidden, f"{prefix}_layer_norm")
        query = self._add_heads(
            self._add_linear(hidden, f"{prefix}.linear_q", self.head_size**-0.5), [1, 0, 2]
        )
        key = self._add_heads(self._add_linear(hidden, f"{prefix}.linear_k"), [1, 2, 0])
        value = self._add_heads(self._add_linear(hidden, f"{prefix}.linear_v"), [1, 0, 2])
        # Multiplying by the 73 embeddings and then gathering avoids a (frames, frames, head_size) tensor.
        embeddings = self.read_tensor(f"{prefix}.distance_embedding.weight")
        position_scores = graph.add_node("MatMul", query, embeddings.T)
        position_scores = graph.add_node("GatherElements", position_scores, self.position_indexes, axis=2)
        scores = graph.add_node("Add", graph.add_node("MatMul", query, key), position_scores)
        context = graph.add_node("MatMul", graph.add_node("Softmax", scores, axis=-1), value)
        context = graph.add_reshape(
            graph.add_node("Transpose", context, perm=[1, 0, 2]), -1, self.hidden_size
        )
        return self._add_linear(context, f"{prefix}.linear_out")

    def _add_convolution(self, hidden: str, prefix: str) -> str:
        graph, size = self.graph, self.hidden_size
        hidden = self._add_layer_norm(hidden, f"{prefix}.layer_norm")
        weight = self.read_tensor(f"{prefix}.pointwise_conv1.weight")[:, :, 0]
        gate = graph.add_node("Sigmoid", self._add_product(hidden, weight[size:]))
        hidden = graph.add_node("Mul", self._add_product(hidden, weight[:size]), gate)
        # ONNX Runtime vectorizes a depthwise convolution only in two dimensions.
        kernel = self.read_tensor(f"{prefix}.depthwise_conv.weight")[:, :, None, :]
        hidden = graph.add_node("Transpose", graph.add_reshape(hidden, 1, 1, -1, size), perm=[0, 3, 1, 2])
        hidden = graph.add_node("Conv", hidden, kernel, group=size, pads=[0, kernel.shape[-1] - 1, 0, 0])
        hidden = graph.add_reshape(graph.add_node("Transpose", hidden, perm=[0, 2, 3, 1]), -1, size)
        hidden = graph.add_swish(self._add_layer_norm(hidden, f"{prefix}.depthwise_layer_norm"))
        return self._add_product(hidden, self.read_tensor(f"{prefix}.pointwise_conv2.weight")[:, :, 0])

    def _add_position_indexes(self, features: str) -> str:
        """Return the distance embedding's row for each (head, query frame, key frame)."""
        graph = self.graph
        frame_count = graph.add_node("Squeeze", graph.add_node("Shape", features, start=0, end=1))
        frame_count = graph.add_node("Cast", frame_count, to=6)
        frames = graph.add_node("Range", np.array(0, np.int32), frame_count, np.array(1, np.int32))
        distances = graph.add_node("Sub", frames, graph.add_reshape(frames, -1, 1))
        indexes = graph.add_node("Add", distances, np.array(LEFT_POSITION_COUNT, np.int32))
        last_index = np.array(LEFT_POSITION_COUNT + RIGHT_POSITION_COUNT, np.int32)
        indexes = graph.add_node("Clip", indexes, np.array(0, np.int32), last_index)
        return graph.add_node("Expand", indexes, np.array([self.head_count, 1, 1], np.int64))

    def _add_heads(self, hidden: str, permutation: list[int]) -> str:
        hidden = self.graph.add_reshape(hidden, -1, self.head_count, self.head_size)
        return self.graph.add_node("Transpose", hidden, perm=permutation)

    def _add_layer_norm(self, hidden: str, prefix: str, output: str | None = None) -> str:
        weight, bias = self.read_tensor(f"{prefix}.weight"), self.read_tensor(f"{prefix}.bias")
        return self.graph.add_node("LayerNormalization", hidden, weight, bias, output=output)

    def _add_linear(self, hidden: str, prefix: str, factor: float = 1.0) -> str:
        weight, bias = self.read_tensor(f"{prefix}.weight"), self.read_tensor(f"{prefix}.bias")
        return self._add_product(hidden, weight * factor, bias * factor)

    def _add_product(self, hidden: str, weight: NDArray[np.float32], *bias: NDArray[np.float32]) -> str:
        """Multiply by `weight` (outputs, inputs). Quantization is symmetric, with one scale per output."""
        if not self.is_quantized:
            product = self.graph.add_node("MatMul", hidden, weight.T)
            return self.graph.add_node("Add", product, *bias) if bias else product
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(127)
        quantized = np.rint(weight / scales[:, None]).astype(np.int8).T
        return self.graph.add_node(
            "DynamicQuantizeMatMul", hidden, quantized, scales, "", *bias, domain=MICROSOFT_DOMAIN
        )
