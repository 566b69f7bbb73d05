"""Running the encoder in ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from asr.encoder.filterbank import compute_filterbank
from asr.errors import ModelError

CUDA_PROVIDER = "CUDAExecutionProvider"


def has_cuda_provider() -> bool:
    """Return whether onnxruntime-gpu is installed. A session still falls back to the CPU without a GPU."""
    return CUDA_PROVIDER in onnxruntime.get_available_providers()


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """Open a single-threaded session. Callers run one window per core, which scales better."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Each window has another length, so a memory plan per shape would only grow the arena.
    options.enable_mem_pattern = False
    # Without this, int8 products saturate on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    providers: list[object] = ["CPUExecutionProvider"]
    if has_cuda_provider():
        # The default searches for the fastest convolution again for each new window length.
        providers.insert(0, (CUDA_PROVIDER, {"cudnn_conv_algo_search": "HEURISTIC"}))
    try:
        return onnxruntime.InferenceSession(path, options, providers=providers)
    except Exception as error:  # ONNX Runtime's exceptions share no narrower base class.
        raise ModelError(f"{path}: cannot load the model ({error})") from error


class Encoder:
    """Thread-safe: concurrent calls share one copy of the weights."""

    def __init__(self, graph_path: Path, layers: Sequence[int]) -> None:
        self.layers = tuple(layers)
        self._session = open_session(graph_path)
        self._output_names = [f"layer_{layer}" for layer in layers]

    def encode_waveform(self, waveform: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the hidden states with shape (frames, layers, hidden size)."""
        outputs = self._session.run(self._output_names, {"features": compute_filterbank(waveform)})
        return np.stack(outputs, axis=1)
