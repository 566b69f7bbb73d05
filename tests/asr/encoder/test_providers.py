import numpy as np
import onnxruntime

from asr.encoder.graph import write_encoder_graph
from asr.encoder.session import CUDA_PROVIDER, Encoder, open_session
from tests.asr.tiny_model import generate_bursts, generate_encoder_tensor


def test_the_float_graph_for_cuda_agrees_with_the_int8_graph(tmp_path):
    states = []
    for is_quantized in (True, False):
        path = tmp_path / f"{is_quantized}.onnx"
        write_encoder_graph(generate_encoder_tensor, 2, path, is_quantized)
        states.append(Encoder(path, [2]).encode_waveform(generate_bursts(1)).ravel())

    assert b"Quantize" not in path.read_bytes()
    assert np.corrcoef(*states)[0, 1] > 0.995


def test_the_cuda_provider_is_preferred_when_it_is_installed(monkeypatch, tmp_path):
    monkeypatch.setattr(
        onnxruntime, "get_available_providers", lambda: [CUDA_PROVIDER, "CPUExecutionProvider"]
    )
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda path, options, providers: providers)

    (first_name, _options), second_name = open_session(tmp_path / "model.onnx")

    assert (first_name, second_name) == (CUDA_PROVIDER, "CPUExecutionProvider")
