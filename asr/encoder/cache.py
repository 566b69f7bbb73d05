"""The per-user cache that holds the downloaded encoder and its int8 graph."""

import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from asr.encoder.checkpoint import Checkpoint, get_pinned_checkpoint

# Increment when the graph changes, so that it is rebuilt from the downloaded tensors.
GRAPH_VERSION = 1


def get_checkpoint() -> Checkpoint:
    cache_directory = os.environ.get("RAADI_CACHE_DIRECTORY") or user_cache_path("raadi", appauthor=False)
    return get_pinned_checkpoint(Path(cache_directory))


def get_graph_path(checkpoint: Checkpoint) -> Path:
    return checkpoint.directory / f"int8-{GRAPH_VERSION}" / "encoder.onnx"


def install_encoder(checkpoint: Checkpoint) -> Path:
    """Return the path of the encoder's graph, after downloading and building it if it is missing."""
    graph_path = get_graph_path(checkpoint)
    if graph_path.exists():
        return graph_path
    checkpoint.directory.mkdir(parents=True, exist_ok=True)
    lock = FileLock(checkpoint.directory / "install.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another process to install the speech encoder", file=sys.stderr)
        lock.acquire()
    try:
        if not graph_path.exists():
            _build_graph(checkpoint, graph_path)
    finally:
        lock.release()
    return graph_path


def _build_graph(checkpoint: Checkpoint, graph_path: Path) -> None:
    # httpx and onnx take a noticeable time to import and are needed only once.
    from asr.encoder.download import download_checkpoint
    from asr.encoder.graph import write_encoder_graph

    download_checkpoint(checkpoint)
    print("Quantizing the speech encoder once", file=sys.stderr)
    staging_directory = checkpoint.directory / "staging"
    shutil.rmtree(staging_directory, ignore_errors=True)
    staging_directory.mkdir()
    write_encoder_graph(checkpoint.read_tensor, checkpoint.layer_count, staging_directory / graph_path.name)
    for path in staging_directory.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    shutil.rmtree(graph_path.parent, ignore_errors=True)
    staging_directory.replace(graph_path.parent)
