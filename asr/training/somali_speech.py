"""The utterances that stand in for transcribed Somali speech."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from asr.manifest import read_manifest
from asr.training.augmentation import degrade_waveform, generate_non_speech
from asr.training.clips import load_training_clip
from asr.training.features import Utterance
from asr.training.somali_labels import spell_in_somali
from asr.training.somali_text import is_native_word
from asr.training.synthesis import Voice, synthesize_somali

VOICE_VARIANTS = (
    *(f"m{number}" for number in range(1, 8)),
    *(f"f{number}" for number in range(1, 6)),
    *("klatt", "klatt2", "klatt3", "Andrea", "Annie", "adam", "linda", "steph", "paul", "victor"),
)
SYNTHETIC_WORD_COUNTS = range(6, 14)
# Few of the other languages have these sounds, so each synthetic sentence contains one.
RARE_LETTERS = ("x", "c", "q", "dh", "kh")


def list_borrowed_utterances(directory: Path, language_code: str, seed: int) -> Iterator[Utterance]:
    """Yield one Common Voice language's clips, each labelled with its sounds in Somali letters."""
    for row in read_manifest(directory / language_code / "clips.tsv"):
        if text := spell_in_somali(row.sentence, language_code):
            key = f"{seed} {language_code}/{row.audio_path.name}"
            yield Utterance(key, partial(load_training_clip, row.audio_path), text)


def list_synthetic_utterances(
    sentences: Sequence[tuple[str, ...]], count: int, seed: int
) -> Iterator[Utterance]:
    texts = [
        " ".join(words)
        for words in sentences
        if len(words) in SYNTHETIC_WORD_COUNTS and all(map(is_native_word, words))
    ]
    texts = [text for text in texts if any(letter in text for letter in RARE_LETTERS)]
    # Ordering by hash keeps most of the choice, and of the feature cache, when the corpus changes.
    for text in sorted(texts, key=lambda text: zlib.crc32(f"{seed} {text}".encode()))[:count]:
        yield Utterance(f"{seed} synthetic {text}", partial(_synthesize_random_voice, text), text)


def list_non_speech_utterances(count: int, seed: int) -> Iterator[Utterance]:
    for index in range(count):
        yield Utterance(f"{seed} non-speech {index}", generate_non_speech, "")


def _synthesize_random_voice(text: str, rng: Generator) -> NDArray[np.float32]:
    voice = Voice(str(rng.choice(VOICE_VARIANTS)), int(rng.integers(140, 200)), int(rng.integers(25, 75)))
    return degrade_waveform(synthesize_somali(text, voice), rng)
