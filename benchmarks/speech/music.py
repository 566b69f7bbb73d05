"""Words invented on ten minutes of instrumental music, tones and silence.

Usage: python -m benchmarks.speech.music MUSIC_DIRECTORY [--languages CODE...] [--model NAME]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from asr.audio import read_audio_blocks
from asr.encoder.filterbank import SAMPLE_RATE
from asr.recognizer import load_recognizer
from benchmarks.speech.splicing import write_spliced_recording

TOTAL_DURATION = 600
EXCERPT_START = 20.0
EXCERPT_DURATION = 10


def list_parts(music_directory: Path, music_duration: int) -> list[np.ndarray]:
    """Return an excerpt of each piece, then time pips, a line-up tone, mains hum, hiss and silence."""
    blocks = (read_audio_blocks(path, start=EXCERPT_START) for path in sorted(music_directory.glob("*.ogg")))
    excerpts = (
        np.concatenate([next(iterator), next(iterator)])[: EXCERPT_DURATION * SAMPLE_RATE]
        for iterator in blocks
    )
    parts = [next(excerpts) for _ in range(music_duration // EXCERPT_DURATION)]
    times = np.arange((TOTAL_DURATION - music_duration - 20) * SAMPLE_RATE // 4) / SAMPLE_RATE
    tone, hiss = np.sin(2 * np.pi * 1000 * times), np.random.default_rng(0).standard_normal(len(times))
    pips = (tone * (times % 1 < 0.1) + 0.01 * hiss)[: 20 * SAMPLE_RATE]
    return [*parts, pips, tone, np.sin(2 * np.pi * 50 * times) + 0.05 * hiss, hiss, np.zeros(len(times))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("music_directory", type=Path, help="Ogg files of at least 40 seconds")
    parser.add_argument("--music-seconds", type=int, default=200)
    parser.add_argument("--languages", nargs="+", default=["so", "und", "fr", "ar"])
    parser.add_argument("--model", help="the Whisper model for fr, ar and und")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        parts = list_parts(arguments.music_directory, arguments.music_seconds)
        path = write_spliced_recording(parts, Path(directory, "music.wav"))
        for code in arguments.languages:
            recognizer = load_recognizer(code, None if code in ("so", "aa") else arguments.model)
            words = [word.text for segment in recognizer.transcribe_file(path) for word in segment.words]
            print(f"{code}: {len(words) * 60 / TOTAL_DURATION:.1f} words per minute: {words}", flush=True)


if __name__ == "__main__":
    main()
