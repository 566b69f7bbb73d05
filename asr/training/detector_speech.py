"""The labeled utterances that the language detector is trained on."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from asr.detection.detector import DETECTED_LANGUAGES, NON_SPEECH, OTHER
from asr.manifest import read_manifest
from asr.training.augmentation import degrade_waveform, generate_non_speech
from asr.training.clips import load_training_clip
from asr.training.features import Utterance

OTHER_LANGUAGES = (
    *("as", "ca", "cnh", "cs", "cv", "cy", "de", "dv", "el", "en", "eo", "es", "et", "eu", "fi"),
    *("ga-IE", "hi", "hsb", "it", "sl", "sv-SE", "ta", "tr", "tt", "vi"),
)
CLIPS_PER_LANGUAGE = 6
# These share pharyngeal or uvular consonants with Arabic, as Somali and Afar do.
SIMILAR_LANGUAGES = ("kab", "mt", "fa")
CLIPS_PER_SIMILAR_LANGUAGE = 24
NON_SPEECH_UTTERANCE_COUNT = 30


def list_detector_utterances(directory: Path, seed: int) -> Iterator[Utterance]:
    """`directory` has one Common Voice manifest per language. An utterance's `text` is its class."""
    for code in (*DETECTED_LANGUAGES, *SIMILAR_LANGUAGES, *OTHER_LANGUAGES):
        rows = read_manifest(directory / code / "clips.tsv")
        if code not in DETECTED_LANGUAGES:
            clip_count = CLIPS_PER_SIMILAR_LANGUAGE if code in SIMILAR_LANGUAGES else CLIPS_PER_LANGUAGE
            rows = rows[:: max(1, len(rows) // clip_count)][:clip_count]
        for row in rows:
            key, path = f"{seed} {code}/{row.audio_path.name}", row.audio_path
            if code in DETECTED_LANGUAGES:
                yield Utterance(key, partial(load_training_clip, path), code)
                yield Utterance(f"{key} degraded", partial(_load_degraded_clip, path), code)
            else:
                yield Utterance(key, partial(load_training_clip, path), OTHER)
    for index in range(NON_SPEECH_UTTERANCE_COUNT):
        yield Utterance(f"{seed} non-speech {index}", generate_non_speech, NON_SPEECH)


def _load_degraded_clip(path: Path, rng: Generator) -> NDArray[np.float32]:
    return degrade_waveform(load_training_clip(path, rng), rng)
