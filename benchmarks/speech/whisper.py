"""French and Arabic word error rates of Raadi, beside the same Whisper model run alone.

Usage: python -m benchmarks.speech.whisper DATA_DIRECTORY [--model NAME] [--sets SET...]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from asr.audio import probe_audio, read_waveform
from asr.manifest import read_manifest
from asr.model_selection import DEFAULT_WHISPER_NAME
from asr.parallel import get_thread_count
from asr.recognizer import load_recognizer
from asr.text_files import decode_text
from asr.whisper.cache import find_whisper
from benchmarks.speech.intervals import count_sentence_errors, format_ratio
from benchmarks.speech.splicing import write_spliced_recording
from languages import get_language

SET_LANGUAGES = {"french": "fr", "arabic-joined": "ar", "arabic-clips": "ar"}


def list_recordings(
    name: str, arguments: argparse.Namespace, directory: Path
) -> list[tuple[Path, list[str]]]:
    """Return audio paths with their sentences."""
    speech_directory = arguments.data_directory / "speech"
    if name == "french":
        paths = sorted(
            speech_directory.glob("french-stories/*.opus"), key=lambda path: probe_audio(path).duration
        )
        return [
            (path, decode_text(path.with_suffix(".txt").read_bytes()).strip().splitlines())
            for path in paths[: arguments.story_count]
        ]
    rows = read_manifest(speech_directory / "common-voice" / "ar" / "clips.tsv")
    if name == "arabic-clips":
        return [(row.audio_path, [row.sentence]) for row in rows[:: arguments.clip_step]]
    path = write_spliced_recording([read_waveform(row.audio_path) for row in rows], directory / "joined.wav")
    return [(path, [row.sentence for row in rows])]


def transcribe_with_raadi(paths: list[Path], language_code: str, model: str) -> list[str]:
    recognizer = load_recognizer(language_code, model)
    return [" ".join(segment.text for segment in recognizer.transcribe_file(path)) for path in paths]


def transcribe_alone(paths: list[Path], language_code: str, model: str) -> list[str]:
    """faster-whisper's defaults: five beams, temperature retries, and no word times."""
    whisper = WhisperModel(
        str(find_whisper(model)), "cpu", compute_type="int8", cpu_threads=get_thread_count()
    )
    results = (whisper.transcribe(read_waveform(path), language=language_code)[0] for path in paths)
    return [" ".join(segment.text for segment in segments) for segments in results]


def report_set(name: str, recordings: list[tuple[Path, list[str]]], arguments: argparse.Namespace) -> None:
    language = get_language(SET_LANGUAGES[name])
    paths = [path for path, _ in recordings]
    duration = sum(probe_audio(path).duration for path in paths)
    print(f"{name}, {arguments.model}: {len(paths)} recordings, {duration:.0f} s", flush=True)
    systems = {"Raadi": transcribe_with_raadi} | ({} if arguments.no_peer else {"alone": transcribe_alone})
    errors = {}
    for system, transcribe in systems.items():
        start = time.process_time()
        texts = transcribe(paths, language.code, arguments.model)
        print(f"  {system}: {duration / (time.process_time() - start):.2f}x real time per core")
        for spelling, tokenize in (("raw", language.expand_text), ("normalized", language.normalize_text)):
            lengths, counts = [], []
            for (_, lines), text in zip(recordings, texts, strict=True):
                *sentences, hypothesis = ([token.text for token in tokenize(line)] for line in [*lines, text])
                lengths += map(len, sentences)
                counts += count_sentence_errors(sentences, hypothesis).tolist()
            errors[system] = np.array(counts)
            print(f"    WER, {spelling}, {sum(lengths)} words: {format_ratio(counts, lengths)}", flush=True)
        if arguments.verbose:
            print(*texts, sep="\n", flush=True)
    if "alone" in errors:
        print(f"  Raadi minus alone, normalized: {format_ratio(errors['Raadi'] - errors['alone'], lengths)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--model", default=DEFAULT_WHISPER_NAME)
    parser.add_argument("--sets", nargs="+", choices=SET_LANGUAGES, default=["french", "arabic-joined"])
    parser.add_argument("--story-count", type=int, default=8, help="use this many of the shortest stories")
    parser.add_argument("--clip-step", type=int, default=2, help="arabic-clips takes every Nth clip")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="print the hypotheses")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        for name in arguments.sets:
            report_set(name, list_recordings(name, arguments, Path(directory)), arguments)


if __name__ == "__main__":
    main()
