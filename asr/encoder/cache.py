"""The downloaded encoder and its graphs in the per-user cache."""

import json
from pathlib import Path

from asr.encoder.checkpoint import Checkpoint
from asr.hub.installation import install_snapshot

# Increment when the graph changes, so that it is rebuilt from the downloaded tensors.
GRAPH_VERSION = 1


def get_checkpoint() -> Checkpoint:
    return Checkpoint.from_pins(json.loads(Path(__file__).with_name("checkpoint.json").read_bytes()))


def get_graph_path(checkpoint: Checkpoint, is_quantized: bool = True) -> Path:
    return checkpoint.directory / f"{'int8' if is_quantized else 'float32'}-{GRAPH_VERSION}" / "encoder.onnx"


def install_encoder(checkpoint: Checkpoint, is_quantized: bool = True) -> Path:
    """Return the path of the encoder's graph, after downloading and building it if it is missing."""
    graph_path = get_graph_path(checkpoint, is_quantized)

    def write_graph(directory: Path) -> None:
        # onnx takes a noticeable time to import and is needed only once.
        from asr.encoder.graph import write_encoder_graph

        path = directory / graph_path.name
        write_encoder_graph(checkpoint.read_tensor, checkpoint.layer_count, path, is_quantized)

    install_snapshot(checkpoint, graph_path.parent, write_graph)
    return graph_path
