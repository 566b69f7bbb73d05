"""The recipe that builds the shipped Somali model, with no Somali speech to train on."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK
from asr.decoder.language_model import write_language_model
from asr.encoder.cache import get_checkpoint, install_encoder
from asr.encoder.session import Encoder
from asr.model import HEAD_FILENAME, LANGUAGE_MODEL_FILENAME, ModelConfiguration, write_configuration
from asr.training.features import compute_features
from asr.training.head import Example, TrainingOptions, train_head
from asr.training.head_graph import write_head_graph
from asr.training.kneser_ney import estimate_language_model
from asr.training.somali_labels import SOMALI_ALPHABET
from asr.training.somali_speech import (
    list_borrowed_utterances,
    list_non_speech_utterances,
    list_synthetic_utterances,
)
from asr.training.somali_text import TEXT_FILENAMES, read_sentences, select_vocabulary

MODEL_NAME = "somali-1"
COMMON_VOICE_LANGUAGES = (
    "ar",
    "es",
    "eu",
    "fa",
    "fi",
    "hi",
    "id",
    "it",
    "ka",
    "kab",
    "lg",
    "mt",
    "rw",
    "ta",
    "tr",
)
SYNTHETIC_UTTERANCE_COUNT = 300
NON_SPEECH_UTTERANCE_COUNT = 40
ENCODER_LAYERS = (14,)
MIN_TRIGRAM_COUNT = 2
PRIOR_SAMPLING_STEP = 20
SEARCH_OPTIONS = {"language_model_weight": 1.0, "word_score": 1.0, "blank_penalty": 0.7}
# On a language that it has not heard, the head emits too many blanks.
BLANK_BIAS = -1.4


def build_somali_model(data_directory: Path, output_directory: Path, feature_cache: Path, seed: int) -> None:
    """Read `somali/` and `speech/common-voice/` under `data_directory`, and write a model directory."""
    print("Reading the Somali text", file=sys.stderr)
    sentences = read_sentences(data_directory / "somali" / filename for filename in TEXT_FILENAMES)
    language_model = estimate_language_model(sentences, select_vocabulary(sentences), MIN_TRIGRAM_COUNT)
    print(f"{sum(map(len, sentences)):,} words; n-grams: {language_model.count_ngrams()}", file=sys.stderr)

    utterances = [
        *list_synthetic_utterances(sentences, SYNTHETIC_UTTERANCE_COUNT, seed),
        *list_non_speech_utterances(NON_SPEECH_UTTERANCE_COUNT, seed),
    ]
    for language_code in COMMON_VOICE_LANGUAGES:
        utterances += list_borrowed_utterances(
            data_directory / "speech" / "common-voice", language_code, seed
        )
    encoder = Encoder(install_encoder(get_checkpoint()), ENCODER_LAYERS)
    examples = [
        Example(states, SOMALI_ALPHABET.encode_text(utterance.text))
        for utterance, states in zip(
            utterances, compute_features(utterances, encoder, feature_cache), strict=True
        )
    ]
    weights = train_head(examples, SOMALI_ALPHABET.label_count, TrainingOptions(seed=seed))
    # The head has learned the other languages' letter frequencies; replace them with Somali's.
    weights["output.bias"] += _estimate_log_priors(map(" ".join, sentences[::PRIOR_SAMPLING_STEP]))
    weights["output.bias"] -= _estimate_log_priors(utterance.text for utterance in utterances)
    weights["output.bias"][BLANK] += BLANK_BIAS

    output_directory.mkdir(parents=True, exist_ok=True)
    write_head_graph(weights, output_directory / HEAD_FILENAME)
    write_language_model(language_model, output_directory / LANGUAGE_MODEL_FILENAME)
    configuration = ModelConfiguration(MODEL_NAME, "so", SOMALI_ALPHABET, ENCODER_LAYERS, SEARCH_OPTIONS)
    write_configuration(configuration, output_directory)


def _estimate_log_priors(texts: Iterable[str]) -> NDArray[np.float64]:
    """Return each label's log frequency, and 0 for the blank."""
    labels = [label for text in texts for label in SOMALI_ALPHABET.encode_text(text)]
    counts = np.bincount(labels, minlength=SOMALI_ALPHABET.label_count) + 1
    log_priors = np.log(counts / counts.sum())
    log_priors[BLANK] = 0
    return log_priors
