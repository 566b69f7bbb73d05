"""A model with random weights and the real architecture, small enough to generate in each test run."""

import zlib
from pathlib import Path

import numpy as np

from asr.decoder.language_model import write_language_model
from asr.encoder.filterbank import FEATURE_SIZE, SAMPLE_RATE
from asr.encoder.graph import write_encoder_graph
from asr.model import (
    ENCODER_FILENAME,
    HEAD_FILENAME,
    LANGUAGE_MODEL_FILENAME,
    ModelConfiguration,
    write_configuration,
)
from asr.training.head_graph import DILATIONS, KERNEL_SIZE, write_head_graph
from asr.training.kneser_ney import estimate_language_model
from asr.training.somali_labels import SOMALI_ALPHABET

HIDDEN_SIZE = 32
HEAD_SIZE = 16
LAYER_COUNT = 2
SENTENCES = [
    sentence.split()
    for sentence in (
        "roob ayaa ka da'ay magaalada",
        "bisha ramadaan ayaa la arkay",
        "geel iyo ari ayaa ceelka ka cabbay",
        "dadka magaalada oo dhan way soo baxeen",
    )
]


def generate_encoder_tensor(name):
    shapes = {
        "feature_projection.layer_norm": (FEATURE_SIZE,),
        "projection": (HIDDEN_SIZE, FEATURE_SIZE),
        "layer_norm": (HIDDEN_SIZE,),
        "intermediate_dense": (4 * HIDDEN_SIZE, HIDDEN_SIZE),
        "output_dense": (HIDDEN_SIZE, 4 * HIDDEN_SIZE),
        "distance_embedding": (73, HEAD_SIZE),
        "pointwise_conv1": (2 * HIDDEN_SIZE, HIDDEN_SIZE, 1),
        "pointwise_conv2": (HIDDEN_SIZE, HIDDEN_SIZE, 1),
        "depthwise_conv": (HIDDEN_SIZE, 1, 31),
        "": (HIDDEN_SIZE, HIDDEN_SIZE),
    }
    module = name.rpartition(".")[0]
    return generate_tensor(name, next(shape for suffix, shape in shapes.items() if module.endswith(suffix)))


def generate_tensor(name, weight_shape):
    shape = weight_shape[:1] if name.endswith(".bias") else weight_shape
    values = np.random.default_rng(zlib.crc32(name.encode())).standard_normal(shape)
    if len(shape) == 1:
        return (0.1 * values + name.endswith(".weight")).astype(np.float32)
    return (values / np.sqrt(np.prod(shape[1:]))).astype(np.float32)


def write_tiny_model(directory):
    """Write a Somali model that turns any modulated sound into deterministic nonsense words."""
    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    write_encoder_graph(generate_encoder_tensor, LAYER_COUNT, directory / ENCODER_FILENAME)
    shapes = {
        "projection": (HIDDEN_SIZE, HIDDEN_SIZE),
        "norm": (HIDDEN_SIZE,),
        "output": (SOMALI_ALPHABET.label_count, HIDDEN_SIZE),
    }
    for index in range(len(DILATIONS)):
        shapes[f"blocks.{index}.norm"] = (HIDDEN_SIZE,)
        shapes[f"blocks.{index}.convolution"] = (HIDDEN_SIZE, KERNEL_SIZE * HIDDEN_SIZE)
    weights = {
        f"{module}.{kind}": generate_tensor(f"{module}.{kind}", shape)
        for module, shape in shapes.items()
        for kind in ("weight", "bias")
    }
    weights["output.bias"][0] += 2
    write_head_graph(weights, directory / HEAD_FILENAME)
    language_model = estimate_language_model(SENTENCES, {word for words in SENTENCES for word in words})
    write_language_model(language_model, directory / LANGUAGE_MODEL_FILENAME)
    options = {"beam_size": 20, "blank_penalty": 2.0, "word_score": 2.0}
    write_configuration(ModelConfiguration("tiny", "so", SOMALI_ALPHABET, (LAYER_COUNT,), options), directory)
    return directory


def generate_bursts(duration, seed=0):
    """Return noise that swells four times per second, which voice activity detection accepts as speech."""
    times = np.arange(round(duration * SAMPLE_RATE)) / SAMPLE_RATE
    noise = np.random.default_rng(seed).standard_normal(len(times))
    return (0.1 * noise * (0.01 + np.sin(4 * np.pi * times) ** 2)).astype(np.float32)
