"""Language detection on a spliced program of human Somali, French and Arabic, beside Whisper's detector.

The only Arabic clips are the detector's training data, so this trains one without a third of their speakers.

Usage: python -m benchmarks.speech.detection DATA_DIRECTORY [--whisper NAME]
"""

import argparse
import csv
import shutil
import tempfile
import zlib
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from asr.audio import read_audio_blocks, read_waveform
from asr.detection.detector import write_detector
from asr.detection.routing import route_windows
from asr.encoder.filterbank import HOP_LENGTH
from asr.letter_recognizer import load_letter_recognizer
from asr.manifest import read_manifest
from asr.model import find_model
from asr.training.detector_recipe import train_detector
from asr.training.detector_speech import list_detector_utterances
from asr.training.features import compute_features
from asr.voice_activity import SpeechWindow, find_speech_windows
from asr.whisper.cache import find_whisper
from asr.whisper.engine import WhisperEngine
from asr.whisper.speech_presence import FRAME_LENGTH, score_window
from benchmarks.speech.intervals import format_ratio
from benchmarks.speech.splicing import write_spliced_recording

CODES = ("so", "fr", "ar")


def list_held_out_clips(manifest: Path) -> list[Path]:
    with manifest.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [manifest.parent / row["path"] for row in rows if zlib.crc32(row["speaker"].encode()) % 3 == 0]


def list_turns(
    speech_directory: Path, arabic_paths: list[Path], turn_count: int
) -> list[tuple[str, np.ndarray]]:
    """Return `turn_count` turns per language, shuffled so that nearly every turn is a switch."""
    somali_rows = read_manifest(speech_directory / "somali-fleurs" / "dev.tsv")
    stories = sorted(speech_directory.glob("french-stories/*.opus"))[1::2]
    turns = {
        "so": [read_waveform(row.audio_path) for row in somali_rows[:turn_count]],
        "fr": [
            next(islice(find_speech_windows(read_audio_blocks(path)), 2, None)).waveform
            for path in stories[:turn_count]
        ],
        "ar": [
            np.concatenate(list(map(read_waveform, arabic_paths[index::turn_count][:2])))
            for index in range(turn_count)
        ],
    }
    rng = np.random.default_rng(0)
    return [
        (code, turns[code][index]) for index in range(turn_count) for code in rng.permutation(CODES).tolist()
    ]


def train_without_clips(arguments: argparse.Namespace, arabic_paths: list[Path], directory: Path) -> None:
    shutil.copytree(find_model("so"), directory)
    excluded_names = {f"ar/{path.name}" for path in arabic_paths}
    utterances = [
        utterance
        for utterance in list_detector_utterances(arguments.data_directory / "speech" / "common-voice", 0)
        if excluded_names.isdisjoint(utterance.key.split())
    ]
    encoder = load_letter_recognizer(directory).acoustic_model.encoder
    features = compute_features(utterances, encoder, arguments.feature_cache)
    write_detector(train_detector(features, [utterance.text for utterance in utterances]), directory)


def report_accuracy(
    name: str, turns: list[tuple[str, np.ndarray]], decisions: list[tuple[SpeechWindow, str]]
) -> None:
    """Count the samples that Silero takes for speech. One outside every window is an error."""
    detected = np.full(sum(len(waveform) for _, waveform in turns) + HOP_LENGTH, "", "U3")
    for window, code in decisions:
        detected[window.start_sample : window.end_sample] = code
    start, correct, totals, confusions = 0, [], [], Counter()
    for code, waveform in turns:
        frames = np.flatnonzero(score_window(SpeechWindow(0, waveform)).is_speech[:-1])
        labels = detected[start + FRAME_LENGTH * frames].tolist()
        correct.append(labels.count(code))
        totals.append(len(labels))
        confusions.update(f"{code} as {label or 'silence'}" for label in labels)
        start += len(waveform)
    seconds = {key: round(count * FRAME_LENGTH / 16000, 1) for key, count in sorted(confusions.items())}
    print(f"{name}: {format_ratio(correct, totals)}% of speech time; seconds: {seconds}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--turn-count", type=int, default=10, help="turns per language, at most 10")
    parser.add_argument("--whisper", help="also run this Whisper model's detector on each window")
    parser.add_argument("--feature-cache", type=Path, default=Path(".cache/features"))
    arguments = parser.parse_args()
    speech_directory = arguments.data_directory / "speech"
    arabic_paths = list_held_out_clips(speech_directory / "common-voice" / "ar" / "clips.tsv")
    turns = list_turns(speech_directory, arabic_paths, arguments.turn_count)
    with tempfile.TemporaryDirectory() as directory:
        train_without_clips(arguments, arabic_paths, Path(directory, "model"))
        path = write_spliced_recording([waveform for _, waveform in turns], Path(directory, "program.wav"))
        windows = list(find_speech_windows(read_audio_blocks(path)))
        routes = list(route_windows(load_letter_recognizer(Path(directory, "model")), windows))
    print(f"{len(turns)} turns, {windows[-1].end:.0f} s")
    report_accuracy("Raadi", turns, [(route.window, route.language_code) for route in routes])
    flagged_count = sum(route.segment.is_language_uncertain for route in routes)
    print(f"{flagged_count} of {len(routes)} segments are flagged", flush=True)
    if arguments.whisper:
        engine = WhisperEngine(find_whisper(arguments.whisper))
        results = (engine.detect_languages(engine.encode_waveform(window.waveform)) for window in windows)
        codes = [max(CODES, key=probabilities.__getitem__) for probabilities in results]
        report_accuracy(arguments.whisper, turns, list(zip(windows, codes, strict=True)))


if __name__ == "__main__":
    main()
