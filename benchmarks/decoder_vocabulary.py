"""What added vocabulary and the editor's alternatives recover of the decoder's errors.

Usage: python -m benchmarks.decoder_vocabulary MANIFEST (Somali clips with their sentences)
"""

import argparse
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from asr.acoustic_model import AcousticModel, AcousticScores
from asr.audio import read_audio_blocks
from asr.decoder.alternatives import list_word_alternatives
from asr.decoder.words import load_word_decoder
from asr.letter_recognizer import LetterRecognizer, load_letter_recognizer
from asr.manifest import read_manifest
from asr.model import find_model, read_configuration
from asr.scoring import compute_error_rates
from asr.transcript import Segment
from asr.voice_activity import SpeechWindow, find_speech_windows
from languages import get_language

UNSPOKEN_NAME_COUNT = 1000
LANGUAGE = get_language("so")


@dataclass(frozen=True)
class Clip:
    words: list[str]
    windows: list[tuple[SpeechWindow, AcousticScores]]


def score_clips(manifest_path: Path, model_directory: Path) -> list[Clip]:
    acoustic_model = AcousticModel(model_directory, read_configuration(model_directory))
    return [
        Clip(
            [token.text for token in LANGUAGE.expand_text(row.sentence)],
            [
                (window, acoustic_model.score_waveform(window.waveform))
                for window in find_speech_windows(read_audio_blocks(row.audio_path))
            ],
        )
        for row in read_manifest(manifest_path)
    ]


def decode_clip(clip: Clip, recognizer: LetterRecognizer) -> list[Segment]:
    return [recognizer.build_segment(*window) for window in clip.windows]


def measure_vocabulary(clips: Sequence[Clip], recognizer: LetterRecognizer) -> None:
    unknown_words = [word for clip in clips for word in clip.words if word not in recognizer.lexicon]
    generator, lexicon = random.Random(0), sorted(recognizer.lexicon)
    # Halves of two real words sound Somali, so they compete with what is said.
    names = ["".join(word[:4] for word in generator.sample(lexicon, 2)) for _ in range(UNSPOKEN_NAME_COUNT)]
    vocabularies = {"none": [], "unspoken": names, "spoken and unspoken": [*unknown_words, *names]}
    for label, phrases in vocabularies.items():
        recognizer.set_vocabulary(phrases)
        decode_clip(clips[0], recognizer)
        start = time.process_time()
        texts = [" ".join(segment.text for segment in decode_clip(clip, recognizer)) for clip in clips]
        duration = time.process_time() - start
        wer = compute_error_rates([" ".join(clip.words) for clip in clips], texts, LANGUAGE).wer
        found_words = [
            word
            for clip, text in zip(clips, texts, strict=True)
            for word in clip.words
            if word in unknown_words and word in text.split()
        ]
        print(
            f"vocabulary {label}: WER {wer:.3f}, beam search {duration:.2f} s of CPU, "
            f"{len(found_words)} of {len(unknown_words)} words outside the lexicon: {' '.join(found_words)}"
        )


def measure_alternatives(clips: Sequence[Clip], recognizer: LetterRecognizer, model_directory: Path) -> None:
    decoder = load_word_decoder(model_directory)
    durations, corrected_count = [], 0
    for clip in clips:
        positions = [
            (segment, index)
            for segment in decode_clip(clip, recognizer)
            for index in range(len(segment.words))
        ]
        words = [segment.words[index].text for segment, index in positions]
        error_count = Levenshtein.distance(words, clip.words)
        for operation in Levenshtein.editops(words, clip.words):
            if operation.tag == "replace":
                position, start = operation.src_pos, time.process_time()
                texts = list_word_alternatives(*positions[position], decoder)
                durations.append(time.process_time() - start)
                corrected_count += any(
                    Levenshtein.distance(
                        [*words[:position], *text.split(), *words[position + 1 :]], clip.words
                    )
                    < error_count
                    for text in texts
                )
    print(
        f"alternatives: correct {corrected_count} of {len(durations)} substituted words, "
        f"median {1000 * np.median(durations):.0f} ms of CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    model_directory = find_model(LANGUAGE.code)
    clips = score_clips(parser.parse_args().manifest, model_directory)
    recognizer = load_letter_recognizer(model_directory)
    measure_alternatives(clips, recognizer, model_directory)
    measure_vocabulary(clips, recognizer)


if __name__ == "__main__":
    main()
