import numpy as np
import pytest

from asr.acoustic_model import normalize_states
from asr.decoder.letters import decode_letters
from asr.encoder.session import open_session
from asr.training.head_graph import write_head_graph
from asr.training.somali_labels import SOMALI_ALPHABET

pytestmark = pytest.mark.training


def generate_states(labels, rng):
    """Each label has its own direction, held for three frames. The offset and scale must not matter."""
    directions = np.eye(32)[np.repeat(labels, 3)]
    return (20 * (directions + 0.1 * rng.standard_normal(directions.shape)) + 50)[:, None].astype(np.float16)


def test_a_trained_head_is_reproducible_and_decodes_unseen_sequences_in_onnx_runtime(tmp_path):
    import torch

    from asr.training.head import Example, TrainingOptions, train_head

    torch.set_num_threads(1)  # Tensors this small only make a second thread spin.

    rng = np.random.default_rng(0)
    sequences = [tuple(rng.permutation(np.arange(2, 10)).tolist()) for _ in range(205)]
    examples = [Example(generate_states(labels, rng), labels) for labels in sequences]
    options = TrainingOptions(hidden_size=32, batch_frame_count=200, learning_rate=0.01, feature_dropout=0.05)
    weights, repeated_weights = (
        train_head(examples[5:], SOMALI_ALPHABET.label_count, options) for _ in range(2)
    )
    write_head_graph(weights, tmp_path / "head.onnx")
    session = open_session(tmp_path / "head.onnx")

    np.testing.assert_array_equal(weights["output.weight"], repeated_weights["output.weight"])
    for example in examples[:5]:
        [log_probs] = session.run(None, {"states": normalize_states(example.states)})
        letters = [letter.text for letter in decode_letters(log_probs, SOMALI_ALPHABET)]
        assert letters == [SOMALI_ALPHABET.get_letter(label) for label in example.labels]
