"""Accuracy, whole-process speed and peak memory of the recognizer beside faster-whisper, in one run.

Usage: python -m benchmarks.recognition DATA_DIRECTORY (Linux or macOS)
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import wave
from dataclasses import dataclass
from itertools import chain, cycle
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from asr.audio import read_audio_blocks
from asr.encoder.filterbank import SAMPLE_RATE
from asr.manifest import read_manifest
from asr.parallel import get_thread_count
from asr.scoring import compute_error_rates
from asr.whisper.cache import find_whisper
from benchmarks.recognition_peer import PEER_MODEL_NAME
from languages import get_language

RAADI_COMMAND = [sys.executable, "-m", "portal"]


@dataclass(frozen=True)
class Measurement:
    output: str
    seconds: float
    peak_megabytes: float


def measure_process(command: list[object]) -> Measurement:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8") as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed with wait status {status}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measurement(output, time.perf_counter() - start, peak_bytes / 1e6)


def write_long_recording(source_paths: list[Path], duration: int, path: Path) -> None:
    """Join `source_paths`, repeating them as needed, into `duration` seconds of WAV."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for block in chain.from_iterable(map(read_audio_blocks, cycle(source_paths))):
            remaining_count = duration * SAMPLE_RATE - file.tell()
            if remaining_count == 0:
                return
            file.writeframes((np.clip(block[:remaining_count], -1, 1) * 32767).astype("<i2").tobytes())


def report_accuracy(manifest: Path, peer_command: list[object]) -> None:
    rows = read_manifest(manifest)
    ours = json.loads(
        measure_process([*RAADI_COMMAND, "evaluate", manifest, "--language", "so", "--json"]).output
    )
    texts = json.loads(measure_process([*peer_command, *(row.audio_path for row in rows)]).output)
    peer = compute_error_rates([row.sentence for row in rows], texts, get_language("so"))
    print(f"{manifest.parent.name}: {len(rows)} clips, {peer.word_count} words")
    for key in ("wer", "normalized_wer", "cer", "root_error_rate"):
        print(f"  {key:16} Raadi {ours[key]:6.1%}   peer {getattr(peer, key):6.1%}", flush=True)


def report_speed(name: str, command: list[object], duration: int) -> float:
    result = measure_process(command)
    print(
        f"  {name:6} {duration / 60:5.0f} min of audio {result.seconds:7.1f} s "
        f"{duration / result.seconds:5.1f}x real time   peak {result.peak_megabytes:5.0f} MB",
        flush=True,
    )
    return result.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--minutes", type=int, default=10, help="duration for the speed comparison")
    parser.add_argument("--long-minutes", type=int, default=100, help="duration for peak memory; 0 skips it")
    arguments = parser.parse_args()
    speech_directory = arguments.data_directory / "speech"
    # A child inherits its parent's peak memory, so the conversion must not run in this process.
    with get_context("spawn").Pool(1) as pool:
        peer_directory = pool.apply(find_whisper, [PEER_MODEL_NAME])
    peer_command = [sys.executable, "-m", "benchmarks.recognition_peer", peer_directory]

    # This also warms both programs' caches for the timed runs.
    report_accuracy(speech_directory / "somali-fleurs" / "dev.tsv", peer_command)
    leaflets = sorted((speech_directory / "somali-leaflets").glob("*.opus"))
    print(f"somali-leaflets, whole process on {get_thread_count()} cores")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "leaflets.wav"
        raadi_command = [*RAADI_COMMAND, "transcribe", path, "--language", "so"]
        duration = 60 * arguments.minutes
        write_long_recording(leaflets, duration, path)
        # Raadi runs before and after the peer, so that a drift in machine speed shows.
        before = report_speed("Raadi", raadi_command, duration)
        peer = report_speed("peer", [*peer_command, path], duration)
        after = report_speed("Raadi", raadi_command, duration)
        print(f"  Raadi is {2 * peer / (before + after):.1f} times as fast as the peer")
        if arguments.long_minutes:
            write_long_recording(leaflets, 60 * arguments.long_minutes, path)
            report_speed("Raadi", raadi_command, 60 * arguments.long_minutes)


if __name__ == "__main__":
    main()
