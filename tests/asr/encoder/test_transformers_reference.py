"""Compares the filterbank and the int8 graph with the transformers implementation."""

import numpy as np
import pytest

from asr.encoder.cache import get_checkpoint
from asr.encoder.filterbank import compute_filterbank
from asr.encoder.graph import write_encoder_graph
from asr.encoder.session import Encoder
from asr.training.synthesis import synthesize_somali
from tests.asr.tiny_model import HEAD_SIZE, HIDDEN_SIZE, generate_bursts, generate_encoder_tensor

pytestmark = pytest.mark.training


def compute_similarities(graph_path, read_tensor, layer_count, waveform, **configuration):
    """Return each frame's cosine between our last layer and the float32 reference."""
    import torch
    from transformers import Wav2Vec2BertConfig, Wav2Vec2BertModel

    with torch.device("meta"):
        model = Wav2Vec2BertModel(
            Wav2Vec2BertConfig(num_hidden_layers=layer_count, mask_time_prob=0, **configuration)
        )
    model.load_state_dict(
        {name: torch.from_numpy(read_tensor(name)) for name in model.state_dict()}, assign=True
    )
    with torch.no_grad():
        expected = model.eval()(torch.from_numpy(compute_filterbank(waveform))[None]).last_hidden_state[0]
    states = Encoder(graph_path, [layer_count]).encode_waveform(waveform)[:, 0]
    return torch.cosine_similarity(expected, torch.from_numpy(states)).numpy()


def test_the_filterbank_matches():
    from transformers import SeamlessM4TFeatureExtractor

    waveform = generate_bursts(3)
    expected = SeamlessM4TFeatureExtractor()(
        waveform, sampling_rate=16000, return_tensors="np"
    ).input_features

    np.testing.assert_allclose(compute_filterbank(waveform), expected[0], atol=2e-3)


def test_the_graph_matches_with_random_weights(tmp_path):
    write_encoder_graph(generate_encoder_tensor, 2, tmp_path / "encoder.onnx")
    sizes = {
        "hidden_size": HIDDEN_SIZE,
        "intermediate_size": 4 * HIDDEN_SIZE,
        "num_attention_heads": HIDDEN_SIZE // HEAD_SIZE,
    }
    similarities = compute_similarities(
        tmp_path / "encoder.onnx", generate_encoder_tensor, 2, generate_bursts(3), **sizes
    )

    assert similarities.min() > 0.995


@pytest.mark.real_model
def test_the_graph_matches_with_the_published_weights(encoder_graph_path):
    checkpoint = get_checkpoint()
    waveform = synthesize_somali("roob xooggan ayaa xalay ka da'ay magaalada jabuuti")
    similarities = compute_similarities(
        encoder_graph_path, checkpoint.read_tensor, checkpoint.layer_count, waveform
    )

    assert similarities.mean() > 0.98
